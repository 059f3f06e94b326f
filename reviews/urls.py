"""Mount each feature's `site_urls`, `project_urls` and `subject_urls`."""

from django.urls import URLPattern, URLResolver, include, path, re_path, register_converter
from django.urls.converters import StringConverter

from reviews.apps import feature_modules
from reviews.core.links import REF_PATTERN
from reviews.core.views.fallbacks import NotFoundView
from reviews.models.accounts import USERNAME_PATTERN


class UsernameConverter(StringConverter):
    regex = USERNAME_PATTERN


class RefConverter(StringConverter):
    regex = REF_PATTERN


register_converter(UsernameConverter, "username")
register_converter(RefConverter, "ref")


def _collect(name: str) -> list[URLPattern | URLResolver]:
    return [pattern for urls in feature_modules("urls") for pattern in getattr(urls, name, ())]


_in_project = [path("subjects/<slug:subject>/", include(_collect("subject_urls"))), *_collect("project_urls")]

urlpatterns = [
    path("projects/<slug:project>/", include(_in_project)),
    *_collect("site_urls"),
    re_path(r"", NotFoundView.as_view(), name="nowhere"),
]
