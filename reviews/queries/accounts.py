"""People, and the credentials that stand for them. A lookup by secret takes no viewer: the secret is one."""

from datetime import datetime

from django.db.models import Q, QuerySet

from reviews.core.queries.lookup import one
from reviews.core.viewer import Viewer
from reviews.lib.errors import NotFound
from reviews.models import Account, Invitation, SignInLink, Token


def all_people(viewer: Viewer) -> QuerySet[Account]:
    viewer.require_admin()
    return Account.objects.filter(bot_of=None)


def find_person(viewer: Viewer, username: str) -> Account:
    return one(all_people(viewer).filter(username=username), f"Nobody is called “{username}”.")


def site_admins(viewer: Viewer) -> QuerySet[Account]:
    return all_people(viewer).filter(is_admin=True, is_active=True).order_by("id")


def tokens_of(viewer: Viewer, account: Account) -> QuerySet[Token]:
    viewer.require_control_of(account)
    return account.tokens.select_related("project")


def find_token(viewer: Viewer, token_id: int) -> Token:
    """One of the viewer's own tokens, or of a bot that the viewer manages."""
    own = Q(account=viewer.signed_in)
    tokens = Token.objects.filter(own | viewer.belongs("account__bot_of__")).select_related("account__bot_of")
    token = one(tokens.filter(pk=token_id), "There is no such token.")
    if token != viewer.token:
        viewer.require_control_of(token.account)
    return token


def account_with_id(account_id: int) -> Account:
    """For an id that the server itself signed."""
    return one(Account.objects.filter(pk=account_id, is_active=True), "This account is closed.")


def invitation_with_secret(secret: str, now: datetime) -> Invitation:
    live = Invitation.objects.filter(Invitation.live_at(now), digest=Invitation.digest_of(secret))
    if invitation := live.select_related("project", "created_by").first():
        return invitation
    raise dead_link("Ask a manager of the project for a new invitation.")


def sign_in_link_with_secret(secret: str, now: datetime) -> SignInLink:
    live = SignInLink.objects.filter(SignInLink.live_at(now), digest=SignInLink.digest_of(secret))
    if link := live.filter(account__is_active=True).select_related("account").first():
        return link
    raise dead_link("Ask a site admin for a new link, or run `anchorline reset-link` on the server.")


def dead_link(suggestion: str) -> NotFound:
    return NotFound(
        "This link was already used, has expired or was revoked.", code="dead_link", suggestion=suggestion
    )
