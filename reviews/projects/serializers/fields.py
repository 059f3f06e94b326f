"""Input fields for owners, teams, criticality and tags."""

import re
import unicodedata
from typing import Any

from reviews.core.fields import ChoiceField, ListField, ParsedField
from reviews.core.forms import shortened
from reviews.core.serializers import InputSerializer
from reviews.lib import limits
from reviews.models import Criticality
from reviews.projects.queries.owners import ME, NOBODY, possible_assignees, possible_owners
from reviews.projects.queries.teams import visible_teams


def parse_tag(text: str) -> str:
    tag = " ".join(unicodedata.normalize("NFC", text).lower().split())
    # \w does not match combining marks, which many scripts use for vowels.
    unmarked = "".join(each for each in tag if not unicodedata.category(each).startswith("M"))
    if not re.fullmatch(r"\w[\w .:/+-]*", unmarked) or len(tag) > limits.TAG:
        raise ValueError("A tag starts with a letter or digit, and may also have spaces and . : / + - _")
    return tag


class Tags(ListField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            child=ParsedField(parse_tag, max_length=limits.TAG),
            max_length=limits.TAGS_PER_SUBJECT,
            required=False,
            style={"widget": "text", "separator": ",", "placeholder": "docs, checkout"},
            **kwargs,
        )


class Owner(ChoiceField):
    """A member's user name. Null, empty text and @none mean nobody, and @me means the viewer."""

    def __init__(self) -> None:
        style = {"blank_label": "Unassigned"}
        super().__init__(
            lambda: self._owners(),
            required=False,
            allow_blank=True,
            allow_null=True,
            style=style,
            description="A member's user name or `@me` or `@none`.",
        )

    def _owners(self) -> list[tuple[str, str]]:
        """List the possible owners and the current one, so that saving a form does not unassign them."""
        possible = possible_owners(self.context["viewer"], self.context["project"])
        return [(each.username, each.display_name) for each in (*possible, self.context.get("owner")) if each]

    def to_internal_value(self, data: Any) -> Any:
        return data if data in (ME, NOBODY) else super().to_internal_value(data)


class Assignee(ParsedField):
    """An owner for subjects of several projects. Each project checks the name against its members."""

    def __init__(self) -> None:
        super().__init__(
            str.lower,
            max_length=limits.ACCOUNT,
            required=False,
            allow_null=True,
            label="Assign to",
            help_text="A member's user name, @me, or @none to unassign.",
            style={"widget": "select"},
        )

    @property
    def choices(self) -> dict[str, str]:
        people = possible_assignees(self.context["viewer"])
        names = {each.username: shortened(each.name or each.username) for each in people}
        return {"": "Assign to…", NOBODY: "Nobody", **names}


class TeamChoice(ParsedField):
    """A team's slug, which the operation checks. Null, empty text and @none mean no team."""

    def __init__(self, **kwargs: Any) -> None:
        style = {"widget": "select", "blank_label": "No team"}
        super().__init__(
            str.lower, max_length=limits.SLUG, style=style, **{"description": "A team's slug.", **kwargs}
        )

    @property
    def choices(self) -> dict[str, str]:
        return {each.slug: shortened(each.name) for each in visible_teams(self.context["viewer"])}


class BulkTeamChoice(TeamChoice):
    """A form's empty choice changes nothing, so taking the team away needs a choice of its own."""

    @property
    def choices(self) -> dict[str, str]:
        # The backlog passes the choices of its filter, which saves a query.
        teams = dict(self.context["teams"]) if "teams" in self.context else super().choices
        return teams and {"": "Team…", **teams, NOBODY: "No team"}


class Triage(InputSerializer):
    owner = Assignee()
    team = BulkTeamChoice(required=False, allow_null=True, help_text="A team's slug, or @none.")
    criticality = ChoiceField(
        Criticality.choices,
        required=False,
        description="How much they matter.",
        style={"prompt": "Criticality…"},
    )
    add_tags = Tags(description="Tags to give.", example=["urgent"])
    remove_tags = Tags(description="Tags to take off.", example=["docs"])
