"""Checking an export with no server: its chain, its texts, its dice and its rules."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from pbem.engine.texts import TextId, text_id, text_ids_in
from pbem.engine.values import Json
from pbem.engine.written import FileFaultError
from pbem.i18n import _
from pbem.record.chain import GENESIS, next_hash
from pbem.record.documents import DocumentError
from pbem.record.entries import ENTRY, Export, Opened, Reported, Started
from pbem.record.json_size import has_more_values_than
from pbem.record.replay import MismatchError, Replay

MAX_EXPORT_BYTES = 200_000_000
MAX_EXPORT_VALUES = 3_000_000


@dataclass(frozen=True)
class Verified:
    """Sums up an export that checks out."""

    slug: str
    # The seal that each turn's report printed.
    seals: dict[int, str]
    head: str
    # The texts that their authors had taken out.
    erased: list[str]
    # Those that the arbiter has replaced by a version with a passage blanked.
    blanked: list[str]
    # The turn and number of each die that release 0.1.0 let a correction throw for a new text.
    foreseeable: list[tuple[int, int]]


def read_export(raw: bytes) -> Export:
    """Parses an export without checking its content, or raises DocumentError."""
    if len(raw) > MAX_EXPORT_BYTES:
        raise DocumentError(
            _("the file is larger than %(size)s MB", size=MAX_EXPORT_BYTES // 10**6)
        )
    if has_more_values_than(MAX_EXPORT_VALUES, raw):
        raise DocumentError(_("the file is nested too deeply or holds too many values"))
    try:
        return Export.model_validate(json.loads(raw))
    except json.JSONDecodeError as error:
        raise DocumentError(_("line %(line)s: this is not JSON", line=error.lineno)) from error
    except (ValueError, RecursionError) as error:
        raise DocumentError(_("this is not what “pbem campaign export” writes")) from error


def verify(export: Export, known_seals: Iterable[str] = ()) -> Verified:
    """Checks an export's chain, texts, dice and rules, and that it holds the known seals.

    Raises MismatchError at the first thing that is wrong.
    """
    head, seals = GENESIS, {}
    game: Replay | None = None
    erased = set(text_ids_in([s.entry for s in export.entries if s.entry.get("kind") == "erased"]))
    blanked = set(blanked_texts(sealed.entry for sealed in export.entries))
    removed = erased | blanked
    for number, sealed in enumerate(export.entries, start=1):
        where = _("entry %(number)s", number=number)
        try:
            entry = ENTRY.validate_python(sealed.entry)
            if isinstance(entry, Opened | Reported):
                where += " " + _("(turn %(turn)s)", turn=entry.turn)
            _check_texts(sealed.entry, export, removed)
            if game is None and isinstance(entry, Started):
                game = Replay(entry)
            elif game is None:
                raise MismatchError(_("this entry is out of place"))
            else:
                game.follow(entry)
            head = next_hash(head, sealed.entry)
            if head != sealed.hash:
                raise MismatchError(_("its hash does not follow from its content and the past"))
        except (MismatchError, FileFaultError) as error:
            raise MismatchError(f"{where}: {error}") from error
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            message = _("%(field)s is not as the server writes it", field=field)
            raise MismatchError(f"{where}: {message}") from error
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
            # Rules trust their own positions and reports, and these come from anyone.
            message = _("the rules cannot play it (%(error)s)", error=repr(error)[:200])
            raise MismatchError(f"{where}: {message}") from error
        if isinstance(entry, Reported):
            seals[entry.turn] = head
    if game is None or head != export.head:
        raise MismatchError(_("the head is not the hash of the last entry"))
    used = {text for sealed in export.entries for text in text_ids_in(sealed.entry)}
    for stray in sorted(export.texts.keys() - used):
        raise MismatchError(_("no entry refers to the text %(text)s", text=stray))
    for seal in {seal.strip().lower() for seal in known_seals} - {e.hash for e in export.entries}:
        raise MismatchError(_("no entry has the seal %(seal)s", seal=seal))
    present = export.texts.keys()
    absent = sorted(erased - present), sorted(blanked - present)
    return Verified(game.slug, seals, head, *absent, game.foreseeable)


def blanked_texts(entries: Iterable[Json]) -> Iterator[TextId]:
    """Yields the texts that a record's entries say were blanked, which no export holds."""
    return text_ids_in([e.get("removed") for e in entries if e.get("kind") == "blanked"])


def _check_texts(entry: Any, export: Export, removed: set[str]) -> None:
    for identifier in text_ids_in(entry):
        if identifier not in export.texts:
            if identifier not in removed:
                raise MismatchError(_("the text %(text)s is missing", text=identifier))
        elif text_id(export.texts[identifier]) != identifier:
            start = json.dumps(export.texts[identifier][:60], ensure_ascii=False)
            raise MismatchError(_("the text that starts %(start)s was changed", start=start))
