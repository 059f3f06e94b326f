"""The review screen, which is the page of the viewer's own draft."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.template.defaultfilters import pluralize
from django.utils.crypto import constant_time_compare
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
from reviews.models import Account, Draft, Scope
from reviews.operations.checks import check_active
from reviews.operations.drafts import save_draft
from reviews.queries.accounts import account_with_id
from reviews.queries.reviews import draft_for
from reviews.queries.subjects import scored_like
from reviews.queries.viewer import Viewer
from reviews.web.base.bodies import read_body
from reviews.web.base.inputs import Input, Line, Many, Text
from reviews.web.base.links import path_to, with_query
from reviews.web.base.outputs import Document, Output
from reviews.web.base.problems import Problem
from reviews.web.base.representations import is_htmx
from reviews.web.documents import ResultDocument, ScoreDocument
from reviews.web.evidence import RecentEvidence
from reviews.web.examples import ExampleList
from reviews.web.findings import SubjectFindings
from reviews.web.queue import Walk, WalkFilters
from reviews.web.scoped import InSubject
from reviews.web.scores import DraftScore, Scores
from reviews.web.sheet import Sheet, read_sheet
from reviews.web.task_links import LinkList
from scoring.explanation import warnings_for

_SUBJECTS_TO_START_FROM = 50


class DraftInput(Input):
    scores = Scores(DraftScore, allow_empty=True, required=False)
    summary = Text(max_length=limits.DRAFT_TEXT, required=False, allow_blank=True)
    start_from = Line(
        max_length=limits.SLUG, required=False, help_text="A subject whose scores fill the rest."
    )
    replacing = Many(
        child=Line(max_length=limits.SLUG),
        max_length=limits.SCORES_PER_REVIEW,
        required=False,
        help_text="Keep the drafted dimensions that neither this nor `scores` names.",
    )
    accept = Many(
        child=Line(max_length=limits.SLUG),
        max_length=limits.SCORES_PER_REVIEW,
        required=False,
        help_text="Dimensions that take the level and the evidence that a probe suggests.",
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


def _pass_text(account: Account) -> str:
    """A new password voids the pass, as it does a session."""
    return f"{account.pk}.{account.get_session_auth_hash()[:16]}"


class TakesSheet(InSubject):
    """A resource that the review screen posts to."""

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return read_sheet(form, super().read_form)

    def refuse_browser(self, problem: Problem) -> HttpResponse:
        if self.request.method == "POST" and is_htmx(self.request):
            # A background save never redirects: the page keeps the draft, and says why.
            return self.problem_page(problem)
        signed_out = problem.status == 401 or problem.refusal.code == "csrf_failed"
        if self.request.method != "POST" or not signed_out:
            return super().refuse_browser(problem)
        with suppress(Refusal, signing.BadSignature):
            form = read_body(self.request)
            if isinstance(form, QueryDict) and not self.params:
                self._keep_draft(form)
                return self.redirect(self._draft_path(), status=302)
        return super().refuse_browser(problem)

    def _keep_draft(self, form: QueryDict) -> None:
        """Save a sheet that was sent after its sign-in ended. Its signed pass allows only that."""
        signed = self._pass_signer().unsign(form.get("_pass", ""), max_age=settings.SESSION_COOKIE_AGE)
        account = account_with_id(int(signed.partition(".")[0]))
        if not constant_time_compare(signed, _pass_text(account)):
            raise signing.BadSignature
        keeper = self.sibling(DraftPage, {})
        keeper.viewer = Viewer(account, trace_id=self.viewer.trace_id)
        typed = read_sheet(form, lambda rest: {"summary": rest.get("summary", ""), "replacing": []})
        keeper.write(**DraftInput(data=typed).checked())

    def _pass_signer(self) -> signing.TimestampSigner:
        return signing.TimestampSigner(salt=self._draft_path())

    def _draft_path(self) -> str:
        return path_to("draft", self.kwargs["project"], self.kwargs["subject"])


class DraftPage(TakesSheet):
    template = "draft.html"
    layout = "layouts/page.html"
    fragment = "rail"
    filters = WalkFilters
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
                key: {**score.to_representation(each.score), "another_look": each.another_look}
                for key, each in self.subject.current.items()
            },
            "others": others[:_SUBJECTS_TO_START_FROM],
            "links": self.panel(LinkList),
            "examples": self.panel(ExampleList),
            "findings": self.panel(SubjectFindings),
            "walk": {name: self.params[name] for name in self.chosen},
            "recent": self.panel(RecentEvidence, limit=limits.PAGE_SIZE),
            "draft_pass": self._pass_signer().sign(_pass_text(self.viewer.signed_in)),
        }

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        if form.get("_then") == "discard":
            return {"scores": []}
        data = super().read_form(form)
        if "_drafted" in form:
            data["replacing"] = f"{form['_drafted']} {form.get('_undo', '')}".split()
        if "_accept" in form:
            data["accept"] = [form["_accept"]]
        if form.get("_then") == "copy":
            data["start_from"] = form.get("_start_from", "")
        return data

    def write(self, **data: Any) -> Draft:
        return save_draft(viewer=self.viewer, subject=self.subject, **data)

    def answer_browser(self, answer: Document) -> HttpResponse:
        # The rail shows this tab's sheet, which the stored draft may have more than.
        return self.page() if is_htmx(self.request) else super().answer_browser(answer)

    def landing(self, answer: Document) -> tuple[str, str]:
        here = with_query(self.request.path, self.form_filters())
        if self.posted_form.get("_then") == "skip":
            walk = Walk(self.viewer, self.subject, self.form_filters())
            return walk.next_path() or walk.end_path(), f"Skipped {self.subject.title}."
        dimension = next(filter(None, map(self.posted_form.get, ("_undo", "_accept", "_at"))), "")
        if dimension in self.subject.rubric.by_key:
            return f"{here}#{dimension}", ""
        if self.posted_form.get("_then") != "copy":
            return here, "Draft saved." if answer["saved_at"] else "Draft discarded."
        kept = len((self.typed or {})["scores"])
        copied = len(answer["scores"]) - kept
        notice = (
            f"Copied {copied} score{pluralize(copied)}. Check that each level and its evidence hold here."
        )
        if kept:
            notice += f" Kept the {kept} already in your draft; discard the draft first to replace those."
        return here, notice
