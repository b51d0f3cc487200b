"""People's prose made short: its first whole sentences, with no markup."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Indentation and HTML mean nothing in what people send us.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("strikethrough").disable("code")
_NOT_STORY = re.compile(
    r"\[(img|youtube|spoiler)\b[^\]\n]{0,200}+\][^\[]*+(?:\[(?!/\1\])[^\[]*+){0,100}+\[/\1\]", re.I
)
# A summary is made from a text's opening: so many characters, or fewer if they are mostly marks.
_OPENING_LENGTH = 4_000
_OPENING = re.compile(r"(?:(?:[^\W_]| )*+(?s:.)?){0,300}+")
_BOLD_TAG = re.compile(r"(?m)^ *\[b\]([^\[\n]{1,200})\[/b\] *$", re.I)
_BLOCK_TAG = re.compile(
    r"\[/?(?:quote|list|li|hr|\*)(?:[ =][^\]\n]{0,200})?\]|</?(?:p|br) ?/?>", re.I
)
_STYLE_TAG = re.compile(
    r"\[/?(?:[biu]|s|su[bp]|color|size|font|center|left|right|url|code|nobbc)(?:=[^\]\n]{0,500})?\]"
    r"|</?(?:[biu]|em|strong)>",
    re.I,
)
_ADDRESS = re.compile(r" ?\(?https?://\S*[^\s.,;:!?]")
_UNPAIRED_MARK = re.compile(r"\*{2,}|_{2,}|~~|`")
_CLOSERS = "\"'”’»)]"
_STOP = re.compile(rf"(?<!\w)(\w*+)([.!?…]+)[{re.escape(_CLOSERS)}]*\.?(?= +[\W_]*(\w))")
# Those that a name or a number follows. After any other, a capital does start a sentence.
_ABBREVIATION = re.compile(
    "sra?|srta|sres|dra?|dña|dª|vds?|uds?|st[ao]?|fr|mons|gral|cnel|tte|cap|sgto|cmte|excm[oa]"
    "|ilm[oa]|prof|avda|núm|pág|aprox|ej|ee|uu|ss|mm|mrs?|ms|messrs|capt|col|gen|lt|sgt|maj|cpl"
    "|adm|rev|mt|vs|approx",
    re.I,
)
_PAIRS = (("¿", "?"), ("¡", "!"), ("«", "»"), ("“", "”"), ("(", ")"))


# Each reader of a report gets the same ones.
@lru_cache(maxsize=64)
def sentences(text: str, length: int) -> str:
    """Returns a text's first sentence, and as many more as fit in that length, on one line."""
    kept = ""
    for sentence in (each for block in _blocks(text) for each in _sentences_of(block)):
        if kept and len(kept) + 1 + len(sentence) > length:
            break
        kept = f"{kept} {sentence}".strip()
    return kept


def _blocks(text: str) -> list[str]:
    """Returns the words of each paragraph or item of a list, and of titles if that is all."""
    text = _BOLD_TAG.sub(r"**\1**", _NOT_STORY.sub("", text))
    text = _STYLE_TAG.sub("", _BLOCK_TAG.sub("\n\n", text))
    text = _OPENING.findall(text[:_OPENING_LENGTH])[0]
    # A title in bold may have its paragraph right below it.
    tokens = _MARKDOWN.parse(re.sub(r"(?m)^(\*\*[^*\n]{1,200}\*\*) *$", "\\1\n", text))
    titles: list[str] = []
    blocks: list[str] = []
    for opening, token in pairwise(tokens):
        words = _words(token)
        if not any(character.isalnum() for character in words):
            continue
        is_bold = token.content.startswith("**") and token.content.endswith("**")
        if opening.type == "heading_open" or (is_bold and not _is_finished(words)):
            titles.append(words)
        elif blocks and blocks[-1][-1] in ":,;":
            blocks[-1] += f" {words}"
        else:
            blocks.append(words)
    return blocks or titles


def _words(token: Token) -> str:
    pieces = (
        " " if child.type.endswith("break") else child.content
        for child in token.children or ()
        if child.type != "image"
    )
    words = token.content if token.type == "fence" else "".join(pieces)
    return " ".join(_UNPAIRED_MARK.sub("", _ADDRESS.sub("", words)).split())


def _sentences_of(block: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(block):
        word, marks, following = stop.groups()
        is_initial = len(word) == 1 and word.isalpha()
        is_shortened = marks == "." and (is_initial or _ABBREVIATION.fullmatch(word))
        sentence = block[start : stop.end()].strip()
        if not (is_shortened or following.islower() or _is_open(sentence, block[stop.end() :])):
            yield sentence
            start = stop.end()
    last = block[start:].strip()
    yield last if _is_finished(last) else last.rstrip(":,;–—- ") + "."


def _is_open(sentence: str, rest: str) -> bool:
    """Says whether the sentence has opened a question, quotation or bracket that closes later."""
    return (sentence.count('"') % 2 == 1 and '"' in rest) or any(
        sentence.count(opener) > sentence.count(closer) and closer in rest
        for opener, closer in _PAIRS
    )


def _is_finished(words: str) -> bool:
    return words.rstrip(_CLOSERS).endswith((".", "!", "?", "…"))
