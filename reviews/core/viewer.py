"""Who is asking, and what they may see and do."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4

from django.db import connection
from django.db.models import Q

from reviews.lib.errors import NotFound, NotPermitted, PortalError, SignInNeeded
from reviews.models import Account, Project, Role, Scope, Token

# Nearly every request runs this, and the ORM would take longer to build it than the database to answer.
_ROLES = """
    SELECT project_id, role FROM reviews_membership WHERE account_id = %s
    UNION ALL
    SELECT project_id, role FROM reviews_teamrole JOIN reviews_teammember USING (team_id)
    WHERE account_id = %s
"""


@dataclass
class Viewer:
    account: Account | None = None
    token: Token | None = None
    trace_id: str = field(default_factory=lambda: uuid4().hex)
    is_operator: bool = False
    """True at the server's command line, whose user has full access to the database anyway."""

    @property
    def is_anonymous(self) -> bool:
        return self.account is None and not self.is_operator

    @property
    def signed_in(self) -> Account:
        if self.account is None:
            raise SignInNeeded("Sign in to do this.")
        return self.account

    @property
    def account_id(self) -> int | None:
        return self.account.pk if self.account else None

    @property
    def is_person(self) -> bool:
        return self.account is not None and not self.account.is_bot

    @property
    def is_admin(self) -> bool:
        return self.is_operator or (self.account is not None and self.account.is_admin)

    @property
    def is_full_admin(self) -> bool:
        """Return whether this is an admin who is not using a project-limited token."""
        return self.is_admin and self._token_project_id is None

    @cached_property
    def roles(self) -> dict[int, Role]:
        """Return the viewer's role in each project: the highest of their own and their teams'."""
        if self.account is None:
            return {}
        with connection.cursor() as cursor:
            cursor.execute(_ROLES, [self.account.pk] * 2)
            rows = cursor.fetchall()
        # Weakest first, so that the strongest stays.
        return {project_id: role for role in Role for project_id, held in rows if held == role}

    @cached_property
    def team_ids(self) -> frozenset[int]:
        return frozenset(self.signed_in.team_memberships.values_list("team", flat=True))

    @property
    def _token_project_id(self) -> int | None:
        return self.token.project_id if self.token else None

    def role_in(self, project: Project) -> Role | None:
        if self._token_project_id not in (None, project.pk):
            return None
        return Role.MANAGER if self.is_admin else self.roles.get(project.pk)

    def member_of(self, project_path: str = "") -> Q:
        """Return a filter for rows of the projects where the viewer has a role."""
        if self.is_full_admin:
            return Q(**{f"{project_path}id__isnull": False})
        ids = [self._token_project_id] if self.is_admin else self.roles
        # A set, since Django would inspect each item of a list.
        allowed = frozenset(pk for pk in ids if self._token_project_id in (None, pk))
        return Q(**{f"{project_path}id__among": allowed})

    def allowed(self, scope: Scope, project_path: str = "") -> Q:
        """Return a filter for rows of the projects where the viewer's role and token have this scope."""
        if self.token and not self.token.grants(scope):
            return Q(**{f"{project_path}id__among": frozenset()})
        granting = [role for role in Role if role.grants(scope)]
        strong_enough = frozenset(pk for pk, role in self.roles.items() if role in granting)
        by_role = Q() if self.is_admin else Q(**{f"{project_path}id__among": strong_enough})
        return self.member_of(project_path) & by_role

    def visible(self, project_path: str = "") -> Q:
        """Return a filter for rows of visible projects. `project_path` is a prefix such as `project__`."""
        return self.member_of(project_path) | Q(**{f"{project_path}public": True})

    def can(self, scope: Scope, project: Project) -> bool:
        if scope is Scope.READ and project.public:
            return True
        role = self.role_in(project)
        return role is not None and role.grants(scope) and (self.token is None or self.token.grants(scope))

    def require(self, scope: Scope, project: Project) -> None:
        if self.can(scope, project):
            return
        self.require_sign_in()
        role = self.role_in(project)
        if role is None and self._token_project_id not in (None, project.pk):
            raise _weak_token("This token is for another project.")
        if role is None or not role.grants(scope):
            raise NotPermitted(f"This takes the {Role.needed_for(scope)} role in {project.name}.")
        raise _weak_token(f"This takes a token with the {scope} scope.")

    def require_somewhere(self, scope: Scope, projects: Iterable[Project]) -> None:
        """Require the scope in at least one project, for an action whose projects are not yet known."""
        self.require_sign_in()
        if not any(self.can(scope, project) for project in projects):
            raise NotPermitted(
                f"This takes the {Role.needed_for(scope)} role in a project"
                + (f", and a token with the {scope} scope." if self.token else ".")
            )

    def require_member(self, project: Project) -> None:
        self.require_sign_in()
        if self.role_in(project) is None:
            raise NotPermitted(f"Only members of {project.name} see this.")

    def require_person(self) -> None:
        """Refuse bots and project-limited tokens."""
        self.require_sign_in()
        if self.account is not None and self.account.is_bot:
            raise NotPermitted("A bot works only inside its projects.", suggestion="Have a person do this.")
        if self.token and (self._token_project_id is not None or not self.token.grants(Scope.MANAGE)):
            raise _weak_token("This takes a token with the manage scope that is not confined to a project.")

    def refuse_bots(self, action: str) -> None:
        if self.account is not None and self.account.is_bot:
            raise NotPermitted(f"A bot cannot {action}.", suggestion="Have a person do this.")

    def require_admin(self) -> None:
        self.require_person()
        if not self.is_admin:
            raise NotPermitted("Only a site admin may do this.", suggestion="Ask a site admin.")

    def require_control_of(self, account: Account) -> None:
        """Require the right to manage an account's tokens: as itself, a manager of the bot or an admin."""
        if account.bot_of is not None:
            self.require(Scope.MANAGE, account.bot_of)
        elif account == self.account:
            self.require_person()
        else:
            self.require_admin()

    def require_session(self) -> None:
        """Refuse tokens, so that a leaked one cannot create credentials that outlive its revocation."""
        self.require_sign_in()
        if self.token:
            raise NotPermitted("A token cannot do this.", suggestion="Sign in with a browser.")

    def not_found(self, detail: str) -> PortalError:
        """Return the error for a missing or private project, without revealing which it is."""
        if self.is_anonymous:
            return SignInNeeded("Sign in to see this.")
        invite = "Check the address. If the project is private, ask one of its managers for an invitation."
        return NotFound(detail, suggestion=None if self.is_admin else invite)

    def require_sign_in(self) -> None:
        if self.is_anonymous:
            raise SignInNeeded("Sign in to do this.")


def _weak_token(detail: str) -> NotPermitted:
    return NotPermitted(
        detail, code="token_too_weak", suggestion="Make a token with the scope and project needed."
    )
