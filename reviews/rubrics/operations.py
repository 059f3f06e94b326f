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
    """Publish a validated definition. Without a `version`, it gets the next number."""
    viewer.require_admin()
    newest = newest_rubrics(viewer).get(definition["key"])
    version = newest.version + 1 if newest else 1
    definition = {"key": definition["key"], "version": version, **definition}
    # Not `load_rubric`: its cache would keep a dry run's version for the life of the process.
    rubric = Rubric.from_definition(definition)
    if rubric.version < version or not store(definition, uploaded=True)[1]:
        detail = f"{rubric.key} is at version {version - 1} or later, and a published version never changes."
        suggestion = f"Write version: {version}, or leave the version out."
        errors = [FieldError("/text/version", f"{detail} {suggestion}")]
        raise Conflict(detail, code="already_exists", suggestion=suggestion, errors=errors)
    log(viewer, "rubric.published", f"rubric:{rubric.id}", None, known_as=rubric.id)
    return preview(viewer, newest, rubric)
