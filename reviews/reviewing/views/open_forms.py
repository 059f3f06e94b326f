"""Handle a sheet that was left open while its user's sign-in ended, or someone else signed in."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from django.http import HttpResponse, QueryDict

from reviews.core.parsers import read_body
from reviews.core.problems import Problem
from reviews.core.renderers import is_background
from reviews.core.views import WritableResource
from reviews.lib.errors import Conflict, PortalError

_SIGN_IN_CHANGED = ("csrf_failed", "other_account")


class LongOpenForm(WritableResource):
    """A form that stays its opener's, however often it is shown again."""

    @cached_property
    def posted_form(self) -> QueryDict:
        """Return the form, even if the request was refused before its body was read."""
        with suppress(PortalError):
            if self.request.method == "POST" and isinstance(body := read_body(self.request), QueryDict):
                return body
        return QueryDict()

    @property
    def opened_by(self) -> str:
        account = self.viewer.account
        return self.posted_form.get("_account") or (str(account.pk) if account else "")

    @property
    def is_other_account(self) -> bool:
        return self.viewer.account is not None and self.opened_by != str(self.viewer.account.pk)

    def other_account_error(self) -> Conflict:
        name = self.viewer.signed_in.display_name
        return Conflict(
            f"{name} has signed in since this page was opened. Nothing was saved under that name.",
            code="other_account",
            suggestion="Sign in as yourself in another tab, then carry on here.",
        )

    def get_context_data(self) -> dict[str, Any]:
        return {**super().get_context_data(), "opened_by": self.opened_by}

    def keep_typing(self, problem: Problem) -> HttpResponse:
        """Respond to a form whose sign-in is not the one that it was opened under."""
        raise NotImplementedError

    def handle_browser_error(self, problem: Problem) -> HttpResponse:
        if self.is_other_account:
            # This comes before any other error, such as the newcomer's lack of a role.
            problem = Problem.of(self.other_account_error()) or problem
        if is_background(self.request) and (self.request.method == "POST" or problem.status == 401):
            # A background request never redirects: the page keeps the typing and shows the error.
            return self.render_problem(problem)
        if self.posted_form and (problem.status == 401 or problem.error.code in _SIGN_IN_CHANGED):
            return self.keep_typing(problem)
        return super().handle_browser_error(problem)

    def show_again(self, problem: Problem) -> HttpResponse:
        """Show the posted form again, or only hold its fields if the viewer may not see its page."""
        self.form_data = self.posted_form
        document = self.get_problem_document(problem)
        if problem.error.code == "csrf_failed":
            # The usual advice, to go back and reload, would lose the typing.
            document["suggestions"] = ["If you typed what is below, send it again."]
        if self.viewer.account:
            with suppress(PortalError):
                self.check_write_permission()
                self.submitted_data = self.parse_form(self.form_data)
                view = self._make_form_view()
                view.problem = document
                return view.render_page(status=problem.status)
        fields = [
            (name, value)
            for name, values in self.form_data.lists()
            for value in values
            if name != "csrfmiddlewaretoken"
        ]
        context = {"doc": document, "fields": fields}
        return self.render("reviewing/held.html", "layouts/narrow.html", context, problem.status)
