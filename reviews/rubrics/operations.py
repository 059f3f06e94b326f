from django.db import transaction

from reviews.core.operations.events import log
from reviews.core.viewer import Viewer
from reviews.lib.errors import Conflict, FieldError
from reviews.rubrics.queries.previews import Preview, preview
from reviews.rubrics.queries.versions import newest_rubrics
from scoring.publishing import store
from scoring.rubric import Definition, Rubric


@transaction.atomic
def publish_rubric(*, viewer: Viewer, definition: Definition) -> Preview:
    """For a valid definition. With no `version`, it is the next one."""
    viewer.require_admin()
    newest = newest_rubrics(viewer).get(definition["key"])
    following = newest.version + 1 if newest else 1
    definition = {"key": definition["key"], "version": following, **definition}
    # Never through `load_rubric`, which would keep a dry run's version for as long as the process lives.
    rubric = Rubric.from_definition(definition)
    if rubric.version < following or not store(definition, uploaded=True)[1]:
        detail = (
            f"{rubric.key} is at version {following - 1} or later, and a published version never changes."
        )
        suggestion = f"Write version: {following}, or leave the version out."
        raise Conflict(
            detail,
            code="already_exists",
            suggestion=suggestion,
            errors=[FieldError("/text/version", f"{detail} {suggestion}")],
        )
    log(viewer, "rubric.published", f"rubric:{rubric.id}", None, known_as=rubric.id)
    return preview(viewer, newest, rubric)
