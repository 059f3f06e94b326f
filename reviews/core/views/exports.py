"""Resources that can also be read as CSV, Markdown, SVG, YAML or ZIP."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar
from urllib.parse import quote_plus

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
        if type(self.request.accepted_renderer) not in self.export_renderers:
            return super().get_response()
        response = self.export()
        if self.ignored_parameters:
            response["Ignored-Parameters"] = ", ".join(map(quote_plus, self.ignored_parameters))
        return response


def as_download(response: AnyResponse, name: str) -> AnyResponse:
    # Names are made of slugs, so they need no quoting.
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
