"""Joining the pieces of a text, in which marks stand for its breaks, code and notes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

from ....core.text import one_line

# The marks start with NUL, which the parser never leaves in a page.
PARAGRAPH, LINE, BR, CELL, CODE = "\0p", "\0l", "\0b", "\0c", "\0#"
NOTE_START, NOTE_END = "\0(", "\0)"
_SPACE = "\0s"
_GAP = re.compile(r"(\0[plbc](?:\s*\0[plbc])*)")
_MARK = re.compile(r"\0.")
_INDENT = re.compile(r"(\0[plb])([ \t\xa0]++)(?=[^\s\0])")
_TYPED_INDENT = re.compile(r"(\0[lb])[ \t\n]*+(\xa0[ \xa0]++)(?=[^\s\0])")
_NOTE_OR_END_OF_BLOCK = re.compile(r"(\0[()plc#])")
# The joiners and the marks of direction change what is shown, so they stay.
_INVISIBLE = "\xad\u200b\u2060\ufeff"
_WIDE = "\u3001-\u30ff\u3400-\u9fff\uff01-\uff60"
_WRAPPED = re.compile(f"\n(?<=[{_WIDE}]\n)[ \t]*+(?=[{_WIDE}])")


def readable(text: str) -> str:
    """Remove soft hyphens and zero-width spaces, and the line ends of Chinese or Japanese source."""
    return text if text.isascii() else _WRAPPED.sub("", visible(text))


def visible(text: str) -> str:
    for character in _INVISIBLE:
        if character in text:
            text = text.replace(character, "")
    return text


def plain_text(marked: str, code: Sequence[str]) -> str:
    """`code` has a block for each of its marks, kept apart while white space is collapsed."""
    if NOTE_START in marked:
        marked = _with_notes_after_their_blocks(marked)
    if "\xa0" in marked:
        marked = _TYPED_INDENT.sub(_kept_indent, marked)
    pieces = _GAP.split(readable(marked))
    pieces[::2] = map(one_line, pieces[::2])
    pieces[1::2] = map(_gap, pieces[1::2])
    prose = "".join(pieces).strip().replace(_SPACE, " ").split(CODE)
    return "".join(chain.from_iterable(zip(prose, [*code, ""], strict=True))).strip("\n")


def without_marks(marked: str) -> str:
    return one_line(_MARK.sub(" ", marked))


def with_lines_kept(marked: str) -> str:
    """The text as `white-space: pre` shows it."""
    return _INDENT.sub(_kept_indent, marked.replace("\n", BR))


def _kept_indent(found: re.Match[str]) -> str:
    return found[1] + _SPACE * len(found[2].expandtabs(4))


def _with_notes_after_their_blocks(marked: str) -> str:
    """A note holds no code, so the blocks of code keep their order."""
    text: list[str] = []
    notes: list[str] = []
    depth = 0
    for piece in _NOTE_OR_END_OF_BLOCK.split(marked + PARAGRAPH):
        if piece in (NOTE_START, NOTE_END):
            depth += 1 if piece == NOTE_START else -1
            notes.append(PARAGRAPH)
        elif depth:
            notes.append(piece)
        elif piece in (PARAGRAPH, LINE, CELL):
            text += [*notes, piece]
            notes = []
        else:
            text.append(piece)
    return "".join(text)


@lru_cache(maxsize=1024)
def _gap(marks: str) -> str:
    """The widest of the consecutive breaks between two texts."""
    if PARAGRAPH in marks or marks.count(BR) > 1:
        return "\n\n"
    return "\n" if LINE in marks or BR in marks else "\t"
