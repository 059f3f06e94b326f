"""How far a project's reviewers agree, and how one account's scores have fared."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import Avg, Count, Exists, OuterRef, Q, QuerySet

from reviews.core.queries.compiling import compiled_once
from reviews.core.viewer import Viewer
from reviews.models import Project, Round, Scope, Seat, Trial
from scoring.agreement import Unit, brier_score, disputed_anchors, exact_agreement, ordinal_alpha
from scoring.models import load_rubric
from scoring.rubric import Anchor, Dimension, Levels, Rubric

Outcome = Trial.Outcome
_ANCHORS_SHOWN = 5
_TRIALS_SHOWN = 100


@dataclass(frozen=True)
class Agreement:
    units: list[Unit]

    @property
    def exact(self) -> Fraction | None:
        return exact_agreement(self.units)

    @property
    def alpha(self) -> Fraction | None:
        return ordinal_alpha(self.units)

    @property
    def sample_size(self) -> int:
        return len(self.units)

    @property
    def scores(self) -> int:
        return sum(map(len, self.units))


@dataclass(frozen=True)
class DimensionAgreement(Agreement):
    dimension: Dimension


@dataclass(frozen=True)
class Dispute:
    dimension: Dimension
    anchor: Anchor
    pairs: int


@dataclass(frozen=True)
class RubricAgreement(Agreement):
    rubric: Rubric
    rounds: int
    dimensions: list[DimensionAgreement]

    @property
    def alpha(self) -> Fraction | None:
        return ordinal_alpha(*(each.units for each in self.dimensions))

    @property
    def disputes(self) -> list[Dispute]:
        found = [
            Dispute(each.dimension, each.dimension.anchors[level], pairs)
            for each in self.dimensions
            for level, pairs in sorted(disputed_anchors(each.units).items())
        ]
        return sorted(found, key=lambda each: -each.pairs)[:_ANCHORS_SHOWN]


@dataclass(frozen=True)
class Rejections:
    deltas: int
    rejected_deltas: int
    challenges: int
    upheld_challenges: int

    @property
    def rate(self) -> Fraction | None:
        decided = self.deltas + self.challenges
        return Fraction(self.rejected_deltas + self.upheld_challenges, decided) if decided else None


@dataclass(frozen=True)
class Case:
    """One account's trials from one ruling or decision, with its Brier score before and after."""

    trials: list[Trial]
    brier_before: Fraction | None
    brier_after: Fraction | None

    @property
    def first(self) -> Trial:
        return self.trials[0]

    @property
    def brier_change(self) -> Fraction | None:
        before, after = self.brier_before, self.brier_after
        return None if before is None or after is None else after - before


@dataclass(frozen=True)
class TrackRecord:
    judged: int
    survived: int
    with_confidence: int
    brier: Fraction | None
    compared: int
    leniency: float | None
    cases: list[Case]

    @property
    def survival(self) -> Fraction | None:
        return Fraction(self.survived, self.judged) if self.judged else None


def agreement_in(viewer: Viewer, project: Project) -> list[RubricAgreement]:
    """Measure agreement in blind rounds. Unfinished and cancelled ones would leak levels, so are left out."""
    viewer.require(Scope.READ, project)
    has_empty_seat = Exists(Seat.objects.filter(round=OuterRef("round"), submission=None))
    finished = Q(round__state=Round.State.SETTLED) | Q(~has_empty_seat, round__state=Round.State.OPEN)
    seats = Seat.objects.filter(finished, round__project=project).exclude(submission=None)
    given: dict[str, dict[int, list[Levels]]] = defaultdict(lambda: defaultdict(list))
    rows = seats.values_list("round__rubric_version", "round", "submission__levels_after")
    for version, round_id, levels in rows:
        given[version][round_id].append(levels)
    return [_agreement(load_rubric(version), list(given[version].values())) for version in sorted(given)]


def _agreement(rubric: Rubric, rounds: list[list[Levels]]) -> RubricAgreement:
    dimensions = [
        DimensionAgreement([[levels[key] for levels in each] for each in rounds], dimension)
        for key, dimension in rubric.by_key.items()
    ]
    units = [unit for each in dimensions for unit in each.units]
    return RubricAgreement(units, rubric, len(rounds), dimensions)


def rejections_in(viewer: Viewer, project: Project | None) -> Rejections:
    """Count the decided deltas and challenges in a project or, with None, in all visible projects."""
    own = Q(project=project.pk) if project else Q()
    cases = Counter[str](dict(_cases_by_outcome(viewer.visible("project__") & own)))
    return Rejections(
        deltas=cases[Outcome.APPROVED] + cases[Outcome.AMENDED] + cases[Outcome.REJECTED],
        rejected_deltas=cases[Outcome.REJECTED],
        challenges=cases[Outcome.UPHELD] + cases[Outcome.DISMISSED],
        upheld_challenges=cases[Outcome.UPHELD],
    )


@compiled_once
def _cases_by_outcome(condition: Q) -> QuerySet[Any]:
    return Trial.objects.filter(condition).values_list("outcome").annotate(Count("case", distinct=True))


def record_of(viewer: Viewer) -> TrackRecord:
    """Return the viewer's own track record, over the projects that they can see."""
    trials = Trial.objects.filter(_own_trials(viewer))
    judged, counts = trials.exclude(survived=None), _count_judged_scores(viewer)
    newest_first = judged.select_related("subject__project").order_by("-decided_at", "case", "id")
    latest = list(newest_first[:_TRIALS_SHOWN])
    return TrackRecord(
        judged=counts.total(),
        survived=sum(count for (_, survived), count in counts.items() if survived),
        with_confidence=sum(count for (confidence, _), count in counts.items() if confidence),
        brier=brier_score(counts),
        cases=_cases(latest, counts),
        **trials.aggregate(compared=Count("excess"), leniency=Avg("excess")),
    )


def own_brier_score(viewer: Viewer) -> float | None:
    score = brier_score(_count_judged_scores(viewer))
    return None if score is None else float(score)


def _own_trials(viewer: Viewer) -> Q:
    return viewer.visible("project__") & Q(author=viewer.signed_in.pk)


def _count_judged_scores(viewer: Viewer) -> Counter[tuple[str, bool]]:
    sums = _judged_by_confidence(_own_trials(viewer))
    return Counter({(confidence, survived): count for confidence, survived, count in sums})


@compiled_once
def _judged_by_confidence(condition: Q) -> QuerySet[Any]:
    judged = Trial.objects.filter(condition).exclude(survived=None)
    return judged.values_list("confidence", "survived").annotate(Count("pk"))


def _cases(latest: list[Trial], counts: Counter[tuple[str, bool]]) -> list[Case]:
    """Group trials into cases. Brier scores are worked back from today's totals, to avoid older trials."""
    cases = []
    for trials in (list(group) for _, group in groupby(latest, key=attrgetter("case"))):
        earlier = counts - Counter((each.confidence, bool(each.survived)) for each in trials)
        cases.append(Case(trials, brier_score(earlier), brier_score(counts)))
        counts = earlier
    # The limit may have cut the last one short.
    return cases[:-1] if len(latest) == _TRIALS_SHOWN else cases
