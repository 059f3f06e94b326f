"""The pages about each operation and each error."""

from typing import Any

from reviews.core.error_codes import ERROR_CODES, ErrorCode
from reviews.core.links import path_to
from reviews.core.schema.reading import Operation, operations, schema
from reviews.core.views.resource import Resource
from reviews.lib.errors import NotFound
from reviews.pages.serializers.reference import (
    ErrorDocument,
    ErrorIndex,
    OperationDocument,
    ReferenceDocument,
)


class Reference(Resource):
    template = "pages/reference.html"
    output = ReferenceDocument

    def read(self) -> dict[str, Any]:
        groups = [
            {
                **tag,
                "operations": [each for each in operations().values() if tag["name"] in each.spec["tags"]],
            }
            for tag in schema()["tags"]
        ]
        return {"description": schema()["info"]["description"], "groups": groups}


class OperationDetail(Resource):
    template = "pages/operation.html"
    output = OperationDocument

    def read(self) -> Operation:
        if operation := operations().get(self.kwargs["operation"]):
            return operation
        raise NotFound("There is no such operation.", suggestion=f"{path_to('reference')} lists them.")


class ErrorList(Resource):
    template = "pages/errors.html"
    output = ErrorIndex

    def read(self) -> list[ErrorCode]:
        return list(ERROR_CODES.values())


class ErrorDetail(Resource):
    template = "pages/error.html"
    output = ErrorDocument

    def read(self) -> ErrorCode:
        if error := ERROR_CODES.get(self.kwargs["code"]):
            return error
        raise NotFound("There is no such code.", suggestion=f"{path_to('errors')} lists them.")
