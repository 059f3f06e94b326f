"""The pages about each operation and each error."""

from typing import Any

from rest_framework.serializers import BooleanField, CharField, IntegerField

from reviews.core.error_codes import ERROR_CODES, ErrorCode
from reviews.core.fields import Computed, OneOf
from reviews.core.links import absolute, path_to
from reviews.core.schema.reading import Operation, operations, schema
from reviews.core.serializers import Output
from reviews.core.views.resource import Resource
from reviews.lib.errors import NotFound


class OperationSummary(Output):
    id = CharField()
    href = Computed(str)
    method = OneOf(["GET", "POST", "PATCH"])
    path = CharField()
    description = CharField(source="spec.description")

    def get_href(self, operation: Operation) -> str:
        return path_to("operation", operation.id)


class OperationGroup(Output):
    name = CharField()
    operations = OperationSummary(many=True)


class ReferenceDocument(Output):
    description = CharField()
    groups = OperationGroup(many=True)


class Reference(Resource):
    template = "reference.html"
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


class ArgumentDocument(Output):
    name = CharField()
    place = OneOf(["path", "query", "header", "body", "answer"])
    type = CharField()
    required = BooleanField()  # type: ignore[assignment]
    description = CharField()


class OperationDocument(OperationSummary):
    arguments = ArgumentDocument(many=True)
    answer = ArgumentDocument(many=True)
    statuses = Computed(list[int])
    curl = Computed(str | None, help_text="Null for a write that takes a browser.")

    def get_statuses(self, operation: Operation) -> list[int]:
        return [int(each) for each in operation.spec["responses"] if each.isdecimal()]

    def get_curl(self, operation: Operation) -> str | None:
        examples = {name: each["example"] for name, each in schema()["components"]["parameters"].items()}
        address = absolute(self.context["request"], operation.path_with(examples))
        return operation.curl(address, operation.example)


class OperationDetail(Resource):
    template = "operation.html"
    output = OperationDocument

    def read(self) -> Operation:
        if operation := operations().get(self.kwargs["operation"]):
            return operation
        raise NotFound("There is no such operation.", suggestion=f"{path_to('reference')} lists them.")


class ErrorDocument(Output):
    code = OneOf(ERROR_CODES)
    href = Computed(str)
    status = IntegerField()
    meaning = CharField()
    remedy = CharField()

    def get_href(self, error: ErrorCode) -> str:
        return path_to("error", error.code)


class ErrorIndex(Output):
    codes = ErrorDocument(source="*", many=True)


class ErrorList(Resource):
    template = "errors.html"
    output = ErrorIndex

    def read(self) -> list[ErrorCode]:
        return list(ERROR_CODES.values())


class ErrorDetail(Resource):
    template = "error.html"
    output = ErrorDocument

    def read(self) -> ErrorCode:
        if error := ERROR_CODES.get(self.kwargs["code"]):
            return error
        raise NotFound("There is no such code.", suggestion=f"{path_to('errors')} lists them.")
