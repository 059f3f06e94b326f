"""The review screen, which is the page of one of the viewer's drafts."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, ClassVar, TypedDict

from django.conf import settings
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from rest_framework.response import Response
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
)

from reviews.accounts.queries import account_with_id
from reviews.core.fields import Computed, Line, Many, Shaped, Text
from reviews.core.links import with_query
from reviews.core.parsers import read_body
from reviews.core.problems import Problem
from reviews.core.renderers import is_htmx
from reviews.core.serializers import Document, Input
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import FieldError, Refusal
from reviews.models import Account, Draft, Scope
from reviews.operations.checks import check_active, check_review, check_whole
from reviews.operations.drafts import save_draft
from reviews.projects.views.base import InSubject
from reviews.queries.cautions import cautions_on
from reviews.queries.reviews import draft_for
from reviews.reviewing.serializers.documents import Caution, Cited, Warned
from reviews.rubrics.serializers.results import ResultDocument
from reviews.web.scores import DraftScore, ReviewInput, Scores
from reviews.web.sheet import Sheet, as_review, read_sheet
from scoring.explanation import warnings_for


class DraftedScores(Input):
    scores = Scores(DraftScore, allow_empty=True, required=False)
    summary = Text(max_length=limits.DRAFT_TEXT, required=False, allow_blank=True)
    replacing = Many(
        child=Line(max_length=limits.SLUG),
        max_length=limits.SCORES_PER_REVIEW,
        required=False,
        help_text="Keep the drafted dimensions that neither this nor `scores` names.",
    )


class DraftedScore(TypedDict):
    dimension: str
    level: int | None
    not_applicable: str | None
    confidence: str | None
    evidence: list[Cited]
    base_version: int | None
    confirmed: bool


class DraftFault(TypedDict):
    pointer: str
    detail: str
    dimension: str | None


class DraftDocument(Warned):
    subject = CharField(source="subject.slug")
    version = IntegerField(source="subject.version")
    scores = Shaped(list[DraftedScore], help_text="Only the dimensions that were changed or confirmed.")
    summary = CharField()
    saved_at = DateTimeField(allow_null=True)
    result = ResultDocument(allow_null=True, help_text="If it were submitted. Null if all would be N/A.")
    cautions = Computed(list[Caution], help_text="What submitting it would be warned of.")
    refusals = Computed(list[DraftFault], help_text="What submitting it would be refused for.")

    def get_warnings(self, instance: Draft) -> list[str]:
        result = instance.result
        return warnings_for(result.rubric, result.levels) if result else []

    def get_cautions(self, draft: Draft) -> list[Document]:
        if not draft.scores and not draft.summary:
            return []
        proposed = [(draft.subject, draft.entries)]
        return cautions_on(self.context["viewer"], proposed, draft.summary, blind=bool(draft.round_key))[0]

    def get_refusals(self, draft: Draft) -> list[Document]:
        """By the checks of a write."""
        if not draft.scores:
            return []
        viewer, subject = self.context["viewer"], draft.subject
        try:
            body = as_review({"scores": draft.scores, "summary": draft.summary})
            entries = ReviewInput(data=body).checked()["scores"]
            if draft.round_key:
                check_whole(viewer, entries, subject)
            else:
                check_review(viewer, entries, {subject: None})
        except Refusal as refusal:
            dimensions = {f"/scores/{index}": each["dimension"] for index, each in enumerate(draft.scores)}
            return [
                {**asdict(error), "dimension": dimensions.get("/".join(error.pointer.split("/")[:3]))}
                for error in refusal.errors[: limits.ERRORS_LISTED]
            ]
        return []


def _pass_text(account: Account) -> str:
    """A new password voids the pass, as it does a session."""
    return f"{account.pk}.{account.get_session_auth_hash()[:16]}"


class TakesSheet(InSubject):
    """A resource that the review screen posts to."""

    screen_route: ClassVar[str] = "draft"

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
        keeper = self.sibling(self.form_page(), {})
        keeper.viewer = Viewer(account, trace_id=self.viewer.trace_id)
        typed = read_sheet(form, lambda rest: {"summary": rest.get("summary", ""), "replacing": []})
        keeper.write(**DraftedScores(data=typed).checked())

    def _pass_signer(self) -> signing.TimestampSigner:
        return signing.TimestampSigner(salt=self._draft_path())

    def _draft_path(self) -> str:
        return reverse(self.screen_route, kwargs=self.kwargs)


class ReviewScreen(TakesSheet):
    template = "draft.html"
    layout = "layouts/page.html"
    fragment = "rail"
    output = DraftDocument
    write_scope = Scope.REVIEW
    meter = None

    @property
    def round_key(self) -> int:
        return 0

    def aids(self) -> dict[str, Any]:
        """What the whole page shows beside the sheet, and where it is submitted."""
        raise NotImplementedError

    def read(self) -> Draft:
        draft = draft_for(self.viewer, self.subject, self.round_key)
        if self.typed is None:
            check_active(self.subject)
        else:
            draft.scores, draft.summary = self.typed["scores"], self.typed.get("summary", "")
        return draft

    def page(self, *, status: int = 200, errors: Sequence[FieldError] = (), **extra: Any) -> Response:
        doc = extra.pop("doc", None) or self.document()
        beneath = None if self.round_key else self.subject
        extra["sheet"] = sheet = Sheet(self.subject.rubric, doc["scores"], beneath, errors)
        # What is only unfinished or in conflict shows as its dimension's state.
        extra["faults"] = [
            {**each, "title": row.dimension.title}
            for each in doc["refusals"]
            if (row := sheet.rows.get(each["dimension"])) and not (row.lacks or row.in_conflict or errors)
        ]
        if not is_htmx(self.request):
            signed = self._pass_signer().sign(_pass_text(self.viewer.signed_in))
            extra |= {
                "draft_path": self._draft_path(),
                "draft_pass": signed,
                "quota": self.quota,
                **self.aids(),
            }
        return super().page(status=status, errors=errors, doc=doc, **extra)

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        if form.get("_then") == "discard":
            return {"scores": []}
        data = super().read_form(form)
        if "_drafted" in form:
            data["replacing"] = f"{form['_drafted']} {form.get('_undo', '')}".split()
        return data

    def write(self, **data: Any) -> Draft:
        return save_draft(viewer=self.viewer, subject=self.subject, round_key=self.round_key, **data)

    def answer_browser(self, answer: Document) -> HttpResponse:
        # The rail shows this tab's sheet, which the stored draft may have more than.
        return self.page() if is_htmx(self.request) else super().answer_browser(answer)

    def landing(self, answer: Document) -> tuple[str, str]:
        here = with_query(self.request.path, self.form_filters())
        dimension = next(filter(None, map(self.posted_form.get, ("_undo", "_accept", "_at"))), "")
        if dimension in self.subject.rubric.by_key:
            return f"{here}#{dimension}", ""
        return here, "Draft saved." if answer["saved_at"] else "Draft discarded."
