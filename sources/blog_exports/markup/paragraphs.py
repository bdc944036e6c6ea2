"""Paragraphs from blank lines, as blog platforms make them when they show a post or comment."""

# ruff: noqa: SIM905

import re

from .tags import tags

_KEEP_THEIR_LINES = frozenset("pre script style textarea svg math select object video audio iframe".split())
_HOLD_ONLY_PHRASES = frozenset("p h1 h2 h3 h4 h5 h6 dt summary legend".split())
_BLOCKS = _HOLD_ONLY_PHRASES | frozenset(
    "address article aside blockquote caption center col colgroup dd details div dl fieldset figcaption "
    "figure footer form header hgroup hr li main menu nav ol pre section style table tbody td tfoot th "
    "thead tr ul".split()
)
_HAVE_NO_END = frozenset(["hr", "col", "pre", "style"])  # the last two come whole
_KEPT_LINE_FEED = "\0"
_BLANK_LINES = re.compile(r"\n(?>(?:[ \t]*+\n)+)")
_LINE_END = re.compile(r"(?:<br ?/?>[ \t]*+)?\n", re.IGNORECASE)


def with_paragraphs(markup: str) -> str:
    """Blank lines part paragraphs, and other line ends are breaks. Blocks such as lists stay as they are."""
    markup = markup.replace("\r\n", "\n").replace("\r", "\n").replace(_KEPT_LINE_FEED, "")
    html: list[str] = []
    run: list[str] = []
    inside, position = ["body"], 0
    for name, start, end, is_end_tag in tags(markup, _KEEP_THEIR_LINES):
        run.append(markup[position:start])
        position = end
        if name not in _BLOCKS:
            run.append(markup[start:end].replace("\n", _KEPT_LINE_FEED))
            continue
        html += [_laid_out("".join(run), inside[-1]), markup[start:end]]
        run.clear()
        if inside[-1] == "p" or (is_end_tag and len(inside) > 1 and name == inside[-1]):
            inside.pop()
        if not is_end_tag and name not in _HAVE_NO_END:
            inside.append(name)
    html.append(_laid_out("".join([*run, markup[position:]]), inside[-1]))
    return "".join(html).strip()


def _laid_out(run: str, container: str) -> str:
    pieces = [piece for each in _BLANK_LINES.split(run) if (piece := each.strip(" \t\n"))]
    if not pieces:
        return run[:1]
    pieces = [_LINE_END.sub("<br>\n", piece) if "\n" in piece else piece for piece in pieces]
    if container in _HOLD_ONLY_PHRASES:
        html = ("</p>\n<p>" if container == "p" else "<br>\n").join(pieces)
    elif len(pieces) > 1 or container in ("body", "blockquote"):
        html = "".join(f"<p>{piece}</p>\n" for piece in pieces)
    else:
        html = pieces[0]
    return html.replace(_KEPT_LINE_FEED, "\n")
