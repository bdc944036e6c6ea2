"""Cached results of look-ups in outside services, kept as small readable files."""

from datetime import UTC, datetime, timedelta
from typing import Any

import orjson

from ..core.files import write_whole
from ..core.folder import Folder

Lookups = dict[str, dict[str, Any]]  # by what was looked up; each has its time in "asked_at"

_LIFETIME_OF_A_NO = timedelta(days=14)


def cached_lookups(folder: Folder, name: str, **fields: type) -> Lookups:
    """The cached results that have these fields. A damaged one is left out, and so is looked up again."""
    try:
        kept = orjson.loads((folder.background / f"{name}.json").read_bytes())
    except (FileNotFoundError, orjson.JSONDecodeError):
        return {}
    return {
        question: answer
        for question, answer in (kept.items() if isinstance(kept, dict) else ())
        if isinstance(answer, dict) and all(isinstance(answer.get(key), kind) for key, kind in fields.items())
    }


def save_lookups(folder: Folder, name: str, answers: Lookups) -> None:
    folder.background.mkdir(exist_ok=True)
    text = orjson.dumps(answers, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    write_whole(folder.background / f"{name}.json", text)


def dated(answer: dict[str, Any]) -> dict[str, Any]:
    return {"asked_at": datetime.now(UTC).isoformat(timespec="seconds"), **answer}


def is_recent(answer: dict[str, Any] | None, lifetime: timedelta) -> bool:
    try:
        return datetime.now(UTC) - datetime.fromisoformat((answer or {})["asked_at"]) < lifetime
    except (KeyError, TypeError, ValueError):
        return False


def known_archived(folder: Folder, index: str) -> Lookups:
    """Results by seed. A "not archived" holds for one index only, and expires after two weeks."""
    return {
        seed: answer
        for seed, answer in cached_lookups(folder, "archived", archived=bool, index=str).items()
        if answer["archived"] or (answer["index"] == index and is_recent(answer, _LIFETIME_OF_A_NO))
    }


def archived_seeds(folder: Folder, index: str) -> dict[str, bool]:
    return {seed: answer["archived"] for seed, answer in known_archived(folder, index).items()}
