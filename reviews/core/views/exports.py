"""Resources that can also be read as CSV, Markdown, SVG, YAML or ZIP."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from django.http import HttpResponseBase
from rest_framework.renderers import BaseRenderer

from reviews.core.views.resource import Resource

AnyResponse = TypeVar("AnyResponse", bound=HttpResponseBase)


class ExportableResource(Resource):
    export_renderers: ClassVar[Sequence[type[BaseRenderer]]]

    def export(self) -> HttpResponseBase:
        """Write the document in the format of `request.accepted_renderer`."""
        raise NotImplementedError

    def get_renderers(self) -> list[BaseRenderer]:
        exports = self.export_renderers if self.request.method in ("GET", "HEAD") else ()
        return [*super().get_renderers(), *(renderer() for renderer in exports)]

    def get_response(self) -> HttpResponseBase:
        is_export = type(self.request.accepted_renderer) in self.export_renderers
        return self.export() if is_export else super().get_response()


def as_download(response: AnyResponse, name: str) -> AnyResponse:
    # Names are made of slugs, so they need no quoting.
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
