"""Following a record's entries through the rules."""

import json
from typing import Any

from pbem.dice import commitment
from pbem.engine.protocol import Amend, Command, Conclude
from pbem.engine.values import Frozen, Refusal
from pbem.i18n import _
from pbem.record.entries import Amended, Entry, Opened, Reported, Rewound, Started, Verdict
from pbem.record.turn_dice import turn_dice
from pbem.rulesets import ruleset_named


class MismatchError(Exception):
    """Reports that a record does not check out, and names the first thing that differs."""


class Replay:
    """Plays a record again from its first entry, to check it against the rules and the dice."""

    def __init__(self, start: Started) -> None:
        self.slug = start.slug
        self.ruleset = ruleset_named(start.ruleset)
        self.position = self.ruleset.load_position(start.position)
        self.promised: str | None = None
        # The last report and the position that it was played from, while it can be corrected.
        self.last: tuple[Reported, Frozen] | None = None
        self.corrected: Reported | None = None

    def follow(self, entry: Entry) -> None:
        """Applies the next entry, and raises MismatchError if it cannot follow from the past."""
        status = self.ruleset.status(self.position)
        match entry:
            case Opened() if entry.turn == status.turn and status.acting and not self.promised:
                self.promised = entry.commitment
            case Reported() if entry.turn == status.turn and self.promised:
                self._reveal(entry.secret)
                self._play(entry)
            case Rewound() if self.last and entry.turn == self.last[0].turn:
                self._reveal(entry.dropped_secret)
                (reported, self.position), self.last = self.last, None
                if not entry.reopened:
                    self.promised, self.corrected = commitment(reported.secret), reported
            case Amended() if entry.turn == status.turn:
                self._carry_out(Amend(entry.order))
                if self.ruleset.status(self.position).over:
                    self._reveal(entry.dropped_secret)
            case Verdict():
                self._carry_out(Conclude(entry.winner))
            case Started() | Opened() | Reported() | Rewound() | Amended():
                raise MismatchError(_("this entry is out of place"))

    def _reveal(self, secret: str | None) -> None:
        if (secret and commitment(secret)) != self.promised:
            raise MismatchError(_("the secret is not the one that was promised"))
        self.promised = None

    def _carry_out(self, command: Command) -> None:
        decision = self.ruleset.decide(self.position, command)
        for refusal in decision.refusals:
            raise MismatchError(self.ruleset.explain(refusal, {}))
        for event in decision.events:
            self.position = self.ruleset.apply(self.position, event)

    def _play(self, entry: Reported) -> None:
        recorded = self.ruleset.load_report(entry.report)
        if self.corrected:
            first = self.ruleset.load_report(self.corrected.report)
            if self.ruleset.index(first).arguments != self.ruleset.index(recorded).arguments:
                raise MismatchError(_("a correction with the same dice has other arguments"))
        dice = turn_dice(self.slug, entry.turn, entry.secret)
        played = self.ruleset.recompute(self.position, recorded, dice)
        if isinstance(played, Refusal):
            raise MismatchError(self.ruleset.explain(played, {}))
        _compare(entry.report, played[0].as_json(), "report")
        self.last, self.corrected, self.position = (entry, self.position), None, played[1]


def _compare(recorded: Any, computed: Any, path: str) -> None:
    if isinstance(recorded, dict) and isinstance(computed, dict):
        for key in computed | recorded:
            _compare(recorded.get(key), computed.get(key), f"{path}.{key}")
    elif (
        isinstance(recorded, list) and isinstance(computed, list) and len(recorded) == len(computed)
    ):
        for index, pair in enumerate(zip(recorded, computed, strict=True)):
            _compare(*pair, f"{path}[{index}]")
    elif recorded != computed:
        message = _(
            "%(path)s is %(recorded)s, but the secret and the rules give %(computed)s",
            path=path,
            recorded=json.dumps(recorded)[:200],
            computed=json.dumps(computed)[:200],
        )
        raise MismatchError(message)
