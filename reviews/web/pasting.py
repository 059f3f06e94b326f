"""Adding a subject for each address in a pasted list."""

from typing import Any

from rest_framework.serializers import CharField, ValidationError

from reviews.core.fields import Many, Text
from reviews.core.serializers import Document, Output
from reviews.lib import limits
from reviews.models import Scope
from reviews.operations.subjects import (
    Added,
    NewSubject,
    add_subjects,
)
from reviews.pasted import read_list
from reviews.web.documents import ProjectDocument
from reviews.web.scoped import InProject
from reviews.web.subjects import UnderRubric


class PastedAddresses(UnderRubric):
    urls = Many(
        child=Text(allow_blank=True, trim_whitespace=False),
        # Room for a blank line after each address.
        max_length=2 * limits.URLS_PER_PASTE,
        label="Addresses",
        help_text="One a line, each with a title after it if you like. Those already here are passed over.",
        error_messages={"max_length": f"Add at most {limits.URLS_PER_PASTE:,} addresses at a time."},
        style={
            "rows": 12,
            "keep_blank_lines": True,
            "placeholder": "https://example.com/pricing\nhttps://example.com/docs  Developer docs",
        },
    )

    def validate_urls(self, lines: list[str]) -> list[NewSubject]:
        pasted = read_list(lines)
        if pasted.faults:
            raise ValidationError({str(index): fault for index, fault in pasted.faults.items()})
        if not 1 <= len(pasted.listed) <= limits.URLS_PER_PASTE:
            raise ValidationError(f"Give from 1 to {limits.URLS_PER_PASTE:,} addresses.")
        return [NewSubject(each.title, each.url) for each in pasted.listed]


class AddedSubject(Output):
    ref = CharField()
    slug = CharField()
    title = CharField()
    url = CharField()


class AddedDocument(Output):
    created = AddedSubject(many=True)
    existing = AddedSubject(
        many=True, help_text="Those that the project already had at one of the addresses."
    )


class AddSubjects(InProject):
    template = "subjects_add.html"
    tab = "subjects"
    output = ProjectDocument
    write_scope = Scope.REVIEW
    input = PastedAddresses
    answer = AddedDocument
    creates = True

    def read(self) -> Any:
        self.authorise()
        return self.project

    def write(self, rubric: str, urls: list[NewSubject]) -> Added:
        return add_subjects(viewer=self.viewer, project=self.project, rubric=rubric, subjects=urls)

    def landing(self, answer: Document) -> tuple[str, str]:
        passed_over = f" Passed over {len(answer['existing'])} already here." if answer["existing"] else ""
        return self.project_path("subjects"), f"Added {len(answer['created'])}.{passed_over}"
