"""Django's database sessions, read with a query that is compiled once."""

from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from reviews.core.queries.compiling import compiled_once


# The name is part of each stored session's signature.
class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for data, expires_at in _session(self.session_key):
            if expires_at > timezone.now():
                return self.decode(data)
        return super().load()


@compiled_once
def _session(key: str | None) -> QuerySet[Any]:
    return Session.objects.filter(session_key=key).values_list("session_data", "expire_date")
