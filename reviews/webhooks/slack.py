"""Format a message for Slack's incoming webhooks. Mattermost and Rocket.Chat take the same format."""

import html
import re
from typing import Any

# Slack cannot escape these. A zero-width space after one stops it starting a mention, link or style.
_MARKUP = re.compile(r"(?i)([@#*_~`:\]]|\bwww(?=\.))(?=\S)")


def message(text: str, link: str | None) -> dict[str, Any]:
    inert = _MARKUP.sub("\\1\u200b", " ".join(text.split()))
    escaped = html.escape(inert, quote=False)
    blocks: list[dict[str, Any]] = [
        {"type": "section", "text": {"type": "plain_text", "text": text, "emoji": False}}
    ]
    if link:
        opener = f"<{link}|Open in Anchorline>"
        escaped += f" {opener}"
        blocks.append({"type": "context", "elements": [{"type": "mrkdwn", "text": opener}]})
    # Slack shows the blocks. Its notifications, and services without blocks, show the text.
    return {"text": escaped, "blocks": blocks}
