"""Find tokens and invitations."""

from datetime import datetime

from django.db.models import Q, QuerySet

from reviews.accounts.queries import dead_link
from reviews.core.queries.lookup import one
from reviews.core.viewer import Viewer
from reviews.models import Account, Invitation, Token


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


def invitation_with_secret(secret: str, now: datetime) -> Invitation:
    live = Invitation.objects.filter(Invitation.live_at(now), digest=Invitation.digest_of(secret))
    if invitation := live.select_related("project", "created_by").first():
        return invitation
    raise dead_link("Ask a manager of the project for a new invitation.")
