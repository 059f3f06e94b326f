"""Tell what has changed in a project since an import was planned."""

from django.db.models import Count, Sum

from reviews.core.viewer import Viewer
from reviews.models import Project, Redaction, Scope


class Snapshot:
    """What a plan rests on. Take it before the plan, so that a write in between counts as a change."""

    def __init__(self, viewer: Viewer, project: Project) -> None:
        viewer.require(Scope.READ, project)
        self._subjects, self._redactions = project.subjects.all(), Redaction.objects.filter(project=project)
        self._redacted = self._redactions.count()
        rows = list(self._subjects.values_list("id", "revision", "slug", "title", "url"))
        self._revisions = {pk: revision for pk, revision, *_ in rows}
        self._names = {pk: names for pk, _, *names in rows}

    def is_current(self) -> bool:
        """Check cheaply that nothing has changed. Revisions only rise, so their sum shows any change."""
        now = self._subjects.aggregate(count=Count("id"), sum=Sum("revision", default=0))
        then = {"count": len(self._revisions), "sum": sum(self._revisions.values())}
        return now == then and self._redactions.count() == self._redacted

    def matches_alike(self, earlier: "Snapshot") -> bool:
        """Return whether each card would pass the same checks, and find the same subject."""
        return (self._names, self._redacted) == (earlier._names, earlier._redacted)

    def changed_since(self, earlier: "Snapshot") -> set[int]:
        return {pk for pk, _ in self._revisions.items() - earlier._revisions.items()}
