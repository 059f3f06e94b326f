"""Signing in and out."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme

from reviews.accounts.operations.accounts import check_password, use_sign_in_link
from reviews.accounts.queries import sign_in_link_with_secret
from reviews.accounts.serializers import (
    Credentials,
    NewPassword,
    ReplacementPassword,
    ReturnAddress,
    SessionDocument,
    SignInLinkDocument,
)
from reviews.core.links import path_to, with_query
from reviews.core.serializers import Document, NoInput
from reviews.core.views.base import client_address
from reviews.core.views.resource import Resource
from reviews.models import Account, SignInLink


class SignInResource(Resource):
    """A form whose credentials are in the request itself."""

    layout = "layouts/narrow.html"
    meter = None
    observed = False

    def authorise(self) -> None:
        pass

    def sign_in(self, account: Account) -> None:
        auth.login(self.request._request, account)


def return_path(wanted: str) -> str:
    is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
    return wanted if is_ours else path_to("home")


class SignIn(SignInResource):
    template = "accounts/sign_in.html"
    filters = ReturnAddress
    output = SessionDocument
    input = Credentials

    def read(self) -> Any:
        return self.viewer

    def initial_values(self, doc: Document) -> dict[str, Any]:
        return self.chosen

    def frame(self) -> dict[str, Any]:
        if settings.SINGLE_SIGN_ON is None:
            return {}
        path = with_query(path_to("openid_connect_login"), self.chosen)
        return {"sso": {"name": settings.SINGLE_SIGN_ON.name, "path": path}}

    def prepare(self, data: dict[str, Any]) -> dict[str, Any]:
        account = check_password(
            username=data["username"].lower(),
            password=data["password"],
            address=client_address(self),
            pointer="/password",
        )
        return {"account": account}

    def write(self, account: Account) -> dict[str, Account]:
        return {"account": account}

    def committed(self, written: dict[str, Account]) -> None:
        self.sign_in(written["account"])

    def landing(self, answer: Document) -> tuple[str, str]:
        return return_path(self.posted_form.get("next", "")), ""


class SignOut(SignInResource):
    template = "accounts/sign_out.html"
    output = SessionDocument
    input = NoInput

    def read(self) -> Any:
        return self.viewer

    def write(self) -> dict[str, None]:
        return {"account": None}

    def committed(self, written: Any) -> None:
        auth.logout(self.request._request)

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to("sign-in"), "You are signed out."


class UseSignInLink(SignInResource):
    """Only the POST uses the link up, so a chat program's preview of it does not."""

    template = "accounts/sign_in_link.html"
    output = SignInLinkDocument
    input = NewPassword
    other_input = ReplacementPassword
    answer = SessionDocument

    @cached_property
    def link(self) -> SignInLink:
        return sign_in_link_with_secret(self.kwargs["secret"], timezone.now())

    def read(self) -> SignInLink:
        return self.link

    def takes_other_input(self) -> bool:
        return self.link.account.has_usable_password()

    def write(self, **data: str) -> dict[str, Account]:
        return {"account": use_sign_in_link(viewer=self.viewer, link=self.link, **data)}

    def committed(self, written: dict[str, Account]) -> None:
        self.sign_in(written["account"])

    def landing(self, answer: Document) -> tuple[str, str]:
        return path_to("home"), ""
