from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max

from reviews.agent_runs.operations.runs import lock_or_create_task, lock_task
from reviews.agent_runs.queries.tasks import require_proposer
from reviews.core.operations.changes import change, lock
from reviews.core.operations.enqueueing import outdate_standings
from reviews.core.operations.events import log
from reviews.core.operations.idempotency import redact_stored_responses
from reviews.core.viewer import Viewer
from reviews.lib.errors import Conflict
from reviews.models import Project, Recipe, Scope, Task

State = Recipe.State


@transaction.atomic
def propose_recipe(
    *,
    viewer: Viewer,
    project: Project,
    site: str,
    task: str,
    steps: Sequence[str],
    success_signals: Sequence[str] = (),
    stop_points: Sequence[str] = (),
) -> Recipe:
    """Add a recipe to a task. A manager's recipe is approved at once."""
    require_proposer(viewer, project)
    locked_task = lock_or_create_task(viewer, project, site, task)
    recipe = locked_task.recipes.create(
        number=(locked_task.recipes.aggregate(last=Max("number"))["last"] or 0) + 1,
        author=viewer.account,
        steps=steps,
        success_signals=success_signals,
        stop_points=stop_points,
    )
    log(viewer, "recipe.proposed", recipe.ref, locked_task.subject, known_as=recipe.known_as)
    return approve_recipe(viewer=viewer, recipe=recipe) if viewer.can(Scope.MANAGE, project) else recipe


@transaction.atomic
def approve_recipe(*, viewer: Viewer, recipe: Recipe) -> Recipe:
    """Approve a proposed or retired recipe, and retire the one that it replaces."""
    _lock_for_manager(viewer, recipe)
    if not recipe.steps:
        raise Conflict("This recipe was erased.", suggestion="Write a new one.")
    task = recipe.task
    if task.recipe and task.recipe != recipe:
        change(viewer, "recipe.retired", task.recipe, task.subject, {"state": State.RETIRED})
    change(viewer, "recipe.approved", recipe, task.subject, {"state": State.APPROVED})
    _set_task_recipe(task, recipe)
    return recipe


@transaction.atomic
def retire_recipe(*, viewer: Viewer, recipe: Recipe, erase: bool = False) -> Recipe:
    """Retire an approved recipe, or turn down a proposed one."""
    _lock_for_manager(viewer, recipe)
    change(viewer, "recipe.retired", recipe, recipe.task.subject, {"state": State.RETIRED})
    if recipe.task.recipe_id == recipe.pk:
        _set_task_recipe(recipe.task, None)
    if erase and recipe.steps:
        recipe.steps = recipe.success_signals = recipe.stop_points = []
        recipe.save()
        redact_stored_responses(recipe.task.project_id, recipe.ref, dict.fromkeys(Recipe.PARTS, ()))
        log(viewer, "recipe.erased", recipe.ref, recipe.task.subject, known_as=recipe.known_as)
    return recipe


def _lock_for_manager(viewer: Viewer, recipe: Recipe) -> None:
    project = recipe.task.subject.project
    viewer.require(Scope.MANAGE, project)
    task = lock_task(project, recipe.task_id)
    lock(recipe)
    recipe.task = task


def _set_task_recipe(task: Task, recipe: Recipe | None) -> None:
    task.recipe = recipe
    task.save(update_fields=["recipe"])
    outdate_standings([task.subject])
