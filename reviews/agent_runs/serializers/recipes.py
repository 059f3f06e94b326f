from typing import Any

from rest_framework.serializers import CharField

from reviews.accounts.serializers import Author
from reviews.agent_runs.serializers.tasks import TaskFilters, TaskInput
from reviews.core import fields
from reviews.core.fields import ProjectLinkField
from reviews.core.filters import PageFilters
from reviews.core.serializers import InputSerializer, OutputSerializer
from reviews.lib import limits
from reviews.models import Recipe


class RecipeDocument(OutputSerializer):
    ref = CharField()
    id = fields.IntegerField()
    href = ProjectLinkField("recipe", "pk")
    subject = CharField(source="task.subject.slug")
    site = CharField(source="task.site")
    task = CharField(source="task.key")
    version = fields.IntegerField(source="number", help_text="Among its task's recipes.")
    state = fields.EnumField(Recipe.State.values)
    steps = fields.ListField(child=CharField())
    success_signals = fields.ListField(child=CharField())
    stop_points = fields.ListField(child=CharField())
    author = Author(allow_null=True)
    created_at = fields.DateTimeField()


class Lines(fields.ListField):
    """A list of single lines, which a form shows as a textarea."""

    def __init__(self, rows: int, **kwargs: Any) -> None:
        line = fields.SingleLineField(max_length=limits.NOTE)
        super().__init__(child=line, max_length=limits.RECIPE_LINES, style={"rows": rows}, **kwargs)


class RecipeInput(TaskInput):
    steps = Lines(6, allow_empty=False, help_text="One a line, in order.")
    success_signals = Lines(2, required=False, help_text="How an agent knows that it worked. One a line.")
    stop_points = Lines(2, required=False, help_text="Where it must stop for the user. One a line.")


class RecipeFilters(TaskFilters, PageFilters):
    state = fields.ChoiceField(
        Recipe.State.values, required=False, lookup="state", description="Where it stands."
    )


class Retirement(InputSerializer):
    erase = fields.BooleanField(
        required=False, label="Erase its text for good", help_text="For one that holds a secret."
    )
