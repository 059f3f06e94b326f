from rest_framework.serializers import CharField

from reviews.core.error_codes import ERROR_CODES
from reviews.core.fields import BooleanField, EnumField, IntegerField, LinkField, TypedMethodField
from reviews.core.links import absolute
from reviews.core.schema.reading import Operation, schema
from reviews.core.serializers import OutputSerializer


class OperationSummary(OutputSerializer):
    id = CharField()
    href = LinkField("operation", "id")
    method = EnumField(["GET", "POST", "PATCH"])
    path = CharField()
    description = CharField(source="spec.description")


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
    href = LinkField("error", "code")
    status = IntegerField()
    meaning = CharField()
    remedy = CharField()


class ErrorIndex(OutputSerializer):
    codes = ErrorDocument(source="*", many=True)
