"""`pbem orders`: how a message would be read, with no campaign and nothing stored."""

import json
import textwrap
from pathlib import Path
from typing import Any

import click

from pbem.cli.files import Unusable
from pbem.engine.orders import Order
from pbem.mail.mime import check_size
from pbem.mail.quoting import own_words
from pbem.mail.reading import MAX_MESSAGE_BYTES, Unreadable, read_message
from pbem.mail.scrubbing import scrub
from pbem.orders.markup import MARKUPS
from pbem.orders.parser import QUOTATION, Reading, parse
from pbem.rulesets import DEFAULT, installed_rulesets


@click.group()
def orders() -> None:
    """Work with the order language."""


@orders.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--markup", type=click.Choice(list(MARKUPS)), help="Read FILE as a forum post.")
@click.option(
    "--ruleset", type=click.Choice([game.name for game in installed_rulesets()]), default=DEFAULT
)
def check(file: Path, as_json: bool, markup: str | None, ruleset: str) -> None:
    """Show how FILE would be read: a whole mail (.eml), or the text of one in UTF-8."""
    kind, body = _read(file)
    if markup:
        body = MARKUPS[markup](body)
    text = scrub(own_words(body)) if kind == "message" else ""
    reading = parse(text, ruleset=ruleset)
    if as_json:
        click.echo(json.dumps(_as_json(kind, text, reading), indent=2))
    elif kind == "message":
        click.echo(_as_text(reading))
    else:
        click.echo(f"Automatic mail ({kind}): it holds no orders and gets no answer.")


def _read(file: Path) -> tuple[str, str]:
    try:
        with file.open("rb") as source:
            raw = source.read(MAX_MESSAGE_BYTES + 1)
        if file.suffix.lower() == ".eml":
            message = read_message(raw)
            return message.kind, message.body
        check_size(raw)
        if (nul := raw.find(b"\0")) >= 0:  # UTF-16 and binary files can pass for UTF-8
            raise UnicodeDecodeError("utf-8", raw, nul, nul + 1, "NUL")
        return "message", raw.decode("utf-8-sig")
    except OSError as error:
        raise Unusable(f"{file}: {error.strerror}") from error
    except Unreadable as error:
        raise Unusable(f"{file}: {error}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unusable(f"{file}, line {line}: not UTF-8 text. Save it as UTF-8.") from error


def _as_json(kind: str, text: str, reading: Reading) -> dict[str, Any]:
    return {
        "kind": kind,
        # The emptied line keeps the numbers of those below it.
        "text": text.replace(f"\n{QUOTATION}\n", "\n\n"),
        "orders": [_order_as_json(order) for order in reading.orders],
        "problems": [
            {"line": p.line, "message": p.message, "text": p.text} for p in reading.problems
        ],
        "loose": reading.loose,
    }


def _order_as_json(order: Order) -> dict[str, Any]:
    named = {"name": order.name} if order.name else {}
    fields = {"kind": order.kind, "target": order.target, "text": order.text, "line": order.line}
    return {**fields, **named, **order.details}


def _as_text(reading: Reading) -> str:
    entries = [(order.line, _summary(order), order.text) for order in reading.orders]
    entries += [(found.line, f"problem: {found.message}", found.text) for found in reading.problems]
    blocks = [_block(f"Line {line}: {title}", text) for line, title, text in sorted(entries)]
    if not reading.orders:
        blocks.append("No orders.")
    if reading.loose:
        blocks.append(_block("Text that joined no order:", reading.loose))
    return "\n\n".join(blocks)


def _summary(order: Order) -> str:
    target = "" if order.target is None else f"#{order.target}"
    details = (f"{name}={value}" for name, value in order.details.items())
    return " ".join(filter(None, [order.kind, target, order.name, *details]))


def _block(title: str, text: str) -> str:
    return f"{title}\n{textwrap.indent(text, '    ')}".rstrip()
