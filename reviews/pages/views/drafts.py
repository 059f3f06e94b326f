"""The review screen for an official review, with panels from other features."""

from typing import Any

from django.http import HttpResponseBase, QueryDict
from django.template.defaultfilters import pluralize
from rest_framework.request import Request

from reviews.agent_runs.views.tasks import LinkList
from reviews.core.schema.examples import EXAMPLE_SCORE
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs
from reviews.lib import limits
from reviews.probing.views.findings import SubjectFindings
from reviews.projects.queries.subjects import copyable_subjects
from reviews.reviewing.queries.findings import findings_of
from reviews.reviewing.queries.rounds import rounds_awaiting
from reviews.reviewing.queue_position import QueuePosition, QueuePositionFilters
from reviews.reviewing.serializers.documents import ScoreDocument
from reviews.reviewing.serializers.drafts import DraftInput
from reviews.reviewing.views.evidence import ExampleList, RecentEvidence
from reviews.reviewing.views.screen import ReviewScreen

_SUBJECTS_TO_START_FROM = 50


class DraftPage(ReviewScreen):
    filter_class = QueuePositionFilters
    input_serializer_class = DraftInput
    api_section = "Reviews"
    read_docs = ApiDocs(
        "get_draft",
        "you want your unfinished review, with what submitting it would be warned of",
        not_for="anyone else's draft, which is never shown",
    )
    write_docs = ApiDocs(
        "save_draft",
        "a review is not finished, and you want it kept for yourself",
        not_for="changing official scores, which takes `create_review` once you are done",
        example={"scores": [EXAMPLE_SCORE]},
    )

    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        if self.wants_html and (round_ := rounds_awaiting(self.viewer).filter(subject=self.subject).first()):
            return self.redirect(self.url_for("blind-draft", round=round_.pk), status=302)
        return super().get(request, **kwargs)

    def get_screen_context(self) -> dict[str, Any]:
        score = ScoreDocument(context=self.get_serializer_context())
        others = copyable_subjects(self.viewer, self.subject).prefetch_related(None).values("slug", "title")
        return {
            "submit_path": self.url_for("reviews"),
            "official": {
                key: {**score.to_representation(each.score), "another_look": each.another_look}
                for key, each in self.subject.current.items()
            },
            "others": others[:_SUBJECTS_TO_START_FROM],
            "links": self.get_panel(LinkList),
            "examples": self.get_panel(ExampleList),
            "findings": self.get_panel(SubjectFindings),
            "probe_facts": findings_of(self.viewer, self.subject).stated,
            "walk": {name: self.params[name] for name in self.filter_values},
            "recent": self.get_panel(RecentEvidence, limit=limits.PAGE_SIZE),
        }

    def parse_form(self, form: QueryDict) -> dict[str, Any]:
        data = super().parse_form(form)
        if "_accept" in form:
            data["accept"] = [form["_accept"]]
        if form.get("_then") == "copy":
            data["start_from"] = form.get("_start_from", "")
        return data

    def get_success_url(self, document: Document) -> str:
        if self.form_data.get("_then") != "skip":
            return super().get_success_url(document)
        position = QueuePosition(self.viewer, self.subject, self.get_page_filters())
        return position.next_path() or position.end_path()

    def get_success_message(self, document: Document) -> str:
        if self.form_data.get("_then") == "skip":
            return f"Skipped {self.subject.title}."
        if self.form_data.get("_then") != "copy":
            return super().get_success_message(document)
        kept = len((self.submitted_data or {})["scores"])
        copied = max(len(document["scores"]) - kept, 0)
        message = f"Copied {copied} score{pluralize(copied)}."
        message += " Check that each level and its evidence hold here."
        message += " What a probe saw only of the other subject is left out."
        if kept:
            message += f" Kept the {kept} already in your draft; discard the draft first to replace those."
        return message
