"""Representations that only some resources have. One lists the format in `exports`, and fills in `export`."""

from typing import TypeVar

from django.http import HttpResponseBase
from rest_framework.renderers import BaseRenderer

Answer = TypeVar("Answer", bound=HttpResponseBase)


def as_download(response: Answer, name: str) -> Answer:
    """The name is made of slugs, and so needs no quoting."""
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


class Csv(BaseRenderer):
    media_type = "text/csv"
    format = "csv"


class Markdown(BaseRenderer):
    media_type = "text/markdown"
    format = "md"


class Svg(BaseRenderer):
    media_type = "image/svg+xml"
    format = "svg"


class Yaml(BaseRenderer):
    media_type = "application/yaml"
    format = "yaml"


class Zip(BaseRenderer):
    media_type = "application/zip"
    format = "zip"
