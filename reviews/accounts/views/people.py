"""A person's own account, and everyone's as a site admin sees them."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.contrib.auth import update_session_auth_hash
from django.db.models import QuerySet

from reviews.accounts.operations import accounts
from reviews.accounts.queries import all_people, find_person
from reviews.accounts.serializers import (
    AccountChanges,
    AccountDocument,
    FirstPassword,
    PasswordChange,
    PersonChanges,
    PersonDocument,
    ResetLinkDocument,
)
from reviews.core.links import path_to
from reviews.core.serializers import Document, NoInput
from reviews.core.views.base import client_address
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.models import Account, SignInLink


class OwnAccount(Resource):
    template = "accounts/account.html"
    layout = "layouts/account.html"
    output = AccountDocument
    input = AccountChanges
    edits = True

    def read(self) -> Account:
        return self.viewer.signed_in

    def write(self, **changes: str) -> Account:
        return accounts.rename_self(viewer=self.viewer, **changes)


class OwnPassword(Resource):
    template = "accounts/account_password.html"
    layout = "layouts/account.html"
    output = AccountDocument
    input = PasswordChange
    other_input = FirstPassword
    meter = None

    def read(self) -> Account:
        return self.viewer.signed_in

    def authorise(self) -> None:
        self.viewer.require_session()

    def takes_other_input(self) -> bool:
        return not self.viewer.signed_in.has_usable_password()

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        if "current_password" in data:
            accounts.check_password(
                username=self.viewer.signed_in.username,
                password=data.pop("current_password"),
                address=client_address(self),
                pointer="/current_password",
            )
        return data

    def write(self, new_password: str) -> Account:
        return accounts.change_password(viewer=self.viewer, new_password=new_password)

    def committed(self, written: Account) -> None:
        update_session_auth_hash(self.request._request, written)

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to("account"), "Password saved. Any other browser is signed out."


class PersonList(ListResource):
    template = "accounts/people.html"
    output = PersonDocument
    order = ("username",)

    def read(self) -> QuerySet[Account]:
        return all_people(self.viewer)


class PersonResource(Resource):
    meter = None
    output = PersonDocument

    @cached_property
    def person(self) -> Account:
        return find_person(self.viewer, self.kwargs["username"])

    def read(self) -> Account:
        return self.person

    def authorise(self) -> None:
        self.read()


_SETTERS: dict[str, Callable[..., Account]] = {
    "email": accounts.set_email,
    "is_admin": accounts.set_admin,
    "is_active": accounts.set_active,
}


class PersonDetail(PersonResource):
    template = "accounts/person.html"
    input = PersonChanges
    edits = True

    def write(self, **changes: Any) -> Account:
        for name, setter in _SETTERS.items():
            if name in changes:
                setter(viewer=self.viewer, account=self.person, **{name: changes[name]})
        return self.person

    def landing(self, answer: Document) -> tuple[str, str]:
        stepped_down = self.person == self.viewer.account and not (answer["is_admin"] and answer["is_active"])
        return path_to("home" if stepped_down else "people"), "Saved."


class IssueResetLink(PersonResource):
    template = "accounts/person_reset.html"
    input = NoInput
    answer = ResetLinkDocument
    creates = True
    secret_keys = ("link",)

    def write(self) -> SignInLink:
        return accounts.issue_sign_in_link(viewer=self.viewer, account=self.person)

    def landing(self, answer: Document) -> tuple[str, str]:
        notice = f"Send this link to {self.person.display_name}. It works once, within 24 hours."
        return path_to("person", self.person.username), notice
