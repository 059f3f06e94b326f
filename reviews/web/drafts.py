"""The review screen, which is the page of the viewer's own draft."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.core import signing
from django.http import HttpResponse, QueryDict
from rest_framework.response import Response
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
    JSONField,
    SerializerMethodField,
)

from reviews import limits
from reviews.errors import FieldError, Refusal
from reviews.models import Draft, Scope
from reviews.operations.checks import check_active
from reviews.operations.drafts import save_draft
from reviews.operations.idempotency import Document
from reviews.queries.accounts import account_with_id
from reviews.queries.reviews import draft_for
from reviews.queries.subjects import scored_like
from reviews.queries.viewer import Viewer
from reviews.web.base.bodies import read_body
from reviews.web.base.inputs import Input, Line, Text
from reviews.web.base.links import path_to
from reviews.web.base.problems import Problem
from reviews.web.base.representations import is_htmx
from reviews.web.documents import Output, ResultDocument, ScoreDocument
from reviews.web.evidence import RecentEvidence
from reviews.web.scoped import InSubject
from reviews.web.scores import DraftScore, Scores
from reviews.web.sheet import Sheet, read_sheet
from scoring.explanation import warnings_for

_PASS_LIFETIME = timedelta(days=30)
_SUBJECTS_TO_START_FROM = 50


class DraftInput(Input):
    scores = Scores(DraftScore, allow_empty=True, required=False)
    summary = Text(required=False, allow_blank=True)
    start_from = Line(
        max_length=limits.SLUG, required=False, help_text="A subject whose scores fill the rest."
    )


class DraftDocument(Output):
    subject = CharField(source="subject.slug")
    version = IntegerField(source="subject.version")
    scores = JSONField(help_text="Only the dimensions that were changed or confirmed.")
    summary = CharField()
    saved_at = DateTimeField(allow_null=True)
    result = ResultDocument(allow_null=True, help_text="If it were submitted. Null if all would be N/A.")
    warnings = SerializerMethodField()

    def get_warnings(self, draft: Draft) -> list[str]:
        result = draft.result
        return warnings_for(result.rubric, result.levels) if result else []


class TakesSheet(InSubject):
    """A resource that the review screen posts to."""

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return read_sheet(form, super().read_form)

    def refuse_browser(self, problem: Problem, document: Document) -> HttpResponse:
        signed_out = problem.status == 401 or problem.refusal.code == "csrf_failed"
        if self.request.method != "POST" or not signed_out:
            return super().refuse_browser(problem, document)
        if is_htmx(self.request):
            # A background save never redirects: the page keeps the draft, and says so.
            return self.problem_page(document)
        with suppress(Refusal, signing.BadSignature):
            self._keep_draft()
            return self.redirect(self._draft_path(), status=302)
        return super().refuse_browser(problem, document)

    def _keep_draft(self) -> None:
        """Save a sheet that was sent after its sign-in ended. Its signed pass allows only that."""
        form = read_body(self.request)
        pass_ = self._pass_signer().unsign(str(form.get("_pass", "")), max_age=_PASS_LIFETIME)
        keeper = self.sibling(DraftPage, {}, fresh=True)
        keeper.viewer = Viewer(account_with_id(int(pass_)), trace_id=self.viewer.trace_id)
        if isinstance(form, QueryDict):
            keeper.write(**keeper.input_serializer(data=keeper.read_form(form)).checked())

    def _pass_signer(self) -> signing.TimestampSigner:
        return signing.TimestampSigner(salt=self._draft_path())

    def _draft_path(self) -> str:
        return path_to("draft", self.kwargs["project"], self.kwargs["subject"])


class DraftPage(TakesSheet):
    template = "draft.html"
    layout = "layouts/page.html"
    fragment = "rail"
    output = DraftDocument
    write_scope = Scope.REVIEW
    input = DraftInput

    def read(self) -> Draft:
        draft = draft_for(self.viewer, self.subject)
        if self.typed is None:
            check_active(self.subject)
        else:
            draft.scores, draft.summary = self.typed["scores"], self.typed.get("summary", "")
        return draft

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        doc = extra.pop("doc", None) or self.document()
        extra["sheet"] = Sheet(self.subject.rubric, doc["scores"], self.subject, errors)
        if not is_htmx(self.request):
            extra |= self._aids()
        return super().page(status=status, errors=errors, doc=doc, **extra)

    def _aids(self) -> dict[str, Any]:
        score = ScoreDocument(context=self.serializer_context)
        others = scored_like(self.viewer, self.subject).prefetch_related(None).values("slug", "title")
        return {
            "official": {
                key: score.to_representation(each.score) for key, each in self.subject.current.items()
            },
            "others": others[:_SUBJECTS_TO_START_FROM],
            "recent": self.sibling(RecentEvidence, {}).document(),
            "draft_pass": self._pass_signer().sign(str(self.viewer.signed_in.pk)),
        }

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        if form.get("_then") == "discard":
            return {"scores": []}
        data = super().read_form(form)
        if form.get("_then") == "copy":
            data["start_from"] = form.get("_start_from", "")
        return data

    def write(self, **data: Any) -> Draft:
        return save_draft(viewer=self.viewer, subject=self.subject, **data)

    def answer_browser(self, answer: Document) -> HttpResponse:
        return self.page(doc=answer) if is_htmx(self.request) else super().answer_browser(answer)

    def landing(self, answer: Document) -> tuple[str, str]:
        notices = {
            "discard": "Draft discarded.",
            "copy": "Scores copied into your draft. Check that each level and its evidence hold here too.",
        }
        dimension = self.posted_form.get("_undo") or self.posted_form.get("_at")
        anchor = f"#{dimension}" if dimension in self.subject.rubric.by_key else ""
        return self.request.path + anchor, notices.get(
            self.posted_form.get("_then", ""), "" if anchor else "Draft saved."
        )
