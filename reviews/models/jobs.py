from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.db.models import Q
from django.utils import timezone

from reviews.models.base import make_ref
from reviews.models.projects import Project
from reviews.models.webhooks import Webhook


class Job(models.Model):
    """Slow work that is owed, or was. The row, not a message in Redis, is what says so."""

    class Kind(models.TextChoices):
        DELIVERY = "delivery"

    class State(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=16, choices=Kind)
    project = models.ForeignKey(Project, models.PROTECT, related_name="+", db_index=False)
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True, related_name="deliveries")
    payload = models.JSONField(encoder=DjangoJSONEncoder)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    run_at = models.DateTimeField(default=timezone.now)
    claimed_until = models.DateTimeField(null=True)
    """A claim runs out, so a job whose worker died comes due again."""
    tries = models.PositiveSmallIntegerField(default=0)
    """Since it was last asked for."""
    attempts = models.JSONField(default=list, encoder=DjangoJSONEncoder)
    """When each ended, and how."""
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["run_at", "id"], condition=Q(state="waiting"), name="jobs_to_run")]

    @property
    def ref(self) -> str:
        return make_ref(self.kind, self.pk)
