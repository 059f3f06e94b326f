from rest_framework.serializers import CharField

from reviews.core.error_codes import ERROR_CODES, ErrorCode
from reviews.core.fields import BooleanField, EnumField, IntegerField, TypedMethodField
from reviews.core.links import absolute, path_to
from reviews.core.schema.reading import Operation, schema
from reviews.core.serializers import OutputSerializer


class OperationSummary(OutputSerializer):
    id = CharField()
    href = TypedMethodField(str)
    method = EnumField(["GET", "POST", "PATCH"])
    path = CharField()
    description = CharField(source="spec.description")

    def get_href(self, operation: Operation) -> str:
        return path_to("operation", operation.id)


class OperationGroup(OutputSerializer):
    name = CharField()
    operations = OperationSummary(many=True)


class ReferenceDocument(OutputSerializer):
    description = CharField()
    groups = OperationGroup(many=True)


class ArgumentDocument(OutputSerializer):
    name = CharField()
    place = EnumField(["path", "query", "header", "body", "answer"])
    type = CharField()
    required = BooleanField()  # type: ignore[assignment]
    description = CharField()


class OperationDocument(OperationSummary):
    arguments = ArgumentDocument(many=True)
    answer = ArgumentDocument(many=True)
    statuses = TypedMethodField(list[int])
    curl = TypedMethodField(str | None, help_text="Null for a write that takes a browser.")

    def get_statuses(self, operation: Operation) -> list[int]:
        return [int(each) for each in operation.spec["responses"] if each.isdecimal()]

    def get_curl(self, operation: Operation) -> str | None:
        examples = {name: each["example"] for name, each in schema()["components"]["parameters"].items()}
        url = absolute(self.context["request"], operation.path_with(examples))
        return operation.curl(url, operation.example)


class ErrorDocument(OutputSerializer):
    code = EnumField(ERROR_CODES)
    href = TypedMethodField(str)
    status = IntegerField()
    meaning = CharField()
    remedy = CharField()

    def get_href(self, error: ErrorCode) -> str:
        return path_to("error", error.code)


class ErrorIndex(OutputSerializer):
    codes = ErrorDocument(source="*", many=True)
