"""Check a password, with limits that slow a guesser and leave the account's owner a way in."""

from dataclasses import dataclass

from django.contrib.auth import authenticate
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from reviews.core.operations import rates
from reviews.lib import limits
from reviews.lib.errors import FieldError, Invalid
from reviews.models import Account


@dataclass(frozen=True)
class Origin:
    """Where a password was sent from."""

    address: str
    browser: str = ""
    """Tells apart the people who share an address. A guesser can change it at will."""
    proof: str = ""
    """What `proof_of_sign_in` gave this browser earlier."""


def proof_of_sign_in(account: Account) -> str:
    """Return a value that shows that a browser has signed in to the account since its password was set."""
    return salted_hmac("known browser", f"{account.pk} {account.password}", algorithm="sha256").hexdigest()


def check_password(*, username: str, password: str, origin: Origin, pointer: str) -> Account:
    """Authenticate, with a rate limit. Call it outside a transaction, or a failure's count rolls back."""
    allowances = _allowances(username, origin)
    # Counted before the check and refunded after it, so that parallel guesses cannot outrun the count.
    rates.spend(*allowances, what="failed sign-ins", now=timezone.now())
    account = authenticate(username=username, password=password)
    if account is None:
        raise Invalid(FieldError(pointer, "The user name or the password is wrong."))
    rates.refund(*allowances)
    return account


def _allowances(username: str, origin: Origin) -> list[rates.Allowance]:
    account = Account.objects.filter(username=username).first()
    proof = proof_of_sign_in(account) if account else ""
    # With the proof in their names, the counts start afresh when the password changes.
    target = f"sign-in as {username} {proof}"
    if proof and constant_time_compare(proof, origin.proof):
        # No stranger's failure counts against these tries.
        tries = {f"{target} in a known browser": limits.FAILED_SIGN_INS_PER_ACCOUNT}
    else:
        tries = {
            f"sign-in from {origin.address}": limits.FAILED_SIGN_INS_PER_ADDRESS,
            f"{target} from {origin.address} in {origin.browser}": limits.FAILED_SIGN_INS_PER_ACCOUNT,
            f"{target} from {origin.address}": limits.FAILED_SIGN_INS_PER_ACCOUNT_AND_ADDRESS,
            target: limits.FAILED_SIGN_INS_PER_ACCOUNT_IN_ALL,
        }
    return [rates.Allowance(name, limit, limits.FAILED_SIGN_IN_WINDOW) for name, limit in tries.items()]
