"""The draft of an official review, with all that helps to write one."""

from typing import Any

from django.http import HttpResponseBase, QueryDict
from django.template.defaultfilters import pluralize
from rest_framework.request import Request

from reviews.agent_runs.views.tasks import LinkList
from reviews.core.serializers import Document
from reviews.lib import limits
from reviews.probing.views.findings import SubjectFindings
from reviews.projects.queries.subjects import scored_like
from reviews.reviewing.queries.rounds import rounds_awaiting
from reviews.reviewing.serializers.documents import ScoreDocument
from reviews.reviewing.serializers.drafts import DraftInput
from reviews.reviewing.views.evidence import ExampleList, RecentEvidence
from reviews.reviewing.views.screen import ReviewScreen
from reviews.reviewing.walk import Walk, WalkFilters

_SUBJECTS_TO_START_FROM = 50


class DraftPage(ReviewScreen):
    filters = WalkFilters
    input = DraftInput

    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        if self.wants_html and (round_ := rounds_awaiting(self.viewer).filter(subject=self.subject).first()):
            return self.redirect(self.project_path("blind-draft", self.subject.slug, round_.pk), status=302)
        return super().get(request, **kwargs)

    def aids(self) -> dict[str, Any]:
        score = ScoreDocument(context=self.serializer_context)
        others = scored_like(self.viewer, self.subject).prefetch_related(None).values("slug", "title")
        return {
            "submit_path": self.subject_path("reviews"),
            "official": {
                key: {**score.to_representation(each.score), "another_look": each.another_look}
                for key, each in self.subject.current.items()
            },
            "others": others[:_SUBJECTS_TO_START_FROM],
            "links": self.panel(LinkList),
            "examples": self.panel(ExampleList),
            "findings": self.panel(SubjectFindings),
            "walk": {name: self.params[name] for name in self.chosen},
            "recent": self.panel(RecentEvidence, limit=limits.PAGE_SIZE),
        }

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        data = super().read_form(form)
        if "_accept" in form:
            data["accept"] = [form["_accept"]]
        if form.get("_then") == "copy":
            data["start_from"] = form.get("_start_from", "")
        return data

    def landing(self, answer: Document) -> tuple[str, str]:
        if self.posted_form.get("_then") == "skip":
            walk = Walk(self.viewer, self.subject, self.form_filters())
            return walk.next_path() or walk.end_path(), f"Skipped {self.subject.title}."
        here, notice = super().landing(answer)
        if self.posted_form.get("_then") != "copy":
            return here, notice
        kept = len((self.typed or {})["scores"])
        copied = len(answer["scores"]) - kept
        notice = (
            f"Copied {copied} score{pluralize(copied)}. Check that each level and its evidence hold here."
        )
        if kept:
            notice += f" Kept the {kept} already in your draft; discard the draft first to replace those."
        return here, notice
