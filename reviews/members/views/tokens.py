from functools import cached_property
from typing import Any, ClassVar

from django.db.models import QuerySet
from django.utils import timezone

from reviews.accounts.serializers import Author
from reviews.core.links import path_to
from reviews.core.serializers import Document, InputSerializer, NoInput
from reviews.core.views.lists import ListResource
from reviews.core.views.resource import Resource
from reviews.members.operations.tokens import create_token, revoke_token, set_highest_tier
from reviews.members.queries import find_bot, find_reporting_token, find_token, reporting_tokens, tokens_of
from reviews.members.serializers.tokens import (
    BotTokenInput,
    NewToken,
    OwnTokenInput,
    TierInput,
    TokenDocument,
)
from reviews.models import Account, Token
from reviews.projects.queries.projects import find_project
from reviews.projects.views.base import ProjectResource


class TokenList(ListResource):
    template = "members/tokens.html"
    layout = "layouts/account.html"
    output = TokenDocument
    input: ClassVar[type[InputSerializer]] = OwnTokenInput
    answer = NewToken
    secret_keys = ("token",)

    @property
    def owner(self) -> Account:
        return self.viewer.signed_in

    def read(self) -> QuerySet[Token]:
        return tokens_of(self.viewer, self.owner)

    def authorise(self) -> None:
        self.read()
        self.viewer.require_session()

    def write(self, project: str = "", **data: Any) -> Token:
        confined_to = find_project(self.viewer, project) if project else None
        return create_token(viewer=self.viewer, account=self.owner, project=confined_to, **data)

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.request.path, "Copy this token now. It is not stored, and cannot be shown again."


class BotTokenList(ProjectResource, TokenList):
    tab = "bots"
    input = BotTokenInput

    @cached_property
    def owner(self) -> Account:
        return find_bot(self.viewer, self.project, self.kwargs["bot"]).account

    def frame(self) -> dict[str, Any]:
        return {**super().frame(), "bot": self.serialize(Author, self.owner)}


class RevokeToken(Resource):
    meter = None
    template = "members/token_revoke.html"
    output = TokenDocument
    input = NoInput

    def read(self) -> Token:
        return find_token(self.viewer, self.kwargs["token"])

    def authorise(self) -> None:
        self.read()

    def write(self) -> Token:
        return revoke_token(viewer=self.viewer, token=self.read())

    def frame(self) -> dict[str, Any]:
        return {"list_path": self.list_path}

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.list_path, f"Revoked {answer['name']}."

    @property
    def list_path(self) -> str:
        project, _, bot = self.read().account.username.partition("/")
        return path_to("bot-tokens", project, bot) if bot else path_to("tokens")


class ReporterList(ProjectResource, ListResource):
    template = "members/reporters.html"
    tab = "runs"
    output = TokenDocument

    def read(self) -> list[Token]:
        return reporting_tokens(self.viewer, self.project, timezone.now())


class ReporterDetail(ProjectResource):
    template = "members/reporter.html"
    tab = "runs"
    output = TokenDocument
    input = TierInput
    edits = True

    def read(self) -> Token:
        return find_reporting_token(self.viewer, self.project, self.kwargs["token"], timezone.now())

    def write(self, highest_tier: str = "") -> Token:
        token = self.read()
        return set_highest_tier(
            viewer=self.viewer,
            project=self.project,
            token=token,
            highest_tier=highest_tier or token.highest_tier,
        )

    def landing(self, answer: Document) -> tuple[str, str]:
        return self.project_path("reporters"), "Saved. Earlier reports keep their tier."
