"""The review screen, which shows and saves one of the viewer's drafts."""

from contextlib import suppress
from typing import Any, ClassVar

from django.conf import settings
from django.core import signing
from django.http import HttpResponse, QueryDict
from django.utils.crypto import constant_time_compare

from reviews.accounts.queries import account_with_id
from reviews.core.links import with_query
from reviews.core.parsers import read_body
from reviews.core.problems import Problem
from reviews.core.renderers import is_htmx
from reviews.core.serializers import Document
from reviews.core.viewer import Viewer
from reviews.core.views import WritableResource, view_at
from reviews.lib.errors import PortalError
from reviews.models import Account, Draft, Scope
from reviews.projects.operations.locking import check_active
from reviews.projects.views.base import SubjectResource
from reviews.reviewing.operations.drafts import save_draft
from reviews.reviewing.queries.reviews import draft_for
from reviews.reviewing.serializers.drafts import DraftDocument, DraftedScores
from reviews.reviewing.sheet import Sheet, read_sheet


def _pass_text(account: Account) -> str:
    """Return the text of a draft pass. It includes the session hash, so a new password invalidates it."""
    return f"{account.pk}.{account.get_session_auth_hash()[:16]}"


class SheetResource(SubjectResource, WritableResource):
    """A resource that the review screen posts to."""

    screen_route: ClassVar[str] = "draft"

    def parse_form(self, form: QueryDict) -> dict[str, Any]:
        return read_sheet(form, super().parse_form)

    def get_form_view(self) -> type[WritableResource]:
        return view_at(self.url_for(self.screen_route))  # type: ignore[return-value]

    def handle_browser_error(self, problem: Problem) -> HttpResponse:
        if self.request.method == "POST" and is_htmx(self.request):
            # A background save never redirects: the page keeps the draft and shows the error.
            return self.render_problem(problem)
        signed_out = problem.status == 401 or problem.error.code == "csrf_failed"
        if self.request.method != "POST" or not signed_out:
            return super().handle_browser_error(problem)
        with suppress(PortalError, signing.BadSignature):
            form = read_body(self.request)
            if isinstance(form, QueryDict) and not self.params:
                self._save_signed_out_draft(form)
                return self.redirect(self.url_for(self.screen_route), status=302)
        return super().handle_browser_error(problem)

    def _save_signed_out_draft(self, form: QueryDict) -> None:
        """Save a sheet posted after its session ended. The form's signed pass authorizes only this."""
        signed = self._pass_signer().unsign(form.get("_pass", ""), max_age=settings.SESSION_COOKIE_AGE)
        account = account_with_id(int(signed.partition(".")[0]))
        if not constant_time_compare(signed, _pass_text(account)):
            raise signing.BadSignature
        viewer = Viewer(account, trace_id=self.viewer.trace_id)
        view = self.make_view(self.get_form_view(), {}, viewer=viewer)
        data = read_sheet(form, lambda rest: {"summary": rest.get("summary", ""), "replacing": []})
        view.write(**DraftedScores(data=data).validated())

    def _pass_signer(self) -> signing.TimestampSigner:
        return signing.TimestampSigner(salt=self.url_for(self.screen_route))


class ReviewScreen(SheetResource):
    template_name = "reviewing/draft.html"
    layout = "layouts/page.html"
    partial_name = "rail"
    serializer_class = DraftDocument
    write_scope = Scope.REVIEW
    quota_kind = None

    @property
    def round_key(self) -> int:
        return 0

    def get_screen_context(self) -> dict[str, Any]:
        """Return the context that only the full page needs, including where its form posts."""
        raise NotImplementedError

    def read(self) -> Draft:
        draft = draft_for(self.viewer, self.subject, self.round_key)
        if self.submitted_data is None:
            check_active(self.subject)
        else:
            draft.scores = self.submitted_data["scores"]
            draft.summary = self.submitted_data.get("summary", "")
        return draft

    def get_context_data(self) -> dict[str, Any]:
        # A blind review must not show the official scores.
        official = None if self.round_key else self.subject
        sheet = Sheet(self.subject.rubric, self.document["scores"], official, self.form_errors)
        # An unfinished or conflicting dimension shows that as its state, so leave its errors out.
        errors = [
            {**each, "title": row.dimension.title}
            for each in self.document["refusals"]
            if (row := sheet.rows.get(each["dimension"]))
            and not (row.lacks or row.in_conflict or self.form_errors)
        ]
        context = {**super().get_context_data(), "sheet": sheet, "faults": errors}
        if is_htmx(self.request):
            return context
        return {
            **context,
            "draft_path": self.url_for(self.screen_route),
            "draft_pass": self._pass_signer().sign(_pass_text(self.viewer.signed_in)),
            "quota": self.quota,
            **self.get_screen_context(),
        }

    def parse_form(self, form: QueryDict) -> dict[str, Any]:
        if form.get("_then") == "discard":
            return {"scores": []}
        data = super().parse_form(form)
        if "_drafted" in form:
            data["replacing"] = f"{form['_drafted']} {form.get('_undo', '')}".split()
        return data

    def write(self, **data: Any) -> Draft:
        return save_draft(viewer=self.viewer, subject=self.subject, round_key=self.round_key, **data)

    def form_valid(self, document: Document) -> HttpResponse:
        # Render the rail from this tab's sheet, since the stored draft may include another tab's scores.
        return self.render_page() if is_htmx(self.request) else super().form_valid(document)

    def get_success_url(self, document: Document) -> str:
        here = with_query(self.request.path, self.get_page_filters())
        return f"{here}#{self._dimension_in_focus}" if self._dimension_in_focus else here

    def get_success_message(self, document: Document) -> str:
        if self._dimension_in_focus:
            return ""
        return "Draft saved." if document["saved_at"] else "Draft discarded."

    @property
    def _dimension_in_focus(self) -> str:
        key = next(filter(None, map(self.form_data.get, ("_undo", "_accept", "_at"))), "")
        return key if key in self.subject.rubric.by_key else ""
