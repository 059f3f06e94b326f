from rest_framework.serializers import BooleanField, CharField, IntegerField

from reviews.core.error_codes import ERROR_CODES, ErrorCode
from reviews.core.fields import Computed, OneOf
from reviews.core.links import absolute, path_to
from reviews.core.schema.reading import Operation, schema
from reviews.core.serializers import Output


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
