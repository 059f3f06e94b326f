"""The base views. A view combines `Resource` with what it needs: a list, a write or a download."""

from reviews.core.schema.docs import ApiDocs
from reviews.core.views.base import BaseView, client_address
from reviews.core.views.exports import ExportableResource, as_download
from reviews.core.views.lists import ListCreateResource, ListResource
from reviews.core.views.resource import Resource, view_at
from reviews.core.views.writing import WritableResource

__all__ = [
    "ApiDocs",
    "BaseView",
    "ExportableResource",
    "ListCreateResource",
    "ListResource",
    "Resource",
    "WritableResource",
    "as_download",
    "client_address",
    "view_at",
]
