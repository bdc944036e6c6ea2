"""What an edited row of a seeds CSV changes, given all that was decided before and after its export."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..privacy.redaction import redact
from .decisions import Marks, marks_after, marks_in, standing_lines

_NARROW_ENCODINGS = ("cp1252", "latin-1", "mac_roman", "cp850", "cp1250", "cp1251", "ascii")


@dataclass(frozen=True, slots=True, kw_only=True)
class SheetRow:
    line: int
    url: str
    marks: Marks
    revision: int  # the last line of the log about its seed when it was exported


@dataclass(frozen=True, slots=True)
class Edits:
    cells: Marks  # those that were edited, and differ from what stands
    newer: dict[str, Mapping[str, Any]]  # for each such cell, a later log line that it would overrule
    is_outdated: bool  # a cell that was not edited no longer says what stands


def edits(row: SheetRow, history: Sequence[Mapping[str, Any]]) -> Edits:
    """`history` is the log's lines about the row's seed, in order."""
    # If the row's revision is not one of this seed's lines, assume that its editor saw none of them.
    seen = [line for line in history if line["line"] <= row.revision]
    seen = seen if seen and seen[-1]["line"] == row.revision else []
    exported, standing = marks_after(seen), marks_after(history)
    newer = {name: line for line in history[len(seen) :] for name in marks_in(line)}
    differing = {name: cell for name, cell in row.marks.items() if not _is_as_saved(standing[name], cell)}
    edited = {name: cell for name, cell in differing.items() if not _is_as_saved(exported[name], cell)}
    # If seeds have merged since the export, the row never showed what was said of the others.
    alone = marks_after([line for line in seen if line.get("page_key") == seen[-1].get("page_key")])
    unseen = {name for name, cell in edited.items() if _is_as_saved(alone[name], cell)}
    if edited.get("decision") == "reject":  # no rejected seed is exported, so somebody wrote this
        unseen.discard("decision")
    newer = {name: line for line in standing_lines(seen) for name in unseen & marks_in(line).keys()} | newer
    return Edits(edited, {name: newer[name] for name in edited if name in newer}, edited != differing)


def _is_as_saved(ours: str | list[str], cell: str | list[str]) -> bool:
    """Whether a cell differs only by what an export or a spreadsheet does to text that nobody touched."""
    if ours == cell:
        return True
    ours = redact(ours)
    ours, cell = (" | ".join(text) if isinstance(text, list) else text for text in (ours, cell))
    if ours.isdecimal() and cell.isdecimal():
        return ours.lstrip("0") == cell
    forms = [ours, ours.removeprefix("'")]
    if not ours.isascii():
        saved = (ours.encode(encoding, errors="replace") for encoding in ("utf-8", *_NARROW_ENCODINGS))
        forms += [data.decode("cp1252", errors="replace") for data in saved]
    return _levelled(cell) in map(_levelled, forms)


def _levelled(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
