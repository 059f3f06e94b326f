from django.conf import settings
from django.urls import reverse
from rest_framework.request import Request


def path_to(name: str, *args: object) -> str:
    return reverse(name, args=args)


def absolute(request: Request, path: str) -> str:
    """An address for use outside this browser."""
    return f"{settings.PUBLIC_URL}{path}" if settings.PUBLIC_URL else request.build_absolute_uri(path)
