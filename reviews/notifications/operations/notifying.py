"""Store notifications in the transaction that causes them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

from django.conf import settings
from django.db.models import F, Q

from reviews.core.links import path_to
from reviews.core.queries.roles import has_role
from reviews.core.viewer import Viewer
from reviews.models import Account, MailFrequency, Notification, Project, Scope, Subject, TeamMember
from reviews.outbox.operations.mail import queue_for

Kind = Notification.Kind


@dataclass(frozen=True)
class Cause:
    """Notices with the same key become one notification, which its actor never gets."""

    key: str
    actor_id: int | None = None

    @classmethod
    def of(cls, viewer: Viewer) -> Self:
        return cls(viewer.trace_id, viewer.account.pk if viewer.account else None)


@dataclass(frozen=True)
class Notice:
    kind: Kind
    project: Project
    cause: Cause
    text: str
    href: str
    _: KW_ONLY
    list_href: str = ""
    """Where a person goes who is told of several. By default that is the inbox."""
    subject: Subject | None = None
    people: Collection[int | None] = ()
    teams: Collection[int | None] = ()
    to_managers: bool = False
    count: int = 1
    """How many notices it stands for, of which it is the first."""

    @classmethod
    def about(
        cls, subject: Subject, kind: Kind, cause: Cause, text: str, href: str = "", **more: Any
    ) -> Self:
        """Word one for the subject's owner and team, unless `more` names others."""
        project = subject.project
        more = {"people": [subject.owner_id], "teams": [subject.team_id], **more}
        href = href or path_to("subject", project.slug, subject.slug)
        return cls(kind, project, cause, f"{subject.title}: {text}", href, subject=subject, **more)

    @property
    def key(self) -> str:
        # An action that brings some subjects into P0 and lowers others is still one action.
        return f"{Kind.REGRESSION if self.kind is Kind.NEW_P0 else self.kind} {self.cause.key}"

    @property
    def scope(self) -> Scope:
        return Scope.REVIEW if self.kind is Kind.DECISION else Scope.READ


def notify(notices: Iterable[Notice]) -> None:
    """Tell those of each notice's people who have a role in its project."""
    addressed = [each for each in notices if any((*each.people, *each.teams, each.to_managers))]
    audience, counts = _Audience(addressed), Counter[tuple[Account, str, int]]()
    first: dict[tuple[Account, str, int], Notice] = {}
    for notice in addressed:
        for account in audience.of(notice):
            key = (account, notice.key, notice.project.pk)
            first.setdefault(key, notice)
            counts[key] += notice.count
    if not counts:
        return
    # A large action comes in several calls, which add to one row.
    earlier = Notification.objects.filter(
        account__in={key[0] for key in counts}, cause__in={key[1] for key in counts}
    )
    stored = {tuple(key): pk for pk, *key in earlier.values_list("pk", "account", "cause", "project")}
    new, added = [], defaultdict(list)
    for (account, cause, project_id), count in counts.items():
        if pk := stored.get((account.pk, cause, project_id)):
            added[count].append(pk)
        else:
            new.append(_row(account, first[account, cause, project_id], count))
    for count, ids in added.items():
        Notification.objects.filter(pk__in=ids).update(count=F("count") + count)
    Notification.objects.bulk_create(new, ignore_conflicts=True)
    at_once = {
        each.account
        for each in new
        if each.awaits_mail and each.account.mail_frequency == MailFrequency.AT_ONCE
    }
    queue_for("notifications", at_once)


def _row(account: Account, notice: Notice, count: int) -> Notification:
    return Notification(
        account=account,
        project=notice.project,
        cause=notice.key,
        count=count,
        kind=notice.kind,
        subject=notice.subject,
        text=notice.text,
        href=notice.href,
        list_href=notice.list_href or path_to("inbox"),
        awaits_mail=settings.HAS_MAIL
        and bool(account.email)
        and account.mail_frequency != MailFrequency.NONE,
    )


class _Audience:
    def __init__(self, notices: Sequence[Notice]) -> None:
        self._members: dict[int | None, set[int]] = defaultdict(set)
        in_teams = TeamMember.objects.filter(team__in={pk for each in notices for pk in each.teams if pk})
        for team_id, account_id in in_teams.values_list("team", "account"):
            self._members[team_id].add(account_id)
        self._named = {pk for each in notices for pk in each.people if pk}.union(*self._members.values())
        self._allowed: dict[tuple[Project, Scope], dict[int | None, Account]] = {}

    def of(self, notice: Notice) -> list[Account]:
        named = {*notice.people}.union(*(self._members[pk] for pk in notice.teams))
        found = {
            pk: each for pk, each in self._with_role(notice.project, notice.scope).items() if pk in named
        }
        if notice.to_managers:
            found |= self._with_role(notice.project, Scope.MANAGE)
        return [each for pk, each in found.items() if pk != notice.cause.actor_id]

    def _with_role(self, project: Project, scope: Scope) -> dict[int | None, Account]:
        if (project, scope) not in self._allowed:
            allowed = has_role(Q(project=project), scope)
            # An admin manages every project, and hears only of what names them.
            if scope is not Scope.MANAGE:
                allowed = (allowed | Q(is_admin=True)) & Q(pk__in=self._named)
            people = Account.objects.filter(allowed, bot_of=None, is_active=True)
            self._allowed[project, scope] = {each.pk: each for each in people}
        return self._allowed[project, scope]


def decision_waits(viewer: Viewer, subject: Subject, text: str, href: str) -> Notice:
    """Word one for a subject's owner and team or, if it has neither, for its project's managers."""
    is_nobodys = not (subject.owner_id or subject.team_id)
    return Notice.about(subject, Kind.DECISION, Cause.of(viewer), text, href, to_managers=is_nobodys)


def name_of(viewer: Viewer) -> str:
    return viewer.account.display_name if viewer.account else "The portal"
