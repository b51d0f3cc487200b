"""A player that parries what it is assigned, thrusts when it can, and says that it is ready.

    PBEM_TOKEN=... python examples/bot.py https://games.example.org

It plays the open turn, if that awaits it, and exits. Run it from cron to play a whole campaign.
"""

import json
import os
import sys
import time
import uuid
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

TRIES = 4


def call(url: str, body: dict[str, Any] | None = None) -> Any:
    """Returns the JSON that a GET, or a POST of `body`, gets. Retries what may be temporary."""
    headers = {
        "Authorization": f"Bearer {os.environ['PBEM_TOKEN']}",
        "Content-Type": "application/json",
        # Every try has the same key, so an answer that was lost cannot make an order count twice.
        "Idempotency-Key": str(uuid.uuid4()),
    }
    request = Request(url, json.dumps(body).encode() if body else None, headers)
    for attempt in range(TRIES):
        try:
            with urlopen(request, timeout=30) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code != 429 and error.code < 500:
                sys.exit(f"{error.code}: {error.read().decode()}")
            time.sleep(int(error.headers.get("Retry-After", 2**attempt)))
        except OSError:
            time.sleep(2**attempt)
    sys.exit(f"{url} does not answer.")


def orders_for(view: dict[str, Any]) -> str:
    """`options` lists every argument that the rules would accept from this seat now."""
    who, game = view["me"]["character"] or view["me"]["name"], view["game"]
    choices = [
        f"PARRY #{option['target']}\nOnly {who} saw it coming, and was waiting."
        for option in game["options"]
        if option["kind"] == "parry"
    ]
    if {"kind": "thrust", "target": None} in game["options"]:
        choices.append(f"THRUST\nWhile the others argue, {who} slips ahead.")
    return "\n".join([*choices[: game["arguments_left"]], "READY"])


def main(base_url: str) -> None:
    """Sends this turn's orders, if the seat is awaited, and prints what became of them."""
    api = f"{base_url.rstrip('/')}/api"
    view = call(f"{api}/view")
    if not (view["awaits_me"] and view["may_order"]):
        print("Nothing to do.")
        return
    body = {"turn": view["turn"], "version": view["version"], "text": orders_for(view)}
    receipt = call(f"{api}/orders", body)
    for order in receipt["orders"]:
        print(f"{order['kind']}: {order['refusal'] or 'recorded'}")
    sys.exit(0 if receipt["ok"] else "Something was not recorded.")


if __name__ == "__main__":
    if len(sys.argv) != 2 or "PBEM_TOKEN" not in os.environ:
        sys.exit(__doc__)
    main(sys.argv[1])
