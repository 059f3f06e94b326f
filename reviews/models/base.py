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


def make_ref(kind: str, id_: int, version: int = 1) -> str:
    return f"{kind}:{id_}@{version}"
