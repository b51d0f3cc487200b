"""Loading one ruleset, and checking it before any campaign depends on it."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import EntryPoint
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from pbem.engine.keywords import Keyword
from pbem.engine.protocol import Amendment, Manner, Ruleset
from pbem.engine.simple import SimpleRuleset
from pbem.engine.texts import fold
from pbem.engine.written import plain_spelling
from pbem.i18n import add_translations

# The defaults of these read the view and the report of a SimpleRuleset, so other games need theirs.
_NEEDED_TEMPLATES = {
    "reports/{}/turn.j2": ("situation", "options", "public_call", "standing_orders", "orders_of"),
    "reports/{}/report.j2": ("name", "whole"),
    "reports/{}/review.j2": ("arguments", "rulings"),
    "web/{}/builder.html": (),
    "web/{}/orders.html": (),
    "web/{}/rate.html": (),
    "web/{}/narrate.html": (),
}
_MEMBERS = {"name": str, "title": str, "manner": Manner}
_LISTS = {
    "players_keywords": Keyword,
    "arbiters_keywords": Keyword,
    "amendments": Amendment,
    "scenarios": str,
}


class UnfitError(Exception):
    """Lists what is wrong with a ruleset that could be imported."""


def load(point: EntryPoint) -> Ruleset[Any]:
    """Returns the ruleset that an entry point names, or raises UnfitError or what importing did."""
    named = point.load()
    if not isinstance(named, type):
        raise UnfitError(f"{point.value} is not a class")
    if not issubclass(named, Ruleset):
        # A class that only has the members, and extends nothing, gets the defaults too.
        named = type(named.__name__, (named, Ruleset), {"__module__": named.__module__})
    if missing := sorted(named.__abstractmethods__):
        raise UnfitError(f"it lacks {', '.join(missing)}")
    ruleset: Ruleset[Any] = named()
    faults = list(_member_faults(ruleset, point.name)) or [
        *_keyword_faults(ruleset),
        *_template_faults(ruleset),
        *(
            f"the scenario {name} has no file"
            for name in ruleset.scenarios
            if ruleset.folder.scenario(name, "en") is None
        ),
    ]
    if faults:
        raise UnfitError("; ".join(faults))
    add_translations(ruleset.folder.locale)
    return ruleset


def _member_faults(ruleset: Ruleset[Any], installed_as: str) -> Iterator[str]:
    for member, kind in _MEMBERS.items():
        if not isinstance(getattr(ruleset, member, None), kind):
            yield f"{member} must be a {kind.__name__}"
    for member, kind in _LISTS.items():
        listed = getattr(ruleset, member, None)
        if not isinstance(listed, list | tuple) or not all(isinstance(x, kind) for x in listed):
            yield f"{member} must be a tuple of {kind.__name__}"
    if plain_spelling(getattr(ruleset, "name", installed_as)) != plain_spelling(installed_as):
        yield f"its name is {ruleset.name}, but its entry point's is {installed_as}"


def _keyword_faults(ruleset: Ruleset[Any]) -> Iterator[str]:
    if not ruleset.players_keywords:
        yield "players_keywords is empty"
    for keywords in (ruleset.players_keywords, ruleset.arbiters_keywords):
        spelt = Counter(word for k in keywords for word in set(map(fold, k.spellings)))
        yield from (f"two keywords are spelt {w.upper()}" for w, n in spelt.items() if n > 1)
        for each in keywords:
            if not all(map(str.strip, each.spellings)):
                yield f"the keyword {each.kind} has an empty spelling"
            patterns = (each.operands, each.lookalikes, each.conjugations, each.fragments)
            try:
                for pattern in (*patterns, each.short, *each.spellings, *each.phrases):
                    re.compile(pattern, re.I)
            except re.error as error:
                yield f"the keyword {each.kind} has a bad pattern: {error}"


def _template_faults(ruleset: Ruleset[Any]) -> Iterator[str]:
    jinja = Environment(extensions=["jinja2.ext.i18n", "jinja2.ext.do"])
    folder, macros = ruleset.folder.templates, {}
    for path in sorted([*folder.rglob("*.j2"), *folder.rglob("*.html")]):
        name = path.relative_to(folder).as_posix()
        try:
            parsed = jinja.parse(path.read_text(encoding="utf-8"))
        except TemplateSyntaxError as error:
            yield f"the template {name}, line {error.lineno}: {error.message}"
            return
        macros[name] = _names_defined(parsed)
    if isinstance(ruleset, SimpleRuleset):
        return
    for pattern, needed in _NEEDED_TEMPLATES.items():
        name = pattern.format(ruleset.name)
        if name not in macros:
            yield f"the template {name} is missing"
        elif missing := [macro for macro in needed if macro not in macros[name]]:
            yield f"the template {name} lacks {', '.join(missing)}"


def _names_defined(template: nodes.Template) -> set[str]:
    """Returns the names that a template exports: its macros, and what it sets."""
    assigned = [node.target for node in template.body if isinstance(node, nodes.Assign)]
    named = [*template.find_all(nodes.Macro), *assigned]
    return {node.name for node in named if isinstance(node, nodes.Macro | nodes.Name)}
