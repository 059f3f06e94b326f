"""Signing in and out."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from rest_framework.request import Request

from reviews.accounts import serializers
from reviews.accounts.operations.accounts import use_sign_in_link
from reviews.accounts.operations.passwords import Origin, check_password, proof_of_sign_in
from reviews.accounts.queries import sign_in_link_with_secret
from reviews.core.links import path_to, with_query
from reviews.core.serializers import Document
from reviews.core.views import ApiDocs, WritableResource, client_address
from reviews.lib import limits
from reviews.models import Account, SignInLink

_KNOWN_BROWSER_COOKIE = "anchorline_known"


class RemembersBrowser(WritableResource):
    """A form that marks a browser as its account's own, so that strangers' guesses cannot lock it out."""

    known_account: Account | None = None

    def post(self, request: Request, **kwargs: Any) -> HttpResponse:
        response = super().post(request, **kwargs)
        if self.known_account:
            response.set_cookie(
                _KNOWN_BROWSER_COOKIE,
                proof_of_sign_in(self.known_account),
                max_age=limits.KNOWN_BROWSER_LIFETIME,
                path=path_to("sign-in"),
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


class SignInResource(RemembersBrowser):
    """A form that needs no permission, since the request itself carries the credentials."""

    layout = "layouts/narrow.html"
    quota_kind = None
    logs_reads = False

    def check_write_permission(self) -> None:
        pass

    def sign_in(self, account: Account) -> None:
        auth.login(self.request._request, account)
        self.known_account = account


def safe_next_url(next_url: str) -> str:
    """Return `next_url` if it is a path on this site, or else the home page."""
    is_local = next_url.startswith("/") and url_has_allowed_host_and_scheme(next_url, allowed_hosts=None)
    return next_url if is_local else path_to("home")


class SignIn(SignInResource):
    template_name = "accounts/sign_in.html"
    filter_class = serializers.NextUrlFilter
    serializer_class = serializers.SessionDocument
    input_serializer_class = serializers.Credentials
    success_message = ""
    write_docs = ApiDocs(
        "create_session",
        "a person signs a browser in with a user name and a password",
        not_for="a program, which sends a bearer token with each request",
        example={"username": "admin", "password": "correct horse battery"},
        caller="browser",
    )

    def read(self) -> Any:
        return self.viewer

    def get_initial(self) -> dict[str, Any]:
        return self.filter_values

    def get_context_data(self) -> dict[str, Any]:
        if settings.SINGLE_SIGN_ON is None:
            return super().get_context_data()
        path = with_query(path_to("openid_connect_login"), self.filter_values)
        return {**super().get_context_data(), "sso": {"name": settings.SINGLE_SIGN_ON.name, "path": path}}

    def prepare_write(self, data: dict[str, Any]) -> dict[str, Any]:
        cookies = self.request.COOKIES
        origin = Origin(
            client_address(self),
            browser=cookies.get(settings.CSRF_COOKIE_NAME, ""),
            proof=cookies.get(_KNOWN_BROWSER_COOKIE, ""),
        )
        account = check_password(
            username=data["username"].lower(), password=data["password"], origin=origin, pointer="/password"
        )
        return {"account": account}

    def write(self, account: Account) -> dict[str, Account]:
        return {"account": account}

    def after_commit(self, written: dict[str, Account]) -> None:
        self.sign_in(written["account"])

    def get_success_url(self, document: Document) -> str:
        return safe_next_url(self.form_data.get("next", ""))


class SignOut(SignInResource):
    template_name = "accounts/sign_out.html"
    serializer_class = serializers.SessionDocument
    success_route = "sign-in"
    success_message = "You are signed out."
    write_docs = ApiDocs(
        "end_session",
        "a person is done in this browser, and it should be signed out",
        not_for="ending a token, which `revoke_token` does",
        caller="browser",
    )

    def read(self) -> Any:
        return self.viewer

    def write(self) -> dict[str, None]:
        return {"account": None}

    def after_commit(self, written: Any) -> None:
        auth.logout(self.request._request)


class UseSignInLink(SignInResource):
    """A one-time sign-in link. Only a POST uses it up, so that a chat app's link preview does not."""

    template_name = "accounts/sign_in_link.html"
    serializer_class = serializers.SignInLinkDocument
    input_serializer_class = serializers.NewPassword
    alternative_input_serializer_class = serializers.ReplacementPassword
    response_serializer_class = serializers.SessionDocument
    success_route = "home"
    success_message = ""
    write_docs = ApiDocs(
        "use_sign_in_link",
        "a browser holds a one-time link, and its person may choose a password",
        not_for="a program, which sends a bearer token instead",
        example={"new_password": "correct horse battery"},
        caller="browser",
    )

    @cached_property
    def link(self) -> SignInLink:
        return sign_in_link_with_secret(self.kwargs["secret"], timezone.now())

    def read(self) -> SignInLink:
        return self.link

    def uses_alternative_input(self) -> bool:
        return self.link.account.has_usable_password()

    def write(self, **data: str) -> dict[str, Account]:
        return {"account": use_sign_in_link(viewer=self.viewer, link=self.link, **data)}

    def after_commit(self, written: dict[str, Account]) -> None:
        self.sign_in(written["account"])
