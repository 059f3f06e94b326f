"""The review screen, which is the page of one of the viewer's drafts."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, ClassVar

from django.conf import settings
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from rest_framework.response import Response

from reviews.accounts.queries import account_with_id
from reviews.core.links import with_query
from reviews.core.parsers import read_body
from reviews.core.problems import Problem
from reviews.core.renderers import is_htmx
from reviews.core.serializers import Document
from reviews.core.viewer import Viewer
from reviews.core.views.resource import Resource, view_at
from reviews.lib.errors import FieldError, Refusal
from reviews.models import Account, Draft, Scope
from reviews.projects.operations.locking import check_active
from reviews.projects.views.base import SubjectResource
from reviews.reviewing.operations.drafts import save_draft
from reviews.reviewing.queries.reviews import draft_for
from reviews.reviewing.serializers.drafts import DraftDocument, DraftedScores
from reviews.reviewing.sheet import Sheet, read_sheet


def _pass_text(account: Account) -> str:
    """A new password voids the pass, as it does a session."""
    return f"{account.pk}.{account.get_session_auth_hash()[:16]}"


class SheetResource(SubjectResource):
    """A resource that the review screen posts to."""

    screen_route: ClassVar[str] = "draft"

    def read_form(self, form: QueryDict) -> dict[str, Any]:
        return read_sheet(form, super().read_form)

    def form_page(self) -> type[Resource]:
        return view_at(self._draft_path())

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


class ReviewScreen(SheetResource):
    template = "reviewing/draft.html"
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
