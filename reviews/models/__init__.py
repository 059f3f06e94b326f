"""Tables and their constraints."""

from reviews.models.access import Invitation, Membership, Role, Scope, SignInLink, Token
from reviews.models.accounts import Account
from reviews.models.bookkeeping import Event, RateCounter, StoredAnswer
from reviews.models.projects import Adoption, Project
from reviews.models.pulls import Decision, Delta, Gate, Part, PullRequest, Push
from reviews.models.reviews import CurrentScore, Draft, Evidence, Redaction, Review, Score
from reviews.models.standings import Severity, Standing
from reviews.models.subjects import Subject

__all__ = [
    "Account",
    "Adoption",
    "CurrentScore",
    "Decision",
    "Delta",
    "Draft",
    "Event",
    "Evidence",
    "Gate",
    "Invitation",
    "Membership",
    "Part",
    "Project",
    "PullRequest",
    "Push",
    "RateCounter",
    "Redaction",
    "Review",
    "Role",
    "Scope",
    "Score",
    "Severity",
    "SignInLink",
    "Standing",
    "StoredAnswer",
    "Subject",
    "Token",
]
