"""The part of a rubric that turns reports of runs into a score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, Self


@dataclass(frozen=True)
class Tier:
    """A kind of source, and how much its reports count."""

    key: str
    weight: Fraction
    cap: int
    needs_trust: bool = False


@dataclass(frozen=True)
class RunDimension:
    key: str
    title: str
    question: str
    penalty: int
    friction: tuple[str, ...]


@dataclass(frozen=True)
class RunRules:
    outcomes: Mapping[str, Fraction]
    tiers: Mapping[str, Tier]
    """By weight, lowest first."""
    default_tier: str
    anonymous_tier: str
    observed_tier: str
    fresh_days: int
    aging_days: int
    full_weight: Fraction
    low_confidence_to: Fraction
    medium_confidence_to: Fraction
    blocking_friction: tuple[str, ...]
    user_presence_friction: tuple[str, ...]
    dimensions: tuple[RunDimension, ...]

    @cached_property
    def friction_codes(self) -> tuple[str, ...]:
        penalised = (code for dimension in self.dimensions for code in dimension.friction)
        return tuple(sorted({*penalised, *self.blocking_friction, *self.user_presence_friction}))

    @property
    def tier_list(self) -> list[Tier]:
        return list(self.tiers.values())

    def spell_friction(self, code: str) -> str:
        """Normalise a known friction code, so that `Bot-Blocked` still blocks. Leave others unchanged."""
        ours = "_".join(code.lower().replace("-", " ").split())
        return ours if ours in self.friction_codes else code

    def own_codes(self, codes: Iterable[str]) -> list[str]:
        """Keep the rubric's codes. Any other is free text from a reporter."""
        return [code for code in codes if code in self.friction_codes]

    def no_higher_than(self, claimed: str, highest: str) -> str:
        # Claiming a lower tier must not avoid the trust that this one needs.
        if self.tiers[highest].needs_trust:
            return highest
        return min(claimed, highest, key=lambda key: self.tiers[key].weight)

    @classmethod
    def from_definition(cls, definition: Mapping[str, Any]) -> Self:
        tiers = (Tier(**{**tier, "weight": _exact(tier["weight"])}) for tier in definition["tiers"])
        # Sorted, since PostgreSQL does not keep the order of a mapping's keys.
        outcomes = sorted(definition["outcomes"].items(), key=lambda item: (-item[1], item[0]))
        read = {
            "outcomes": {key: _exact(score) for key, score in outcomes},
            "tiers": {tier.key: tier for tier in sorted(tiers, key=lambda tier: tier.weight)},
            "dimensions": tuple(
                RunDimension(**{**each, "friction": tuple(each["friction"])})
                for each in definition["dimensions"]
            ),
            **{name: tuple(definition[name]) for name in ("blocking_friction", "user_presence_friction")},
            **{
                name: _exact(definition[name])
                for name in ("full_weight", "low_confidence_to", "medium_confidence_to")
            },
        }
        return cls(**{**definition, **read})


def _exact(number: float) -> Fraction:
    # Convert through text, since the float nearest to 0.35 is not exactly 0.35.
    return Fraction(str(number))
