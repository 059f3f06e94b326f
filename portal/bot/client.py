"""The portal, from outside."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from portal.bot.http import retrying, send
from reviews import errors

_REFUSALS: dict[int, type[errors.Refusal]] = {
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

    def _post(self, path: str, body: dict[str, Any], *, expecting: str) -> dict[str, Any]:
        address = f"{self.url}/projects/{quote(self.project, safe='')}/{path}"
        # One key for every attempt, so that a write whose answer was lost is not done again.
        headers = {
            "Authorization": f"Bearer {self.token}",
            "Accept": "application/json",
            "Idempotency-Key": str(uuid4()),
        }
        params = {"dry_run": "true"} if self.dry_run else {}
        response = retrying(lambda: send("POST", address, headers, json=body, params=params))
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
        raise _REFUSALS.get(response.status_code, errors.Refusal)(
            answer["detail"],
            code=answer["code"],
            suggestion=" ".join(answer["suggestions"]),
            errors=[errors.FieldError(each["pointer"], each["detail"]) for each in answer.get("errors", [])],
        )
