from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class ApiDocs:
    """What openapi.json says of a view's GET or POST. Run `make schema` after a change.

    An agent chooses an operation by `when` and `not_for`, so together they say at least a dozen words.
    """

    id: str
    """A public name, which never changes."""
    when: str
    """Completes the sentence that starts "Use this when"."""
    _: KW_ONLY
    not_for: str
    """Completes the sentence that starts "Do not use it for"."""
    example: Mapping[str, Any] = field(default_factory=dict)
    """A POST's body, in terms of the demo project."""
    caller: Literal["account", "browser", "anyone"] = "account"
    """Who may POST."""
    related_writes: Sequence[str] = ()
    """Ids of other views' writes, which the page's footer offers beside its own."""
    redirect: str = ""
    """The description of a GET's 302 response, if it has one."""
