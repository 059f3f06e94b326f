"""Find rubric versions. Every viewer may read them, signed in or not."""

from reviews.core.viewer import Viewer
from reviews.lib.errors import NotFound
from scoring.models import RubricVersion, load_rubric
from scoring.rubric import Definition, Rubric


def newest_rubrics(viewer: Viewer) -> dict[str, Rubric]:
    newest = dict(RubricVersion.objects.order_by("key", "version").values_list("key", "id"))
    return {key: load_rubric(version_id) for key, version_id in newest.items()}


def all_rubrics(viewer: Viewer, key: str = "") -> list[Rubric]:
    """Return every version, ordered by key and then oldest first."""
    versions = RubricVersion.objects.filter(key=key) if key else RubricVersion.objects.all()
    return list(map(load_rubric, versions.order_by("key", "version").values_list("id", flat=True)))


def version_numbers(viewer: Viewer) -> list[tuple[str, int]]:
    """Return each version's key and number. It loads no rubric, since the cache would keep a dry run's."""
    return list(RubricVersion.objects.order_by("key", "version").values_list("key", "version"))


def definition_of(viewer: Viewer, rubric: Rubric) -> Definition:
    definition: Definition = RubricVersion.objects.get(pk=rubric.id).definition
    return definition


def find_rubric(viewer: Viewer, key: str, version: int | None = None) -> Rubric:
    versions = RubricVersion.objects.filter(key=key).order_by("version")
    if version is not None:
        versions = versions.filter(version=version)
    if version_id := versions.values_list("id", flat=True).last():
        return load_rubric(version_id)
    known = ", ".join(rubric.id for rubric in newest_rubrics(viewer).values())
    raise NotFound("There is no such rubric.", suggestion=f"The newest versions are: {known}.")
