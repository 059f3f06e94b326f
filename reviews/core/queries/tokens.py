"""Find the token that a request presents."""

from datetime import datetime

from reviews.lib.errors import SignInNeeded
from reviews.models import Token

_WITH_ACCOUNTS = Token.objects.select_related("account")


def token_with_secret(secret: str, now: datetime) -> Token:
    # Not `first()`, which would add an ORDER BY to every request.
    token = next(iter(_WITH_ACCOUNTS.filter(digest=Token.digest_of(secret))), None)
    if token is None or token.ended_at is not None or not token.account.is_active:
        raise _bad_token("This token is unknown or was revoked.")
    if token.expires_at <= now:
        raise _bad_token(f"This token expired on {token.expires_at:%Y-%m-%d}.")
    return token


def _bad_token(detail: str) -> SignInNeeded:
    return SignInNeeded(
        detail,
        code="bad_token",
        suggestion="Make a new token in the browser, or with `anchorline token create`.",
    )
