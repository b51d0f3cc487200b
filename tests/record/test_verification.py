import copy
import json
import re

import pytest

from pbem.record.chain import GENESIS, next_hash
from pbem.record.documents import DocumentError
from pbem.record.replay import MismatchError
from pbem.record.verification import read_export, verify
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


def resealed(export):
    head = GENESIS
    for sealed in export["entries"]:
        head = sealed["hash"] = next_hash(head, sealed["entry"])
    return export | {"head": head}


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
