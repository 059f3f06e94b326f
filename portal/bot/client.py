"""The portal, from outside."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from uuid import uuid4

from portal.bot.http import retrying, send
from reviews.lib import errors, limits
from scoring.rubric import Rubric

_REFUSALS: dict[int, type[errors.PortalError]] = {
    401: errors.SignInNeeded,
    403: errors.NotPermitted,
    404: errors.NotFound,
    409: errors.Conflict,
}


@dataclass(frozen=True)
class Client:
    url: str
    token: str
    project: str
    dry_run: bool = False

    def post_to_pull(self, number: int, verb: str, body: dict[str, Any]) -> dict[str, Any]:
        return self._post(f"pulls/{number}/{verb and f'{verb}/'}", body, expecting="verdict")

    def post_findings(self, subject: str, findings: dict[str, Any]) -> dict[str, Any]:
        return self._post(f"subjects/{quote(subject, safe='')}/findings/", findings, expecting="suggestions")

    def post_import(self, body: dict[str, Any]) -> dict[str, Any]:
        return self._post("imports/", body, expecting="counts")

    def scorecards(self, slugs: Sequence[str]) -> Iterator[dict[str, Any]]:
        """Of these subjects or, with none named, of all."""
        for slug in slugs:
            yield self.get(f"subjects/{quote(slug, safe='')}/scorecard/", expecting="overall")
        if not slugs:
            yield from self._listed(self._address("scorecards/"))

    def subjects_with(self, text: str) -> Iterator[dict[str, Any]]:
        return self._listed(self._address("subjects/"), q=text[: limits.TITLE])

    def rubrics(self) -> list[Rubric]:
        """The versions under which the project's reviewers score."""
        adopted = self._listed(self._address("rubrics/"))
        addresses = (f"{self.url}/rubrics/{each['rubric']}/?version={each['version']}" for each in adopted)
        documents = (self._ask("GET", address, expecting="bands") for address in addresses)
        return [Rubric.from_definition(each) for each in documents if each.pop("runs") is None]

    def get(self, path: str, *, expecting: str) -> dict[str, Any]:
        return self._ask("GET", self._address(path), expecting=expecting)

    def _listed(self, address: str, **filters: str) -> Iterator[dict[str, Any]]:
        query: str | None = urlencode({**filters, "limit": limits.PAGE_SIZE})
        while query:
            page = self._ask("GET", f"{address}?{query}", expecting="results")
            yield from page["results"]
            # Only the query of the next page is taken, so that the token goes to no other host.
            query = page["next"] and urlsplit(page["next"]).query

    def _address(self, path: str) -> str:
        return f"{self.url}/projects/{quote(self.project, safe='')}/{path}"

    def _post(self, path: str, body: dict[str, Any], *, expecting: str) -> dict[str, Any]:
        params = {"dry_run": "true"} if self.dry_run else {}
        return self._ask("POST", self._address(path), expecting=expecting, json=body, params=params)

    def _ask(self, method: str, address: str, *, expecting: str, **options: Any) -> dict[str, Any]:
        # One key for every attempt, so that a write whose answer was lost is not done again.
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Accept": "application/json",
            "Idempotency-Key": str(uuid4()),
        }
        response = retrying(lambda: send(method, address, headers, **options))
        try:
            answer = dict(response.json())
        except (ValueError, TypeError):
            answer = {}
        if response.status_code in (200, 201) and expecting in answer:
            return answer
        if "trace_id" not in answer:
            moved = f", pointing to {response.headers['Location']}" if response.is_redirect else ""
            raise errors.Unreachable(
                f"{self.url} does not answer as Anchorline does ({response.status_code}{moved}).",
                suggestion="Check ANCHORLINE_URL.",
            )
        raise _REFUSALS.get(response.status_code, errors.PortalError)(
            answer["detail"],
            code=answer["code"],
            suggestion=" ".join(answer["suggestions"]),
            errors=[errors.FieldError(each["pointer"], each["detail"]) for each in answer.get("errors", [])],
        )
