"""Find the token that a request presents."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from reviews.core.queries.compiling import columns_of, compiled_once, from_row
from reviews.lib.errors import SignInNeeded
from reviews.models import Account, OAuthAccessToken, Token

_WITH_GRANTS = OAuthAccessToken.objects.select_related("grant__account")


def token_with_secret(secret: str, now: datetime) -> Token:
    token = next(map(_with_account, _rows_with_digest(Token.digest_of(secret))), None)
    if token is None or token.ended_at is not None or not token.account.is_active:
        raise _bad_token("This token is unknown or was revoked.")
    if token.expires_at <= now:
        raise _bad_token(f"This token expired on {token.expires_at:%Y-%m-%d}.")
    return token


def grant_with_access_token(secret: str, now: datetime) -> tuple[Token, list[str]]:
    """Return an OAuth access token's grant, and the resources that it is for."""
    access = next(iter(_WITH_GRANTS.filter(token_checksum=Token.digest_of(secret))), None)
    if access is None or not access.grant.works_at(now) or access.expires <= now:
        raise SignInNeeded(
            "This access token is unknown, has expired or was revoked.",
            code="bad_token",
            suggestion="Use the refresh token, or sign in again from the app.",
        )
    # For this request only: a client may have asked for fewer scopes than its grant has.
    access.grant.scopes = access.scope.split()
    return access.grant, access.resource


@compiled_once
def _rows_with_digest(digest: str) -> QuerySet[Any]:
    return Token.objects.filter(digest=digest).values_list(
        *columns_of(Token), *columns_of(Account, "account__")
    )


def _with_account(row: tuple[Any, ...]) -> Token:
    width = len(Token._meta.fields)
    token = from_row(Token, row[:width])
    token.account = from_row(Account, row[width:])
    return token


def _bad_token(detail: str) -> SignInNeeded:
    return SignInNeeded(
        detail,
        code="bad_token",
        suggestion="Make a new token in the browser, or with `anchorline token create`.",
    )
