"""Records about requests: events, stored responses and rate counters."""

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from reviews.lib import limits
from reviews.models.accounts import Account
from reviews.models.projects import Project
from reviews.models.subjects import Subject
from scoring.models import AppendOnly

_IN_FEED = models.Q(position__isnull=False)


class Event(AppendOnly):
    """Who changed what, from what to what. It never holds evidence or a secret."""

    type = models.CharField(max_length=64)
    ref = models.CharField(max_length=100)
    known_as = models.TextField(blank=True, default="")
    """What `ref` was called at the time."""
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="+", db_index=False)
    subject = models.ForeignKey(Subject, models.PROTECT, null=True, related_name="+")
    actor = models.ForeignKey(Account, models.PROTECT, null=True, related_name="+")
    """Null for the operator at the command line, and for scheduled changes."""
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    trace_id = models.CharField(max_length=32)
    occurred_at = models.DateTimeField(default=timezone.now)
    position = models.BigIntegerField(null=True)
    """Its position in the feed. Assigned after the commit, since ids commit out of order."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["position"], condition=_IN_FEED, name="events_in_feed")
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="events_in_order"),
            models.Index(fields=["project", "position"], condition=_IN_FEED, name="events_in_projects_feed"),
            models.Index(fields=["id"], condition=models.Q(position=None), name="events_to_place"),
        ]


class ReadEvent(models.Model):
    """One reader's reads of one thing, counted over a short interval. It expires."""

    position = models.BigIntegerField(primary_key=True)
    type = models.CharField(max_length=64)
    ref = models.CharField(max_length=100)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    actor = models.ForeignKey(Account, models.CASCADE, null=True, related_name="+", db_index=False)
    count = models.PositiveIntegerField()
    trace_id = models.CharField(max_length=32)
    occurred_at = models.DateTimeField(db_index=True)


class FeedHead(models.Model):
    """The last feed position, in one row. It stays locked until commit, so positions appear in order."""

    position = models.BigIntegerField()


class StoredAnswer(models.Model):
    """The response to the first request with an `Idempotency-Key`."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=limits.IDEMPOTENCY_KEY)
    request_digest = models.CharField(max_length=64)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    # Text, since PostgreSQL's JSON type would reorder the keys of a replayed response.
    document = models.TextField(blank=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "key"], name="one_answer_per_key")]


class RateCounter(models.Model):
    """How often something has happened in a window of time."""

    key = models.CharField(max_length=64, primary_key=True)
    count = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)
