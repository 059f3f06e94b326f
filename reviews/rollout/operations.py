"""Make the portal match a set-up file, through the operations that its pages use."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Q

from reviews.core.queries.lookup import lock_all
from reviews.core.viewer import Viewer
from reviews.evidence.operations.attaching import set_repositories
from reviews.models import Probe, Project, Repository, Role, Scope, Subject, Team, TeamRole
from reviews.probing.operations.findings import take_back_unfounded
from reviews.projects.operations.locking import lock_projects
from reviews.projects.operations.projects import create_project, edit_project
from reviews.projects.operations.subjects import (
    NewSubject,
    add_subjects,
    archive_subjects,
    change_subjects,
    edit_subject,
)
from reviews.projects.operations.triage import Values, triage_locked
from reviews.repositories import operations as repositories
from reviews.rollout.plans import Action, Plan, ProjectPlan, Step
from reviews.rollout.queries.planning import plan_setup
from reviews.rollout.queries.present import PROJECT_KEYS
from reviews.rollout.source import Source
from reviews.teams.operations.roles import remove_team_role, set_team_role
from reviews.teams.operations.teams import create_team, edit_team


@transaction.atomic
def apply_setup(*, viewer: Viewer, source: Source, prune: bool = False) -> Plan:
    _lock(viewer, source)
    plan = plan_setup(viewer, source, prune=prune)
    for team in plan.teams:
        with source.at(team.pointer):
            _apply_team(viewer, team)
    for project in plan.projects:
        if any(step.action is not Action.NONE for step in project.steps):
            _apply_project(viewer, source, project)
    return plan


def _lock(viewer: Viewer, source: Source) -> None:
    """Lock all that the file could change, in the order of every other write, so that the plan stays true."""
    teams = Team.objects.filter(slug__in=source.slugs("teams") if viewer.is_full_admin else [])
    list(teams.select_for_update(no_key=True).order_by("id"))
    in_file = Q(slug__in=source.slugs("projects")) & viewer.allowed(Scope.MANAGE)
    # Leaving a team ends access to its projects, whether the file lists them or not.
    of_teams = Q(pk__in=TeamRole.objects.filter(team__in=teams).values("project"))
    lock_projects(Project.objects.filter(in_file | of_teams))
    here = Q(project__in=Project.objects.filter(in_file))
    lock_all(Subject.objects.filter(here))
    repositories.lock_repositories(Repository.objects.filter(here).values_list("id", flat=True))


def _apply_team(viewer: Viewer, step: Step[Team]) -> None:
    values = step.new_values("name", "groups")
    if "members" in step.changes:
        values["members"] = step.entry["members"]
    if step.row is None:
        create_team(viewer=viewer, slug=step.name, **values)
    elif values:
        edit_team(viewer=viewer, team=step.row, **values)


def _apply_project(viewer: Viewer, source: Source, plan: ProjectPlan) -> None:
    step, settings = plan.step, plan.step.new_values(*PROJECT_KEYS)
    with source.at(step.pointer):
        project = step.row or create_project(viewer=viewer, slug=step.name, **settings)
        viewer.require(Scope.MANAGE, project)
        if step.row and settings:
            edit_project(viewer=viewer, project=project, **settings)
    with source.at(f"{step.pointer}/repositories"):
        _apply_repositories(viewer, source, project, plan.repositories)
    _apply_subjects(viewer, source, project, plan.subjects)
    # Last, since it may take the viewer's own role away.
    if change := step.changes.get("teams"):
        with source.at(f"{step.pointer}/teams"):
            _apply_roles(viewer, project, change.before or {}, change.after)


def _apply_roles(viewer: Viewer, project: Project, before: dict[str, str], after: dict[str, str]) -> None:
    # Managers first, so that one team can hand a project over to another.
    for team, role in sorted(after.items(), key=lambda each: each[1] != Role.MANAGER):
        if role != before.get(team):
            set_team_role(viewer=viewer, project=project, team=team, role=role)
    for team in sorted(before.keys() - after.keys()):
        remove_team_role(viewer=viewer, project=project, team=team)


def _apply_repositories(
    viewer: Viewer, source: Source, project: Project, steps: Sequence[Step[Repository]]
) -> None:
    new = []
    for step in steps:
        token = source.tokens.get(step.entry.get("token_env", ""), "")
        if step.row is None:
            new.append(repositories.NewRepository(step.entry["url"], step.entry["name"], token))
        elif step.action is Action.DISCONNECT:
            repositories.disconnect_repository(viewer=viewer, repository=step.row)
        elif "token" in step.changes:
            repositories.change_token(viewer=viewer, repository=step.row, token=token)
        elif "connected" in step.changes:
            repositories.sync_repository(viewer=viewer, repository=step.row)
    if new:
        repositories.connect_repositories(viewer=viewer, project=project, repositories=new)


def _apply_subjects(viewer: Viewer, source: Source, project: Project, steps: Sequence[Step[Subject]]) -> None:
    """Change a project's locked subjects, with one operation for all that get the same value."""
    changing = {step.row: step for step in steps if step.row and step.changes}
    moved = [row for row, step in changing.items() if step.changes.keys() & {"url", "repository", "root"}]
    probed = set(Probe.objects.filter(subject__in=moved).values_list("subject", flat=True))
    archive_subjects(viewer, [step.row for step in steps if step.row and step.pruning], archived=True)
    archive_subjects(viewer, [row for row in changing if row.archived_at], archived=False)
    change_subjects(
        viewer, "subject.edited", {row: step.new_values("title", "paths") for row, step in changing.items()}
    )
    for row, step in changing.items():
        if "url" in step.changes:
            with source.at(step.pointer):
                edit_subject(viewer=viewer, subject=row, url=step.entry["url"])

    changing |= _create_subjects(viewer, project, [step for step in steps if step.row is None])
    places = {row: step.new_values("repository", "root") for row, step in changing.items()}
    if wanted := {row: (new.get("repository"), new.get("root")) for row, new in places.items() if new}:
        set_repositories(viewer, project, wanted)
    _triage(viewer, project, changing)
    for row in moved:
        if row.pk in probed:
            take_back_unfounded(viewer=viewer, subject=row)


def _create_subjects(
    viewer: Viewer, project: Project, steps: Iterable[Step[Subject]]
) -> dict[Subject, Step[Subject]]:
    by_rubric: dict[str, list[Step[Subject]]] = defaultdict(list)
    for step in steps:
        by_rubric[step.entry["rubric"]].append(step)
    created: dict[Subject, Step[Subject]] = {}
    for rubric, group in by_rubric.items():
        new = [
            NewSubject(slug=step.entry["slug"], **step.new_values("title", "url", "paths")) for step in group
        ]
        added = add_subjects(viewer=viewer, project=project, rubric=rubric, subjects=new)
        created.update(zip(added.created, group, strict=True))
    return created


def _triage(viewer: Viewer, project: Project, changing: Mapping[Subject, Step[Subject]]) -> None:
    alike: dict[Values, list[Subject]] = defaultdict(list)
    for row, step in changing.items():
        for name, value in step.new_values("team", "criticality").items():
            alike[Values(**{name: value})].append(row)
        if tags := step.changes.get("tags"):
            had, wanted = frozenset(tags.before or ()), frozenset(tags.after)
            alike[Values(add_tags=wanted - had, remove_tags=had - wanted)].append(row)
    triage_locked(viewer, [(project, subjects, values) for values, subjects in alike.items()])
