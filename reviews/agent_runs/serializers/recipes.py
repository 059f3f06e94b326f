from typing import Any

from rest_framework.serializers import CharField, SerializerMethodField

from reviews.accounts.serializers import Author
from reviews.agent_runs.serializers.tasks import Route, RouteFilters
from reviews.core.fields import (
    BooleanField,
    ChoiceField,
    DateTimeField,
    EnumField,
    IntegerField,
    ListField,
    SingleLineField,
)
from reviews.core.filters import PageFilters
from reviews.core.links import path_to
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Recipe


class RecipeDocument(OutputSerializer):
    ref = CharField()
    id = IntegerField()
    href = SerializerMethodField()
    subject = CharField(source="task.subject.slug")
    site = CharField(source="task.site")
    task = CharField(source="task.key")
    version = IntegerField(source="number", help_text="Among its task's recipes.")
    state = EnumField(Recipe.State.values)
    steps = ListField(child=CharField())
    success_signals = ListField(child=CharField())
    stop_points = ListField(child=CharField())
    author = Author(allow_null=True)
    created_at = DateTimeField()

    def get_href(self, recipe: Recipe) -> str:
        return path_to("recipe", self.context["project"].slug, recipe.pk)


class Lines(ListField):
    def __init__(self, rows: int, **kwargs: Any) -> None:
        super().__init__(
            child=SingleLineField(max_length=limits.NOTE),
            max_length=limits.RECIPE_LINES,
            style={"rows": rows},
            **kwargs,
        )


class RecipeInput(Route):
    steps = Lines(6, allow_empty=False, help_text="One a line, in order.")
    success_signals = Lines(2, required=False, help_text="How an agent knows that it worked. One a line.")
    stop_points = Lines(2, required=False, help_text="Where it must stop for the user. One a line.")


class RecipeFilters(RouteFilters, PageFilters):
    state = ChoiceField(Recipe.State.values, required=False, lookup="state", description="Where it stands.")


class Retirement(InputSerializer):
    erase = BooleanField(
        required=False, label="Erase its text for good", help_text="For one that holds a secret."
    )
