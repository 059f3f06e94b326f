from typing import Any, ClassVar

from django.db.models import QuerySet

from reviews.agent_runs.operations.recipes import approve_recipe, propose_recipe, retire_recipe
from reviews.agent_runs.queries.tasks import find_recipe, recipes_in, require_proposer, task_at
from reviews.agent_runs.serializers.recipes import RecipeDocument, RecipeFilters, RecipeInput, Retirement
from reviews.agent_runs.serializers.tasks import on_route
from reviews.agent_runs.views.base import SecretCheckingResource
from reviews.core.serializers import Document, InputSerializer, NoInput
from reviews.core.views.lists import ListResource
from reviews.models import Recipe
from reviews.projects.views.base import ProjectResource, VerbResource


class RecipeList(SecretCheckingResource, ProjectResource, ListResource):
    template = "agent_runs/recipes.html"
    tab = "runs"
    filters = RecipeFilters
    output = RecipeDocument
    input = RecipeInput

    def read(self) -> QuerySet[Recipe]:
        recipes = recipes_in(self.viewer, self.project).filter(on_route(self.chosen))
        return recipes.filter(state=self.chosen["state"]) if "state" in self.chosen else recipes

    def path(self) -> str:
        return self.project_path("recipes")

    def authorise(self) -> None:
        require_proposer(self.viewer, self.project)

    def initial_values(self, doc: Document) -> dict[str, Any]:
        """The next version starts from the approved one."""
        site, key = self.chosen.get("site"), self.chosen.get("task")
        task = task_at(self.viewer, self.project, site, key) if site and key else None
        approved = {name: getattr(task.recipe, name) for name in Recipe.PARTS} if task and task.recipe else {}
        return {"site": site, "task": key, **approved}

    def write(self, **data: Any) -> Recipe:
        return propose_recipe(viewer=self.viewer, project=self.project, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        approved = answer["state"] == Recipe.State.APPROVED
        return answer[
            "href"
        ], "Recipe approved." if approved else "Recipe proposed. A manager can approve it."


class RecipeDetail(ProjectResource):
    template = "agent_runs/recipe.html"
    tab = "runs"
    output = RecipeDocument

    def read(self) -> Recipe:
        return find_recipe(self.viewer, self.project, self.kwargs["recipe"])


class DecideRecipe(VerbResource, RecipeDetail):
    template = "agent_runs/recipe_decide.html"
    input: ClassVar[type[InputSerializer]] = NoInput

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path(
            "subject", answer["subject"]
        ), f"Recipe {answer['version']} is {answer['state']}."


class ApproveRecipe(DecideRecipe):
    verb = "Approve"

    def write(self) -> Recipe:
        return approve_recipe(viewer=self.viewer, recipe=self.read())


class RetireRecipe(DecideRecipe):
    verb = "Retire"
    input = Retirement

    def write(self, erase: bool = False) -> Recipe:
        return retire_recipe(viewer=self.viewer, recipe=self.read(), erase=erase)
