"""What can be sent. The routes and the OpenAPI document are both made from this table."""

from typing import NamedTuple

from pbem.services.channels.api.messages import Step, Writing

# Of an Idempotency-Key.
KEY_PATTERN = "^[!-~]{1,200}$"


class Operation(NamedTuple):
    """Describes one POST of the API: its body, whose token it takes, and its summary."""

    body: type[Step]
    for_arbiters: bool
    summary: str


ACTIONS = {
    "orders": Operation(Writing, False, "Send a player's orders"),
    "close": Operation(Step, True, "Close orders now"),
    "rulings": Operation(Writing, True, "Send ratings, rulings, the story or other commands"),
    "roll": Operation(Step, True, "Roll the dice, which locks the ratings"),
    "publish": Operation(Step, True, "Publish the report, rolling first if need be"),
    "publish_and_end": Operation(
        Step, True, "Publish even a report that ends the campaign and reveals all objectives"
    ),
}
