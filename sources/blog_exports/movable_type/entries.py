"""Cutting Movable Type's text format into entries and their sections.

Eight hyphens end an entry and five a section. Nothing escapes them, so what follows tells them from text.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import NamedTuple

_END_OF_SECTION, _END_OF_ENTRY = "-----", "--------"
FIELD = re.compile(r"([A-Z][A-Z0-9_ -]{0,60}):(.*)")
_MARK = re.compile(r"^(?:(STATUS): *+[A-Za-z]++ *+$|(DATE): *+\d++[/-]\d++[/-]\d)", re.MULTILINE)
_COMMENT_FIELDS = re.compile(r"^IP:.*+\nURL:.*+\nDATE:", re.MULTILINE)
TEXTS = ("BODY", "EXTENDED BODY")
RESPONSES = {
    # The last two are FC2's, for a comment that only the owner could read.
    "COMMENT": {"AUTHOR", "EMAIL", "IP", "URL", "DATE", "SECRET", "PASS"},
    "PING": {"TITLE", "URL", "IP", "BLOG NAME", "DATE"},
}
_SECTIONS = (*TEXTS, "EXCERPT", "KEYWORDS", "TAGS", *RESPONSES)


class _Chunk(NamedTuple):
    """What lies between two lines of hyphens."""

    hyphens: str  # those before it
    line: int
    text: str

    @property
    def name(self) -> str | None:
        """That of the section which it would begin."""
        found = FIELD.fullmatch(self.text.lstrip().partition("\n")[0].rstrip())
        return found[1] if found and not found[2] else None


_PAST_THE_END = _Chunk("", 0, "")


@dataclass
class Entry:
    line: int
    sections: list[tuple[str, list[str]]] = field(default_factory=list)  # the first has the fields
    fault: str | None = None

    def add_text(self, chunks: list[_Chunk]) -> None:
        self.sections[-1][1].extend(f"{chunk.hyphens}\n{chunk.text}" for chunk in chunks)

    def texts(self, *names: str) -> list[str]:
        return ["".join(pieces).strip("\n") for name, pieces in self.sections if name in names]


def begins_with_entry(head: str) -> bool:
    first, *others = _chunks(head.lstrip("-\n ").splitlines(keepends=True))
    return bool(_marks(first)) and any(chunk.name in _SECTIONS for chunk in others[:1])


def _chunks(lines: Iterable[str]) -> Iterator[_Chunk]:
    hyphens, start, held = _END_OF_ENTRY, 1, []
    for number, line in enumerate(lines, 1):
        if line.startswith(_END_OF_SECTION) and line.rstrip() in (_END_OF_SECTION, _END_OF_ENTRY):
            yield _Chunk(hyphens, start, "".join(held))
            hyphens, start, held = line.rstrip(), number + 1, []
        else:
            held.append(line)
    yield _Chunk(hyphens, start, "".join(held).rstrip("\x1a"))


def _marks(chunk: _Chunk) -> set[str]:
    """Which of STATUS and DATE it has, if it begins as an entry's fields do."""
    is_fields = FIELD.match(chunk.text.lstrip()) and chunk.name not in _SECTIONS
    return {status or date for status, date in _MARK.findall(chunk.text)} if is_fields else set()


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    entry: Entry | None = None
    held: list[_Chunk] = []  # blank ones, which are text only if more text follows them
    ends_sections = True  # whether this writer puts five hyphens before the eight
    for chunk, following in pairwise(chain(_chunks(lines), [_PAST_THE_END])):
        after_eight = chunk.hyphens == _END_OF_ENTRY
        is_last = following is _PAST_THE_END and after_eight and (bool(held) or not ends_sections)
        if not chunk.text.strip() and not is_last:
            held.append(chunk)
        elif entry is None or is_last or _begins_entry(chunk, following):
            if entry:
                ends_sections = bool(held)
                entry.add_text(held[:-1])
                yield entry
            entry = Entry(chunk.line, [("", [chunk.text])]) if chunk.text.strip() else None
            held = []
        else:
            entry.add_text(held)
            _extend(entry, chunk)
            held = []
    if entry:
        is_ended = any(chunk.hyphens == _END_OF_ENTRY for chunk in held[1:])
        yield entry if is_ended else replace(entry, fault="is cut short")


def _begins_entry(chunk: _Chunk, following: _Chunk) -> bool:
    before_body = following.name == "BODY"
    if chunk.hyphens == _END_OF_ENTRY:
        return before_body or len(_marks(chunk)) == 2
    return before_body and bool(_marks(chunk))


def _extend(entry: Entry, chunk: _Chunk) -> None:
    current = entry.sections[-1][0]
    name = chunk.name if chunk.hyphens == _END_OF_SECTION else None
    is_repeated = (
        name in _SECTIONS and name not in RESPONSES and any(name == each for each, _ in entry.sections)
    )
    # Custom fields are sections too, but in a text a line such as "UPDATE:" is the author's.
    is_custom = name and (name.startswith("CF50_") or current not in (*TEXTS, *RESPONSES))
    if is_repeated:
        entry.fault = f"has a second {name}, so part of the file is missing there"
    if len(_COMMENT_FIELDS.findall(chunk.text)) > (name == "COMMENT"):
        entry.fault = "has a comment's fields within a text, so part of the file is missing there"
    if name and (name in _SECTIONS or is_custom):
        entry.sections.append((name, [chunk.text.lstrip().partition("\n")[2]]))
    else:
        entry.add_text([chunk])
