from django.db import models
from django.utils import timezone


class Record(models.Model):
    """Something that has a ref, and a version that rises when it changes."""

    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @property
    def ref(self) -> str:
        return make_ref(str(self._meta.model_name), self.pk, self.version)

    @property
    def known_as(self) -> str:
        """Return its name for the audit log, if the event's project and subject do not identify it."""
        return ""


def make_ref(kind: str, id_: int | str, version: int = 1) -> str:
    return f"{kind}:{id_}@{version}"
