from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import urlencode

from django.conf import settings
from django.urls import reverse
from rest_framework.request import Request

REF_PATTERN = r"[a-z]+:[a-z0-9_-]{1,64}(?:@[0-9]{1,9})?"


@lru_cache(maxsize=4096)
def path_to(name: str, *args: object) -> str:
    return reverse(name, args=args)


def with_query(path: str, params: Mapping[str, object]) -> str:
    return f"{path}?{urlencode(params)}" if params else path


def origin(request: Request) -> str:
    return settings.PUBLIC_URL or request.build_absolute_uri("/").removesuffix("/")


def absolute(request: Request, path: str) -> str:
    """An address for use outside this browser."""
    return origin(request) + path


def route_of(request: Request) -> str:
    return request.resolver_match.view_name if request.resolver_match else ""
