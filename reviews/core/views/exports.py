"""Representations that only some resources have. One lists the format in `exports`, and fills in `export`."""

from typing import TypeVar

from django.http import HttpResponseBase

Answer = TypeVar("Answer", bound=HttpResponseBase)


def as_download(response: Answer, name: str) -> Answer:
    """The name is made of slugs, and so needs no quoting."""
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response
