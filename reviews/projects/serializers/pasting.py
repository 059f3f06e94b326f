"""A pasted list of URLs, and the subjects made from it."""

from rest_framework.serializers import CharField, ValidationError

from reviews.core.fields import ListField, NullableTextField, TextField
from reviews.core.serializers import OutputSerializer
from reviews.lib import limits
from reviews.projects.operations.subjects import NewSubject
from reviews.projects.pasted_urls import read_list
from reviews.projects.serializers.subjects import WithRubricChoice


class PastedAddresses(WithRubricChoice):
    urls = ListField(
        child=TextField(allow_blank=True, trim_whitespace=False),
        # Room for a blank line after each URL.
        max_length=2 * limits.URLS_PER_PASTE,
        label="Addresses",
        help_text="One a line, each with a title after it if you like. Those already here are passed over.",
        error_messages={"max_length": f"Add at most {limits.URLS_PER_PASTE:,} addresses at a time."},
        style={
            "rows": 12,
            "keep_blank_lines": True,
            "placeholder": "https://example.com/pricing\nhttps://example.com/docs  Developer docs",
        },
        example=["https://example.com/careers"],
    )

    def validate_urls(self, lines: list[str]) -> list[NewSubject]:
        pasted = read_list(lines)
        if pasted.errors:
            raise ValidationError({str(index): error for index, error in pasted.errors.items()})
        if not 1 <= len(pasted.urls) <= limits.URLS_PER_PASTE:
            raise ValidationError(f"Give from 1 to {limits.URLS_PER_PASTE:,} addresses.")
        return [NewSubject(each.title, each.url) for each in pasted.urls]


class AddedSubject(OutputSerializer):
    ref = CharField()
    slug = CharField()
    title = CharField()
    url = CharField()


class RepeatedAddress(OutputSerializer):
    url = CharField()
    title = NullableTextField()


class AddedDocument(OutputSerializer):
    created = AddedSubject(many=True)
    existing = AddedSubject(
        many=True, help_text="Those that the project already had at one of the addresses."
    )
    duplicates = RepeatedAddress(
        many=True, help_text="Lines left out because an earlier one is the same page."
    )
