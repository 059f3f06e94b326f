"""Work out all that an import stores before it takes its locks, since on SQLite those hold up every write."""

from collections.abc import Callable, Sequence
from datetime import datetime

from reviews.core.operations.changes import lock
from reviews.core.queries.lookup import lock_all
from reviews.core.viewer import Viewer
from reviews.lib import limits
from reviews.lib.errors import Conflict
from reviews.models import Adoption, Project, Review, Subject
from reviews.projects.operations.projects import get_or_create_adoption
from reviews.projects.operations.subjects import NewSubject, PreparedSubjects
from reviews.repositories.operations import lock_repositories
from reviews.reviewing.operations.ledger import PreparedReviews, Submission
from reviews.scorecards.formats.cards import Card
from reviews.scorecards.queries.imports import Plan, Step, rubrics_for
from reviews.scorecards.queries.matching import Target
from reviews.scorecards.queries.snapshots import Snapshot
from scoring.rubric import Rubric

_NO_NOTE = "It was imported with no evidence of its own."
_ADOPTED_MEANWHILE = "The project has adopted another version of a rubric meanwhile. Import it again."
# Checking a citation reads its repository. For more cards, the next fetch does that.
_CARDS_CHECKED_AT_ONCE = 20


class PreparedImport:
    """A plan, with the rows that it would store."""

    def __init__(
        self,
        viewer: Viewer,
        project: Project,
        cards: Sequence[Card],
        now: datetime,
        heartbeat: Callable[[], None],
    ) -> None:
        self._viewer, self._project, self._cards, self._now = viewer, project, cards, now
        self._rubrics, self._heartbeat = {card.rubric.key: card.rubric for card in cards}, heartbeat
        self._snapshot = Snapshot(viewer, project)
        self._prepare_all()

    def catch_up(self) -> None:
        """Prepare again what other writes have outdated. Usually that is nothing, or one chunk."""
        if self._snapshot.is_current():
            return
        earlier, self._snapshot = self._snapshot, Snapshot(self._viewer, self._project)
        if not self._snapshot.matches_alike(earlier):
            self._prepare_all()
            return
        changed = self._snapshot.changed_since(earlier)
        for number, chunk in enumerate(self._chunks):
            if any(target.id in changed for target in chunk):
                self._reviews[number] = self._prepare_reviews(chunk)
        self.plan.raise_errors()

    def store(self) -> None:
        """Lock, catch up and insert. Call it in a transaction."""
        viewer, project = self._viewer, self._project
        # A rollback would undo a heartbeat, and the job's row is locked by now.
        self._heartbeat = lambda: None
        lock(project)
        in_use = {each.id for each in rubrics_for(viewer, project)}
        if any(rubric.id not in in_use for rubric in self._rubrics.values()):
            raise Conflict(_ADOPTED_MEANWHILE)
        # No subject can be added or renamed now, so this settles which ones to lock.
        self.catch_up()
        subjects = Subject.objects.filter(pk__among=[each.id for each in self.plan.targets if each.id])
        lock_all(subjects)
        self.catch_up()
        if len(self._chunks) > 1:
            # In one go, since chunks that each locked their own could deadlock with a review.
            lock_repositories(subjects.values_list("repository", flat=True).distinct())
        for key, new in self._subjects.items():
            new.insert(get_or_create_adoption(viewer=viewer, project=project, key=key))
        for reviews in filter(None, self._reviews):
            reviews.append(check_now=len(self._cards) <= _CARDS_CHECKED_AT_ONCE)
        for target, subject in self._new.items():
            target.id, target.slug = subject.pk, subject.slug

    def _prepare_all(self) -> None:
        self.plan = Plan(self._viewer, self._project, self._cards, self._now)
        self._new: dict[Target, Subject] = {}
        self._subjects: dict[str, PreparedSubjects] = {}
        for key in sorted({each.rubric for each in self.plan.targets if not each.id}):
            self._subjects[key] = self._prepare_subjects(self._rubrics[key])
        self._chunks = self.plan.chunks
        self._reviews = list(map(self._prepare_reviews, self._chunks))
        self.plan.raise_errors()

    def _prepare_subjects(self, rubric: Rubric) -> PreparedSubjects:
        targets = [each for each in self.plan.targets if each.rubric == rubric.key and not each.id]
        prepared = PreparedSubjects(
            self._viewer,
            self._project,
            Adoption(project=self._project, rubric_key=rubric.key, rubric_version_id=rubric.id),
            [NewSubject(each.title, each.url, each.slug) for each in targets],
            reserved={each.slug for each in self.plan.targets} | {each.slug for each in self._new.values()},
        )
        self._new.update(zip(targets, prepared.subjects, strict=True))
        return prepared

    def _prepare_reviews(self, chunk: Sequence[Target]) -> PreparedReviews | None:
        self._heartbeat()
        stored = self.plan.decide(chunk)
        steps = [(target, step) for target in chunk for step in self.plan.steps_for(target)]
        if any(subject.rubric.id != self._rubrics[target.rubric].id for target, subject in stored.items()):
            raise Conflict(_ADOPTED_MEANWHILE)
        if any(step.card.errors for _, step in steps):
            return None
        submissions = [
            self._submission(stored.get(target) or self._new[target], step)
            for target, step in steps
            if step.entries
        ]
        reviews = PreparedReviews(self._viewer, submissions) if submissions else None
        for subject in stored.values():
            # Their old scores take far more memory than the new rows.
            vars(subject).pop("_prefetched_objects_cache")
        return reviews

    def _submission(self, subject: Subject, step: Step) -> Submission:
        card = step.card
        return Submission(
            subject,
            self._viewer.signed_in,
            step.entries,
            self.plan.date_of(card),
            card.summary[: limits.SUMMARY],
            Review.Cause.IMPORT,
            card_digest=card.digest,
            undated=card.date is None,
            flag_reasons={key: _NO_NOTE for key in card.unsupported if card.entries[key] in step.entries},
        )
