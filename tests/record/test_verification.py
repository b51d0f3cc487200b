import copy
import json
import re
from contextlib import suppress

import pytest

from pbem.dice import commitment
from pbem.record import verification
from pbem.record.documents import DocumentError
from pbem.record.replay import MismatchError
from pbem.record.verification import read_export, verify
from tests.support.records import resealed
from tests.support.table import HOME


@pytest.fixture
def export(table):
    table.reach_turn_two()
    table.say("bruno", "PARRY #1\nThe ferryman is our cousin.")
    table.close()
    table.roll({"strength.3": "average", "scope.3": "c", "precondition.2": "unmet"})
    table.publish({"text.narration": "The river keeps rising."})
    return json.loads(table.browser("blas").get(f"{HOME}/record.json").html)


def checked(export, *seals):
    return verify(read_export(json.dumps(export).encode()), seals)


def second_report(export):
    return export["entries"][4]["entry"]


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


def test_the_seal_in_a_report_is_the_one_that_verify_finds(export, table):
    (mailed,) = re.findall(r"Seal of the record: (\w+)", table.last("ana", "report").text)
    assert checked(export, mailed).seals[2] == mailed


def test_no_single_value_can_be_changed_unnoticed(export):
    for path, value in leaves(export):
        changed = holder = copy.deepcopy(export)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = value + 1 if isinstance(value, int) else f"{value}x"
        with pytest.raises((MismatchError, DocumentError)):
            checked(changed)


def test_a_changed_die_is_named_even_with_the_chain_made_anew(export):
    dice = second_report(export)["report"]["resolved"][0]["dice"]
    dice[0] = dice[0] % 6 + 1
    with pytest.raises(MismatchError, match=r"entry 5 \(turn 2\): report.resolved\[0\].dice\[0\]"):
        checked(resealed(export))


def test_a_secret_other_than_the_promised_one_is_named(export):
    second_report(export)["secret"] = "ab" * 32
    with pytest.raises(MismatchError, match="not the one that was promised"):
        checked(resealed(export))


def test_an_order_against_the_rules_is_named(export):
    second_report(export)["report"]["resolved"][0]["parry"]["author"] = "B3"
    with pytest.raises(MismatchError, match="#1 is assigned to"):
        checked(resealed(export))


def test_a_dropped_turn_is_named(export):
    del export["entries"][1:3]
    with pytest.raises(MismatchError, match="out of place"):
        checked(resealed(export))


def test_a_consistent_rewriting_is_caught_by_a_seal_from_a_report(export):
    seal = checked(export).seals[2]
    second_report(export)["report"]["resolved"][0]["rating"]["reason"] = next(iter(export["texts"]))
    with pytest.raises(MismatchError, match="no entry has the seal"):
        checked(resealed(export), seal)


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b"\xff\xfe\x00", b"[" * 100_000])
def test_what_is_no_export_exits_2(content, pbem, tmp_path):
    (tmp_path / "x.json").write_bytes(content)
    result = pbem("verify", tmp_path / "x.json")
    assert result.exit_code == 2
    assert "x.json: " in result.stderr


def test_what_is_too_large_exits_2(export, pbem, tmp_path, monkeypatch):
    (file := tmp_path / "x.json").write_text(json.dumps(export))
    monkeypatch.setattr(verification, "MAX_EXPORT_BYTES", file.stat().st_size - 1)
    assert pbem("verify", file).exit_code == 2


def test_no_value_makes_it_crash_even_with_the_chain_made_anew(export):
    for path, value in leaves(export["entries"]):
        for other in (99, -1) if isinstance(value, int) else ("x", "A1", None):
            changed = copy.deepcopy(export)
            holder = changed["entries"]
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = other
            with suppress(MismatchError):
                checked(resealed(changed))


# The export's entries are: started, opened, reported, opened, reported, opened.
OTHER = "ab" * 32


def rewound(export, reopened=False, secret=OTHER):
    """Goes back to turn 2, from a turn 3 whose secret is known here."""
    export["entries"][5]["entry"]["commitment"] = commitment(OTHER)
    back = {"turn": 2, "reopened": reopened, "reason": title(export), "dropped_secret": secret}
    return {"kind": "rewound", **back}


def amended(change="adjust", turn=3, secret=None):
    what = {"change": change, "target": None, "name": "A", "by": 1, "reason": None}
    return {"kind": "amended", "turn": turn, **what, "dropped_secret": secret}


def promise(kind, turn, secret):
    return {"kind": kind, "turn": turn, "commitment": commitment(secret)}


def title(export):
    return export["entries"][0]["entry"]["title"]


def blanked(export, removed):
    return {
        "kind": "blanked",
        "turn": 2,
        "number": None,
        "removed": removed,
        "shown": title(export),
    }


FORGERIES = {
    "a reopened turn with its old dice": (
        lambda e: [rewound(e, True), promise("opened", 2, second_report(e)["secret"])],
        "not new",
    ),
    "a restore to a secret that is known": (
        lambda e: [promise("redrawn", 3, second_report(e)["secret"])],
        "not new",
    ),
    "new dice in a correction": (
        lambda e: [rewound(e), promise("redrawn", 2, "cd" * 32)],
        "out of place",
    ),
    "new dice for a published turn": (lambda e: [promise("redrawn", 2, OTHER)], "out of place"),
    "a second opening": (lambda e: [promise("opened", 3, OTHER)], "out of place"),
    "a correction with another secret": (
        lambda e: [rewound(e), second_report(e) | {"secret": OTHER}],
        "not the one that was promised",
    ),
    "a correction that hides a secret": (lambda e: [rewound(e, secret=None)], "was promised"),
    "a correction of an older turn": (lambda e: [rewound(e) | {"turn": 1}], "out of place"),
    "a second report with no correction": (lambda e: [second_report(e)], "out of place"),
    "an amendment under known dice": (lambda e: [rewound(e), amended(turn=2)], "out of place"),
    "an amendment against the rules": (lambda e: [amended() | {"name": "C"}], "entry 7"),
    "an amendment that tells the secret": (lambda e: [amended(secret=OTHER)], "still in use"),
    "a concession that hides the secret": (lambda e: [amended("concede")], "was promised"),
    "a correction after a concession": (
        lambda e: [amended("concede", secret=OTHER), rewound(e, secret=None)],
        "entry 8: this entry is out of place",
    ),
    "an early verdict": (lambda e: [{"kind": "verdict", "winner": "A", "reason": None}], "entry 7"),
    "a note on a turn to come": (
        lambda e: [{"kind": "noted", "turn": 3, "text": title(e)}],
        "out of place",
    ),
    "a blanking of nothing": (lambda e: [blanked(e, [])], "out of place"),
    "a blanking of the title": (lambda e: [blanked(e, [title(e)])], "did not publish"),
    "a second start": (lambda e: [e["entries"][0]["entry"]], "out of place"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_entries_that_no_server_would_add_are_named(export, forgery):
    added, complaint = FORGERIES[forgery]
    export["entries"] += [{"entry": entry} for entry in added(export)]
    with pytest.raises(MismatchError, match=complaint):
        checked(resealed(export))


def test_a_game_must_start_at_its_start_and_with_its_players(export):
    start = export["entries"][0]["entry"]
    for holder, key, value in (
        (start["position"], "turn", 2),
        (start["teams"]["A"]["players"][0], "seat", "A9"),
    ):
        was, holder[key] = holder[key], value
        with pytest.raises(MismatchError, match="not the start of a game"):
            checked(resealed(export))
        holder[key] = was


def test_a_text_is_missing_only_if_an_entry_says_why_and_is_then_listed(export):
    story = second_report(export)["report"]["narration"]
    with pytest.raises(MismatchError, match="no entry refers"):
        checked(export | {"texts": export["texts"] | {"sha256:0": "Smuggled."}})
    del export["texts"][story]
    with pytest.raises(MismatchError, match="is missing"):
        checked(export)
    export["entries"].append({"entry": {"kind": "erased", "texts": [story]}})
    assert checked(resealed(export)).erased == [story]
    export["entries"][-1] = {"entry": blanked(export, [story])}
    assert checked(resealed(export)).blanked == [story]


def test_a_record_cut_short_lacks_the_latest_seal(export):
    seal = checked(export).seals[2]
    del export["entries"][4:]
    mentioned = json.dumps(export["entries"])
    export["texts"] = {key: text for key, text in export["texts"].items() if key in mentioned}
    with pytest.raises(MismatchError, match="the head is not"):
        checked(export)
    with pytest.raises(MismatchError, match="no entry has the seal"):
        checked(resealed(export), seal)
