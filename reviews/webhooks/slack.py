"""A message in the form that Slack's incoming webhooks take, as do Mattermost's and Rocket.Chat's."""

import re
from typing import Any

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# These have no escape. A zero-width space after one keeps it from starting a mention, a link or a style.
_SIGIL = re.compile(r"(?i)([@#*_~`:\]]|\bwww(?=\.))(?=\S)")


def message(text: str, link: str | None) -> dict[str, Any]:
    inert = _SIGIL.sub("\\1\u200b", " ".join(text.split()))
    escaped = re.sub("[&<>]", lambda found: _ENTITIES[found[0]], inert)
    blocks: list[dict[str, Any]] = [
        {"type": "section", "text": {"type": "plain_text", "text": text, "emoji": False}}
    ]
    if link:
        opener = f"<{link}|Open in Anchorline>"
        escaped += f" {opener}"
        blocks.append({"type": "context", "elements": [{"type": "mrkdwn", "text": opener}]})
    # Slack shows the blocks. Its notifications, and services that know no blocks, show the text.
    return {"text": escaped, "blocks": blocks}
