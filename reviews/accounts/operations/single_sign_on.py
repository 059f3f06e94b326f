"""Finding or making the account of someone whom the company's provider vouches for."""

import hashlib
import re
from dataclasses import replace

from django.conf import settings
from django.db import transaction

from reviews.accounts.operations.accounts import create_account
from reviews.core.operations.changes import change
from reviews.core.operations.slugs import first_free
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import NotPermitted
from reviews.models import Account

_ASK = "Ask a site admin."


@transaction.atomic
def account_for_identity(*, viewer: Viewer, subject: str, verified_email: str, name: str) -> Account:
    """Never by user name, since anyone who is invited may choose any."""
    sso, email = settings.SINGLE_SIGN_ON, verified_email.lower()
    is_plain = verified_email.isascii() and email.isprintable()
    if sso is None or not is_plain or email.rpartition("@")[2] not in sso.domains:
        raise NotPermitted(
            "The provider gave no verified address in a domain that is allowed here.",
            suggestion="Sign in there with your work account.",
        )
    identity = hashlib.sha256(f"{sso.issuer} {subject}".encode()).hexdigest()
    account = Account.objects.filter(sso_identity=identity).first() or _first_time(
        viewer, identity, email, name
    )
    if not account.is_active:
        raise NotPermitted("This account is deactivated.", suggestion=_ASK)
    return account


def _first_time(viewer: Viewer, identity: str, email: str, name: str) -> Account:
    account = Account.objects.filter(email=email).first()
    if account and account.sso_identity:
        # The address may have passed to someone new, who must not inherit the account.
        raise NotPermitted("This address belongs to another identity here.", suggestion=_ASK)
    if account is None:
        stem = re.sub(r"[^a-z0-9@._+-]", "", email).lstrip("@._+-")[: limits.USERNAME - 4]
        taken = set(Account.objects.filter(username__startswith=stem).values_list("username", flat=True))
        shown = "".join(filter(str.isprintable, name))[: limits.TITLE]
        account = create_account(viewer=viewer, username=first_free(stem, taken), name=shown)
    values = {"email": email[: limits.EMAIL], "sso_identity": identity}
    change(replace(viewer, account=account), "account.edited", account, None, values)
    return account
