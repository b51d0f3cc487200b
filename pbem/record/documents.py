"""Reading a hand-written YAML or JSON file, so that every fault names its line."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pbem.engine.texts import piles_accents
from pbem.engine.values import ALL_PLAYERS, Json
from pbem.engine.written import FileFaultError, Place, plain_spelling
from pbem.i18n import _

MAX_DEPTH = 20
_LONGEST_PATH = 200

_Path = tuple[str | int, ...]


class Bounds(NamedTuple):
    """Says how much a kind of file can hold. An alias counts as all that it stands for."""

    size: int
    values: int


CAMPAIGN_FILE = Bounds(size=2_000_000, values=20_000)
SCRIPT = Bounds(size=5_000_000, values=150_000)


class DocumentError(Exception):
    """Reports a fault in a file. The message names the place and the cause."""


class Document:
    """Parses YAML or JSON within limits, and remembers the line of each value."""

    def __init__(self, raw: bytes, bounds: Bounds = CAMPAIGN_FILE) -> None:
        if len(raw) > bounds.size:
            megabytes = bounds.size // 1_000_000
            raise DocumentError(_("the file is larger than %(size)s MB", size=megabytes))
        self._lines: dict[_Path, int] = {}
        with self.faults_located():
            root = _compose(raw, bounds)
            content = self._plain(root, (), ()) if root else None
        if not isinstance(content, dict):
            raise DocumentError(_("the file must be made of “key: value” lines"))
        self.content: Json = content

    def get(self, key: str) -> Any:
        """Returns the value of a top-level key however it is spelled, or None."""
        return next(
            (value for name, value in self.content.items() if plain_spelling(name) == key), None
        )

    @contextmanager
    def faults_located(self) -> Iterator[None]:
        """Turns the block's validation errors into a DocumentError that names their lines."""
        try:
            yield
        except FileFaultError as fault:
            raise DocumentError(self._located(fault.place, str(fault))) from fault
        except ValidationError as error:
            # A misspelt key explains the missing one, so it goes first.
            faults = sorted(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
            lines = [self._located(fault["loc"], describe_fault(fault)) for fault in faults[:10]]
            raise DocumentError("\n".join(lines)) from error

    def _located(self, place: Place, message: str) -> str:
        place = [step for step in place if step != "[key]"]
        if place[:2] == ["teams", ALL_PLAYERS] and ("teams",) not in self._lines:
            place = place[2:]
        path = " > ".join(str(step + 1 if isinstance(step, int) else step) for step in place)
        path = path if len(path) <= _LONGEST_PATH else path[:_LONGEST_PATH] + "…"
        key = tuple(map(plain_spelling, place))
        while key and key not in self._lines:
            key = key[:-1]
        line = _("line %(line)s", line=self._lines[key]) if key else ""
        return ": ".join(filter(None, [line, path, message]))

    def _plain(self, node: yaml.Node, place: _Path, spelled: _Path) -> Any:
        """Scalars stay text, so that a player called No or a secret of digits survives."""
        self._lines.setdefault(spelled, node.start_mark.line + 1)
        if len(place) > MAX_DEPTH:
            raise _too_much()
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else _text(node)
        if isinstance(node, yaml.SequenceNode):
            items = enumerate(node.value)
            return [self._plain(item, (*place, n), (*spelled, n)) for n, item in items]
        mapping = {}
        for key, value in node.value:
            name = _text(key) if isinstance(key, yaml.ScalarNode) else "?"
            below = (*spelled, plain_spelling(name))
            self._lines[below] = key.start_mark.line + 1
            if name in mapping:
                raise FileFaultError((*place, name), _("a key is given twice"))
            mapping[name] = self._plain(value, (*place, name), below)
        return mapping


class _BoundedLoader(yaml.SafeLoader):
    """Counts values and characters as it reads, and stops at the first that is one too many."""

    def __init__(self, source: bytes, bounds: Bounds) -> None:
        super().__init__(source)
        self._bounds, self._characters, self._values, self._depth = bounds, 0, 0, 0
        # The characters and values of each node that an alias can name, once it is whole.
        self._sizes: dict[str | None, tuple[int, int]] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> yaml.Node:
        event = self.peek_event()  # type: ignore[no-untyped-call]
        before = self._characters, self._values
        if not isinstance(event, yaml.AliasEvent):
            self._count(len(getattr(event, "value", "")), 1)
        elif event.anchor in self.anchors:
            # One that is not yet whole holds itself, and has no end.
            self._count(*self._sizes.get(event.anchor, (0, self._bounds.values)))
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        if event.anchor:
            self._sizes[event.anchor] = self._characters - before[0], self._values - before[1]
        return node

    def _count(self, characters: int, values: int) -> None:
        self._characters += characters
        self._values += values
        if self._characters > self._bounds.size:
            raise DocumentError(_("the file repeats its texts too many times"))
        if self._values > self._bounds.values or self._depth > MAX_DEPTH:
            raise _too_much()


def _too_much() -> DocumentError:
    return DocumentError(_("the file is nested too deeply or holds too many values"))


def _compose(raw: bytes, bounds: Bounds) -> yaml.Node | None:
    # JSON may be indented with tabs, which YAML forbids. It has none inside its strings.
    if raw.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
        raw = raw.replace(b"\t", b" ")
    try:
        return _BoundedLoader(raw, bounds).get_single_node()
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        message = _(
            "line %(line)s: this is not valid YAML (%(problem)s). Use plain spaces, not tabs or "
            "no-break spaces; start a title or comment with #; and put text that holds a colon "
            "in quotes.",
            line=mark.line + 1 if mark else 1,
            problem=error.problem,
        )
        raise DocumentError(message) from error
    except yaml.YAMLError as error:
        raise DocumentError(_("this is not plain UTF-8 text; save it as UTF-8")) from error


def _text(node: yaml.ScalarNode) -> str:
    text: str = node.value
    if piles_accents(text):
        line = node.start_mark.line + 1
        raise DocumentError(_("line %(line)s: too many accents on one letter", line=line))
    # JSON writes an emoji as two escapes, which the YAML reader leaves apart.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def written_document(content: Json) -> str:
    """Returns content as YAML that a `Document` reads back."""
    return yaml.safe_dump(content, allow_unicode=True, sort_keys=False, width=100)


def describe_fault(fault: ErrorDetails) -> str:
    """Returns one of pydantic's faults as a phrase in the reader's language."""
    limits = fault.get("ctx", {})
    match fault["type"]:
        case "missing" | "string_too_short" | "too_short":
            return _("this is missing")
        case "extra_forbidden" if fault["input"] is None:
            return _("unknown key; inside { }, put text that holds a comma in quotes")
        case "extra_forbidden":
            return _("unknown key")
        case "literal_error":
            choices = limits["expected"].replace("'", "").replace(" or ", ", ")
            return _("must be one of: %(choices)s", choices=choices)
        case "int_parsing" | "int_type" | "int_parsing_size":
            return _("must be a whole number")
        case "greater_than_equal":
            return _("must be at least %(limit)s", limit=limits["ge"])
        case "less_than_equal":
            return _("must be at most %(limit)s", limit=limits["le"])
        case "string_too_long" | "too_long":
            return _("is too long: the limit is %(limit)s", limit=limits["max_length"])
        case "string_type":
            return _("must be text; put it in quotes if it holds a colon or brackets")
        case "bool_parsing" | "bool_type":
            return _("must be one of: %(choices)s", choices="true, false")
        case "list_type":
            return _("must be a list")
        case "dict_type" | "model_type":
            return _("must be made of “key: value” pairs")
        case "value_error":
            return str(limits["error"])
    return fault["msg"]
