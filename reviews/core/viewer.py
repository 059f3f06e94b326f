"""Who is asking, and what they may see and do."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from uuid import uuid4

from django.db.models import Q

from reviews.lib.errors import NotFound, NotPermitted, PortalError, SignInNeeded
from reviews.models import Account, Membership, Project, Role, Scope, Token


@dataclass
class Viewer:
    account: Account | None = None
    token: Token | None = None
    trace_id: str = field(default_factory=lambda: uuid4().hex)
    is_operator: bool = False
    """Someone at the server's command line, who holds the database anyway."""

    @property
    def is_anonymous(self) -> bool:
        return self.account is None and not self.is_operator

    @property
    def signed_in(self) -> Account:
        if self.account is None:
            raise SignInNeeded("Sign in to do this.")
        return self.account

    @property
    def is_admin(self) -> bool:
        return self.is_operator or (self.account is not None and self.account.is_admin)

    @property
    def is_full_admin(self) -> bool:
        """An admin whose token, if any, is for every project."""
        return self.is_admin and self._confined_to is None

    @cached_property
    def roles(self) -> dict[int, Role]:
        if self.account is None:
            return {}
        rows = Membership.objects.filter(account=self.account).values_list("project_id", "role")
        return {project_id: Role(role) for project_id, role in rows}

    @property
    def _confined_to(self) -> int | None:
        return self.token.project_id if self.token else None

    def role_in(self, project: Project) -> Role | None:
        if self._confined_to not in (None, project.pk):
            return None
        return Role.MANAGER if self.is_admin else self.roles.get(project.pk)

    def member_of(self, project_path: str = "") -> Q:
        """A filter for rows of the projects where the viewer has a role."""
        if self.is_full_admin:
            return Q(**{f"{project_path}id__isnull": False})
        ids = [self._confined_to] if self.is_admin else self.roles
        # A set, since Django would look into each item of a list.
        return Q(
            **{f"{project_path}id__among": frozenset(pk for pk in ids if self._confined_to in (None, pk))}
        )

    def visible(self, project_path: str = "") -> Q:
        """A filter for rows of visible projects. The path leads to a row's project, as `project__` does."""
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
        if role is None and self._confined_to not in (None, project.pk):
            raise _weak_token("This token is for another project.")
        if role is None or not role.grants(scope):
            raise NotPermitted(f"This takes the {Role.needed_for(scope)} role in {project.name}.")
        raise _weak_token(f"This takes a token with the {scope} scope.")

    def require_somewhere(self, scope: Scope, projects: Iterable[Project]) -> None:
        """For an action that spans projects, before it is known which."""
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
        """For what lies outside any one project."""
        self.require_sign_in()
        if self.account is not None and self.account.is_bot:
            raise NotPermitted("A bot works only inside its project.", suggestion="Have a person do this.")
        if self.token and (self._confined_to is not None or not self.token.grants(Scope.MANAGE)):
            raise _weak_token("This takes a token with the manage scope that is not confined to a project.")

    def refuse_bots(self, action: str) -> None:
        if self.account is not None and self.account.is_bot:
            raise NotPermitted(f"A bot cannot {action}.", suggestion="Have a person do this.")

    def require_admin(self) -> None:
        self.require_person()
        if not self.is_admin:
            raise NotPermitted("Only a site admin may do this.", suggestion="Ask a site admin.")

    def require_control_of(self, account: Account) -> None:
        """For an account's tokens: one's own, a managed bot's or, for an admin, anyone's."""
        if account.bot_of is not None:
            self.require(Scope.MANAGE, account.bot_of)
        elif account == self.account:
            self.require_person()
        else:
            self.require_admin()

    def require_session(self) -> None:
        """For making credentials, so that a leaked token cannot outlive its revocation."""
        self.require_sign_in()
        if self.token:
            raise NotPermitted("A token cannot do this.", suggestion="Sign in with a browser.")

    def not_found(self, detail: str) -> PortalError:
        """The answer for a project that is absent or private. Which of the two must not show."""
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
