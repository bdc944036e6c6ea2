"""Cached results of look-ups in outside services, kept as small readable files."""

from datetime import UTC, datetime, timedelta
from typing import Any

import orjson

from ..core.files import write_whole
from ..core.folder import Folder
from ..core.settings import Settings
from .database import Row, query

Lookups = dict[str, dict[str, Any]]  # by what was looked up; each has its time in "asked_at"

FOUND = "found_article"  # the result of searching Wikipedia for the topic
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


def wikipedia_question(settings: Settings, name: str) -> str:
    """The key of the answer to a setting under [about], or to `FOUND`. Empty if there is nothing to ask."""
    about = settings.about
    if name == FOUND:
        words = settings.topic.strip() if about.find_wikipedia and not about.wikipedia.strip() else ""
    else:
        words = getattr(about, name).strip()
    return words and f"{words} ({settings.collect.wikipedia_language})"  # titles differ between editions


def from_wikipedia(folder: Folder, settings: Settings, name: str) -> dict[str, Any] | None:
    return cached_lookups(folder, name, by_domain=dict, total=int).get(wikipedia_question(settings, name))


def article_in_use(folder: Folder, settings: Settings) -> dict[str, Any] | None:
    """The event's article, if it has references. `is_found` is whether the curator named none."""
    for name in ("wikipedia", FOUND):
        if (held := from_wikipedia(folder, settings, name)) and held["total"]:
            return {"article": None, "title": None} | held | {"is_found": name == FOUND}
    return None


def sample_of_pages(folder: Folder, most: int) -> list[Row]:
    """Seeds that are not rejected, live ones first, by which to tell which event a topic means."""
    sql = """SELECT seed AS key, f.site, coalesce(title, '') AS title, coalesce(terms, '') AS terms,
                    list_distinct([year(instant(published)), shared_in]) AS years,
                    lower(split_part(language, '-', 1)) AS language
             FROM seed_faces f LEFT JOIN seed_pages USING (page_key)
             LEFT JOIN (SELECT seed, year(min(shared_at)) AS shared_in FROM seed_shares GROUP BY seed)
                 USING (seed)
             WHERE seed NOT IN (SELECT seed FROM decisions WHERE decision = 'rejected')
             ORDER BY f.liveness = 'live' DESC NULLS LAST, hash(seed) LIMIT $most"""
    return query(folder, sql, most=most)
