"""An order as every channel hands it over: read, but not yet judged."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Order:
    """Holds one order or command, with its operands and its text."""

    kind: str
    target: int | None = None
    text: str = ""
    # A player, character or team, as the sender wrote it.
    name: str | None = None
    # What else the order takes, such as a rating's strength and scope.
    details: Mapping[str, str | int | bool] = field(default_factory=dict)
    # Where the heading stands in the sender's text, from 1; 0 for a form.
    line: int = 0
