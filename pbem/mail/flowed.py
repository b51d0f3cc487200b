"""Joins the lines that a format=flowed sender wrapped (RFC 3676)."""


def unflow(text: str, delete_space: bool) -> str:
    """Returns the text with each wrapped paragraph on one line, at its depth of quotation."""
    paragraphs: list[tuple[int, list[str]]] = []
    continues = False
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        delimiter = content == "-- "
        if delimiter or not continues or paragraphs[-1][0] != depth:
            paragraphs.append((depth, []))
        continues = content.endswith(" ") and not delimiter
        paragraphs[-1][1].append(content[:-1] if continues and delete_space else content)
    return "\n".join(
        (">" * depth + " " if depth else "") + "".join(pieces) for depth, pieces in paragraphs
    )
