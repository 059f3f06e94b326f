"""Keep one comment on a GitHub or GitLab pull request up to date, with the CI job's token."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import quote

import requests

from portal.bot.http import retrying, send
from reviews.lib.errors import NotPermitted, Unreachable

Comment = dict[str, Any]

_PER_PAGE = 100
_MAX_PAGES = 100


class Merged(NamedTuple):
    number: int
    base_branch: str | None
    head_commit: str | None


class Forge(ABC):
    name: str
    edit_method: str
    author_key: str
    how_to_allow: str

    def __init__(self, api: str, repository: str, token: str) -> None:
        self.api, self.repository, self.token = api.rstrip("/"), repository, token

    def keep_comment(self, number: int, marker: str, body: str, *, create: bool) -> str:
        """Update the comment that starts with the marker, or create it. Return which was done."""
        if not self.token:
            raise NotPermitted(f"There is no {self.name} token.", suggestion=self.how_to_allow)

        # Search again on each attempt: a POST whose response was lost may have created the comment.
        def attempt() -> str:
            ours = (each for each in self._comments(number) if (each.get("body") or "").startswith(marker))
            comment = next(filter(self._is_ours, ours), None)
            if comment is None and create:
                self._request("POST", self.comments_path(number), json={"body": body})
                return "created"
            if comment is not None and comment["body"].strip() != body.strip():
                self._request(self.edit_method, self.comment_path(number, comment["id"]), json={"body": body})
                return "updated"
            return "none" if comment is None else "unchanged"

        return retrying(attempt)

    def merged_by(self, commit: str) -> list[Merged]:
        """Return the pull requests that this commit merged."""
        return self.merged_in(retrying(lambda: self._list(self.pulls_of_path(quote(commit, safe="")))[0]))

    @abstractmethod
    def headers(self) -> dict[str, str]: ...

    @abstractmethod
    def comments_path(self, number: int) -> str: ...

    @abstractmethod
    def comment_path(self, number: int, comment_id: int) -> str: ...

    @abstractmethod
    def pulls_of_path(self, commit: str) -> str: ...

    @abstractmethod
    def merged_in(self, pulls: list[dict[str, Any]]) -> list[Merged]: ...

    def _is_ours(self, comment: Comment) -> bool:
        """Check the author: anyone can paste the marker, and our token could overwrite their comment."""
        author = comment.get(self.author_key) or {}
        if author.get("type") == "Bot":
            return True
        return author.get("type") != "User" if self._own_id is None else author.get("id") == self._own_id

    @cached_property
    def _own_id(self) -> int | None:
        """Return the id of the token's user. None if it has no user, like GitHub Actions' token."""
        try:
            return int(self._request("GET", "/user").json()["id"])
        except (NotPermitted, ValueError, KeyError, TypeError):
            return None

    def _comments(self, number: int) -> Iterator[Comment]:
        # Count pages here, since a self-hosted forge's links may name a host that the job cannot reach.
        for page in range(1, _MAX_PAGES + 1):
            comments, more = self._list(self.comments_path(number), page)
            yield from comments
            if not more:
                return

    def _list(self, path: str, page: int = 1) -> tuple[list[dict[str, Any]], bool]:
        response = self._request("GET", path, params={"per_page": _PER_PAGE, "page": page})
        try:
            items = [dict(item) for item in response.json()]
        except (ValueError, TypeError):
            raise Unreachable(f"{self.api} does not answer as {self.name} does.") from None
        return items, "next" in response.links or bool(response.headers.get("X-Next-Page"))

    def _request(self, method: str, path: str, **options: Any) -> requests.Response:
        response = send(method, self.api + path, self.headers(), **options)
        if response.status_code in (401, 403, 404):
            raise NotPermitted(f"{self.name} answered {response.status_code}.", suggestion=self.how_to_allow)
        if response.status_code >= 300:
            raise Unreachable(f"{self.name} answered {response.status_code} to {method} {path}.")
        return response


class GitHub(Forge):
    name = "GitHub"
    edit_method = "PATCH"
    author_key = "user"
    how_to_allow = (
        "Pass GITHUB_TOKEN to the step, and give the job `pull-requests: write`. "
        "On a fork's pull request the token is read-only, whatever the job asks for."
    )

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}", "Accept": "application/vnd.github+json"}

    def comments_path(self, number: int) -> str:
        return f"/repos/{self.repository}/issues/{number}/comments"

    def comment_path(self, number: int, comment_id: int) -> str:
        return f"/repos/{self.repository}/issues/comments/{comment_id}"

    def pulls_of_path(self, commit: str) -> str:
        return f"/repos/{self.repository}/commits/{commit}/pulls"

    def merged_in(self, pulls: list[dict[str, Any]]) -> list[Merged]:
        merged = (pull for pull in pulls if pull.get("merged_at"))
        return [Merged(pull["number"], pull["base"]["ref"], pull["head"]["sha"]) for pull in merged]


class GitLab(Forge):
    name = "GitLab"
    edit_method = "PUT"
    author_key = "author"
    how_to_allow = (
        "Set GITLAB_TOKEN to an access token with the api scope. CI_JOB_TOKEN cannot write comments."
    )

    def __init__(self, api: str, repository: str, token: str, *, is_job_token: bool) -> None:
        super().__init__(api, quote(repository, safe=""), token)
        self.is_job_token = is_job_token

    def headers(self) -> dict[str, str]:
        return {"JOB-TOKEN" if self.is_job_token else "PRIVATE-TOKEN": self.token}

    def comments_path(self, number: int) -> str:
        return f"/projects/{self.repository}/merge_requests/{number}/notes"

    def comment_path(self, number: int, comment_id: int) -> str:
        return f"{self.comments_path(number)}/{comment_id}"

    def pulls_of_path(self, commit: str) -> str:
        return f"/projects/{self.repository}/repository/commits/{commit}/merge_requests"

    def merged_in(self, pulls: list[dict[str, Any]]) -> list[Merged]:
        merged = (pull for pull in pulls if pull.get("state") == "merged")
        return [Merged(pull["iid"], pull["target_branch"], pull.get("sha")) for pull in merged]
