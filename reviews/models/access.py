"""Who may do what, and the secrets that prove it."""

import hashlib
import secrets
from datetime import datetime
from functools import cached_property
from typing import ClassVar, Self

from django.db import models
from django.db.models import Q

from reviews.lib import limits
from reviews.models.accounts import Account
from reviews.models.base import Record
from reviews.models.projects import Project
from reviews.models.subjects import Subject
from reviews.models.teams import Team


class Scope(models.TextChoices):
    READ = "read"
    PROPOSE = "propose"
    REVIEW = "review"
    DELTA = "delta"
    REPORT = "report"
    MANAGE = "manage"


class Role(models.TextChoices):
    """A member's role in a project, weakest first."""

    VIEWER = "viewer"
    REVIEWER = "reviewer"
    MANAGER = "manager"

    @classmethod
    def needed_for(cls, scope: str) -> "Role":
        return {Scope.READ: cls.VIEWER, Scope.MANAGE: cls.MANAGER}.get(Scope(scope), cls.REVIEWER)

    @cached_property
    def strength(self) -> int:
        return list(Role).index(self)

    def grants(self, scope: str) -> bool:
        return self.strength >= Role.needed_for(scope).strength


class Membership(Record):
    project = models.ForeignKey(Project, models.PROTECT, related_name="memberships", db_index=False)
    account = models.ForeignKey(Account, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "account"], name="one_role_per_project"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="role_is_known"),
        ]

    @property
    def known_as(self) -> str:
        return self.account.username


class TeamRole(Record):
    """The role that every member of a team has in a project."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="team_roles", db_index=False)
    team = models.ForeignKey(Team, models.PROTECT, related_name="roles")
    role = models.CharField(max_length=16, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "team"], name="one_team_role_per_project"),
            models.CheckConstraint(condition=Q(role__in=Role.values), name="team_role_is_known"),
        ]

    @property
    def known_as(self) -> str:
        return self.team.slug


class Secret(Record):
    """A random secret, of which only the hash is stored."""

    PREFIX: ClassVar[str] = ""

    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    ended_at = models.DateTimeField(null=True)
    """When it was revoked or, for a one-time link, used."""

    secret: str | None = None
    """The plain secret, set only on the instance that issued it."""

    class Meta:
        abstract = True

    def issue(self) -> Self:
        self.secret = self.PREFIX + secrets.token_urlsafe(32)
        self.digest = self.digest_of(self.secret)
        self.save()
        return self

    @staticmethod
    def digest_of(secret: str) -> str:
        # 256 random bits cannot be guessed, so a slow hash would add nothing.
        return hashlib.sha256(secret.encode()).hexdigest()


class Credential(Secret):
    """A secret that lets its holder act, and so expires."""

    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @staticmethod
    def live_at(now: datetime) -> Q:
        return Q(ended_at=None, expires_at__gt=now)


class Token(Credential):
    PREFIX = "anl_"

    account = models.ForeignKey(Account, models.PROTECT, related_name="tokens")
    name = models.CharField(max_length=limits.TITLE)
    scopes = models.JSONField()
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="+")
    """Null if the token works in all of its owner's projects."""
    highest_tier = models.CharField(max_length=limits.SLUG, blank=True, default="")
    """The highest tier of the runs that it reports. Empty means the rubric's default."""
    client = models.ForeignKey("reviews.OAuthClient", models.PROTECT, null=True, related_name="grants")
    """Set if this is an OAuth grant, which is used through access tokens and not by its own secret."""

    @property
    def known_as(self) -> str:
        return f"{self.name} of {self.account.username}"

    def works_at(self, now: datetime) -> bool:
        return self.ended_at is None and self.expires_at > now and self.account.is_active

    def grants(self, scope: str) -> bool:
        if scope == Scope.PROPOSE and Scope.REVIEW in self.scopes:
            return True
        return scope == Scope.READ or scope in self.scopes or Scope.MANAGE in self.scopes


class Invitation(Credential):
    project = models.ForeignKey(Project, models.PROTECT, related_name="invitations")
    role = models.CharField(max_length=16, choices=Role)
    label = models.CharField(max_length=limits.TITLE, blank=True)
    email = models.CharField(max_length=limits.EMAIL, blank=True, default="")
    """If set, its link went only there, so using it proves the address."""

    @property
    def known_as(self) -> str:
        return self.label


class SignInLink(Credential):
    """A one-time sign-in link. A person who has a password must choose a new one to use it."""

    account = models.ForeignKey(Account, models.PROTECT, related_name="sign_in_links")


class Badge(Secret):
    """A secret URL that shows anyone one badge, and nothing else."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="badges")
    subject = models.ForeignKey(Subject, models.PROTECT, null=True, related_name="+", db_index=False)
    team = models.ForeignKey(Team, models.SET_NULL, null=True, related_name="badges", db_index=False)
    label = models.CharField(max_length=limits.TITLE, blank=True)

    @property
    def known_as(self) -> str:
        return self.label
