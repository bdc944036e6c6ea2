"""What a curator says of a seed, as lines of decisions.jsonl, and how an action is undone. No I/O."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from .errors import UsageError
from .wording import counted, printable

Marks = dict[str, Any]  # some of the fields of UNSET; one that is absent is left as it was

CHOICES = ("accept", "reject", "reset")
SCOPES = ("page", "prefix", "host", "domain")
UNSET: Marks = {"decision": "reset", "note": "", "tags": [], "scope": "", "added": False}

_SURROGATES = re.compile("[\ud800-\udfff]")  # what a terminal in another encoding makes of an accent
_DONE = {"accept": "accepted", "reject": "rejected", "reset": "cleared the decision on"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    action: str  # its id
    curator: str
    decided_at: datetime
    summary: str
    undone: bool


def wanted_marks(
    decision: str | None, note: str | None, tags: Iterable[str] | None, scope: str | None
) -> Marks:
    if decision is not None and decision not in CHOICES:
        raise UsageError(f"“{decision}” is not a decision. Use accept, reject or reset.")
    if scope and scope not in SCOPES:
        raise UsageError(f"“{scope}” is not a crawl scope. Use page, prefix, host or domain.")
    tags = None if tags is None else tidy_tags(tags)
    return marks_in({"decision": decision, "note": note and tidy_text(note), "tags": tags, "scope": scope})


def tidy_text(text: str) -> str:
    lines = _SURROGATES.sub("\ufffd", text).replace("\r\n", "\n").replace("\r", "\n")
    return printable(lines).strip()


def tidy_tags(tags: Iterable[str]) -> list[str]:
    """A comma, a semicolon or a bar parts two tags, so that they survive a spreadsheet's cell."""
    parts = re.split(r"[,;|\n]", tags if isinstance(tags, str) else "|".join(tags))
    return list(dict.fromkeys(filter(None, (" ".join(tidy_text(part).split()) for part in parts))))


def marks_in(row: Mapping[str, Any]) -> Marks:
    return {name: row[name] for name in UNSET if row.get(name) is not None}


def differences(wanted: Marks, standing: Mapping[str, Any]) -> Marks:
    now = UNSET | marks_in(standing)
    return {name: value for name, value in wanted.items() if value != now[name]}


def log_lines(
    changes: Mapping[str, Marks], curator: str, now: datetime, action: str, undoes: str | None = None
) -> list[dict[str, Any]]:
    """A line for each address. They share an `action`, by which they are undone together."""
    signature = {"curator": curator, "decided_at": now, "action": action}
    signature |= {"undoes": undoes} if undoes else {}
    return [{"url": url, **marks, **signature} for url, marks in changes.items()]


def compensation(action: str, history: Sequence[Mapping[str, Any]]) -> dict[str, Marks]:
    """What puts each seed back as it was before `action`, except for what has been set again since.

    `history` is the lines about its seeds, in order, less undoings and what they undid.
    """
    before: dict[str, Marks] = {}
    urls: dict[str, str] = {}
    restored: dict[str, Marks] = {}
    for line in history:
        seed, marks = line["seed"], marks_in(line)
        if line["action"] == action:
            urls[seed] = line["url"]
            restored.setdefault(seed, {}).update({name: before.get(seed, UNSET)[name] for name in marks})
        else:
            before[seed] = before.get(seed, UNSET) | marks
            for name in marks:
                restored.get(seed, {}).pop(name, None)
    return {urls[seed]: marks for seed, marks in restored.items()}


def in_words(changes: Sequence[Marks]) -> str:
    """Such as `accepted 12 seeds, changed the note of 1 seed`."""
    doings: dict[str, int] = {}
    for marks in changes:
        done = [_DONE[marks["decision"]]] if "decision" in marks else []
        done += [f"changed the {name} of" for name in ("note", "tags", "scope") if name in marks]
        for doing in ["added"] if marks.get("added") else done:
            doings[doing] = doings.get(doing, 0) + 1
    return ", ".join(f"{doing} {counted(count, 'seed')}" for doing, count in doings.items())
