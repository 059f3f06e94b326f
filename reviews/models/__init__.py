"""Tables and their constraints."""

from reviews.models.access import Badge, Invitation, Membership, Role, Scope, SignInLink, TeamRole, Token
from reviews.models.accounts import Account, MailFrequency
from reviews.models.bookkeeping import Event, FeedHead, RateCounter, ReadEvent, StoredAnswer
from reviews.models.code_owners import CodeOwners
from reviews.models.comments import Comment, Thread
from reviews.models.connections import Connection, Grant
from reviews.models.defaults import Defaults
from reviews.models.follow_ups import FollowUp
from reviews.models.governance import Challenge, Round, Ruling, Seat, Trial
from reviews.models.guidance import Guidance
from reviews.models.jobs import Job
from reviews.models.lookups import Among
from reviews.models.net_changes import NetChange
from reviews.models.notifications import Notification
from reviews.models.oauth import (
    OAuthAccessToken,
    OAuthClient,
    OAuthCode,
    OAuthDeviceCode,
    OAuthIDToken,
    OAuthRefreshToken,
)
from reviews.models.probes import AllowedRange, Probe
from reviews.models.projects import Adoption, Criticality, Project
from reviews.models.proposals import Proposal, ProposalItem
from reviews.models.pulls import Decision, Delta, Gate, Part, PullRequest, Push
from reviews.models.repositories import CitationCheck, Repository, Watch
from reviews.models.reviews import CurrentScore, Draft, Evidence, ProbeDoubt, Reason, Redaction, Review, Score
from reviews.models.rollups import DayTally, FilterTally, LevelTally, Tally
from reviews.models.standings import Coverage, Move, Position, Severity, Standing, Verified
from reviews.models.subjects import Subject, Tag
from reviews.models.tasks import Link, Recipe, Run, Task
from reviews.models.teams import Team, TeamMember
from reviews.models.trackers import Destination, Issue, Tracker
from reviews.models.waivers import Cover, Ending, Pause, Waiver
from reviews.models.webhooks import Notice, Webhook

__all__ = [
    "Account",
    "Adoption",
    "AllowedRange",
    "Among",
    "Badge",
    "Challenge",
    "CitationCheck",
    "CodeOwners",
    "Comment",
    "Connection",
    "Cover",
    "Coverage",
    "Criticality",
    "CurrentScore",
    "DayTally",
    "Decision",
    "Defaults",
    "Delta",
    "Destination",
    "Draft",
    "Ending",
    "Event",
    "Evidence",
    "FeedHead",
    "FilterTally",
    "FollowUp",
    "Gate",
    "Grant",
    "Guidance",
    "Invitation",
    "Issue",
    "Job",
    "LevelTally",
    "Link",
    "MailFrequency",
    "Membership",
    "Move",
    "NetChange",
    "Notice",
    "Notification",
    "OAuthAccessToken",
    "OAuthClient",
    "OAuthCode",
    "OAuthDeviceCode",
    "OAuthIDToken",
    "OAuthRefreshToken",
    "Part",
    "Pause",
    "Position",
    "Probe",
    "ProbeDoubt",
    "Project",
    "Proposal",
    "ProposalItem",
    "PullRequest",
    "Push",
    "RateCounter",
    "ReadEvent",
    "Reason",
    "Recipe",
    "Redaction",
    "Repository",
    "Review",
    "Role",
    "Round",
    "Ruling",
    "Run",
    "Scope",
    "Score",
    "Seat",
    "Severity",
    "SignInLink",
    "Standing",
    "StoredAnswer",
    "Subject",
    "Tag",
    "Tally",
    "Task",
    "Team",
    "TeamMember",
    "TeamRole",
    "Thread",
    "Token",
    "Tracker",
    "Trial",
    "Verified",
    "Waiver",
    "Watch",
    "Webhook",
]
