"""Single sign-on. allauth handles OpenID Connect but stores nothing: our own operation creates accounts."""

import logging
from typing import Any, NoReturn

import requests
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.openid_connect import views
from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.views.decorators.http import require_GET

from reviews.accounts.operations.single_sign_on import account_for_identity
from reviews.accounts.views.sessions import safe_next_url
from reviews.core.telemetry import trace_id_of
from reviews.core.viewer import Viewer
from reviews.core.views.fallbacks import ErrorView
from reviews.lib.errors import NotPermitted, PortalError, Unreachable

logger = logging.getLogger(__name__)


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, sociallogin: Any, data: Any) -> Any:
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        account = account_for_identity(
            viewer=Viewer(trace_id=trace_id_of(request)),
            subject=sociallogin.account.uid,
            verified_email=next((each.email for each in sociallogin.email_addresses if each.verified), ""),
            name=str(sociallogin.account.get_provider_account().get_user_data().get("name") or ""),
        )
        auth.login(request, account)
        raise ImmediateHttpResponse(HttpResponseRedirect(safe_next_url(sociallogin.state.get("next", ""))))

    def on_authentication_error(self, request: HttpRequest, provider: Any, **details: Any) -> NoReturn:
        cause = type(details["exception"]).__name__ if details["exception"] else details["error"]
        logger.warning("Single sign-on failed: %s.", cause)
        raise NotPermitted(
            "The provider did not confirm who you are.", suggestion="Start again from the sign-in page."
        )


def _with_error_pages(view: Any) -> Any:
    @require_GET
    def step(request: HttpRequest, provider_id: str) -> HttpResponse:
        try:
            response: HttpResponse = view(request, provider_id)
        except requests.RequestException:
            down = Unreachable("The sign-on provider cannot be reached.", suggestion="Try again shortly.")
            return ErrorView.as_view(error=down)(request)
        except PortalError as error:
            return ErrorView.as_view(error=error)(request)
        return response

    return step


_PROVIDER = {"provider_id": "sso"}
urlpatterns = [
    path("sso/", _with_error_pages(views.login), _PROVIDER, name="openid_connect_login"),
    path("sso/callback/", _with_error_pages(views.callback), _PROVIDER, name="openid_connect_callback"),
]
