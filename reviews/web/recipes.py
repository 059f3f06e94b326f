from typing import Any, ClassVar

from django.db.models import QuerySet
from rest_framework.serializers import (
    CharField,
    DateTimeField,
    IntegerField,
    ListField,
    SerializerMethodField,
)

from reviews.accounts.serializers import Author
from reviews.core.fields import Choice, Flag, Line, Many, OneOf
from reviews.core.links import path_to
from reviews.core.serializers import Document, Input, NoInput, Output
from reviews.core.views.lists import ListResource, PageFilters
from reviews.lib import limits
from reviews.models import Recipe
from reviews.operations.recipes import approve_recipe, propose_recipe, retire_recipe
from reviews.projects.views.base import InProject, NamedAction
from reviews.queries.tasks import find_recipe, recipes_in, require_proposer, task_at
from reviews.web.reporting import RefusesSecrets, Route, RouteFilters, on_route


class RecipeDocument(Output):
    ref = CharField()
    id = IntegerField()
    href = SerializerMethodField()
    subject = CharField(source="task.subject.slug")
    site = CharField(source="task.site")
    task = CharField(source="task.key")
    version = IntegerField(source="number", help_text="Among its task's recipes.")
    state = OneOf(Recipe.State.values)
    steps = ListField(child=CharField())
    success_signals = ListField(child=CharField())
    stop_points = ListField(child=CharField())
    author = Author(allow_null=True)
    created_at = DateTimeField()

    def get_href(self, recipe: Recipe) -> str:
        return path_to("recipe", self.context["project"].slug, recipe.pk)


class Lines(Many):
    def __init__(self, rows: int, **kwargs: Any) -> None:
        super().__init__(
            child=Line(max_length=limits.NOTE), max_length=limits.RECIPE_LINES, style={"rows": rows}, **kwargs
        )


class RecipeInput(Route):
    steps = Lines(6, allow_empty=False, help_text="One a line, in order.")
    success_signals = Lines(2, required=False, help_text="How an agent knows that it worked. One a line.")
    stop_points = Lines(2, required=False, help_text="Where it must stop for the user. One a line.")


class RecipeFilters(RouteFilters, PageFilters):
    state = Choice(Recipe.State.values, required=False)


class RecipeList(RefusesSecrets, InProject, ListResource):
    template = "recipes.html"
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


class RecipeDetail(InProject):
    template = "recipe.html"
    tab = "runs"
    output = RecipeDocument

    def read(self) -> Recipe:
        return find_recipe(self.viewer, self.project, self.kwargs["recipe"])


class DecideRecipe(NamedAction, RecipeDetail):
    template = "recipe_decide.html"
    input: ClassVar[type[Input]] = NoInput

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path(
            "subject", answer["subject"]
        ), f"Recipe {answer['version']} is {answer['state']}."


class ApproveRecipe(DecideRecipe):
    verb = "Approve"

    def write(self) -> Recipe:
        return approve_recipe(viewer=self.viewer, recipe=self.read())


class Retirement(Input):
    erase = Flag(required=False, label="Erase its text for good", help_text="For one that holds a secret.")


class RetireRecipe(DecideRecipe):
    verb = "Retire"
    input = Retirement

    def write(self, erase: bool = False) -> Recipe:
        return retire_recipe(viewer=self.viewer, recipe=self.read(), erase=erase)
