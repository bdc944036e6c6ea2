"""What has become of a captured page: whether it has changed, and whether it is still the same page."""

import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ...core.models.recrawl import Flag, SeedRecrawl
from ...core.models.seeds import Liveness
from ...core.settings import RevisitSettings
from ..relevance.terms import page_terms, read_page_term, terms, without_addresses
from .spam import FLAGGED, spam

_PASSAGE_END = re.compile(r"[.!?]\s|[\n。！？।]")
_ASCII_RUN = re.compile(r"[!-~]+")
_DIGIT = re.compile(r"\d")
_SIZES = 256  # a passage is stored as its checksum times this, plus its number of terms
_TERMS_OF_A_CHANGE = 20  # more than an advert has, and about two sentences
_TERMS_OF_A_PAGE = 15  # with fewer it is a notice, and has no subject to judge
_LEAST_KEPT = 0.25

_TIMES_GONE = 2
_TIMES_SILENT, _LONG_SILENCE = 4, timedelta(days=7)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sight:
    """What one visit to a seed found."""

    at: datetime
    liveness: Liveness
    detail: str
    record_id: str = ""
    title: str = ""
    text: str = ""
    digest: str = ""  # of its bytes, which is all there is to compare in a file without text


def after(watch: SeedRecrawl, sight: Sight, topic: Collection[str], bounds: RevisitSettings) -> SeedRecrawl:
    """`topic` holds the terms of the collection's subject. Only a good capture leaves `failures` at 0."""
    if sight.liveness != Liveness.LIVE:
        return _missed(watch, sight)
    page = f"{sight.title}\n{sight.text}"
    found, spamminess, now = page_terms(page), spam(sight.title, sight.text), passages(page, sight.digest)
    is_spam = (spamminess.value or 0) >= FLAGGED
    if watch.record_id is None:
        first = SeedRecrawl(url=watch.url, checked_at=sight.at, first_terms=found, was_spam=is_spam)
        return replace(first, record_id=sight.record_id, passages=now)
    if is_spam and not watch.was_spam:
        return _flagged(watch, sight.at, Flag.HACKED, spamminess.evidence)
    if reason := drift(watch.first_terms, found, set(terms(page)), topic):
        if len(found.split()) < _TERMS_OF_A_PAGE:  # such as "back in five minutes"
            return _missed(watch, replace(sight, liveness=Liveness.UNREACHABLE, detail="its text is gone"))
        return _flagged(watch, sight.at, Flag.DRIFTED, reason)
    changed = has_changed(watch.passages, now)
    return replace(
        watch.found(sight.at, changed, bounds),
        record_id=sight.record_id,
        changed_at=sight.at if changed else watch.changed_at,
        passages=now if changed else watch.passages,  # so that small edits add up
        times_gone=0,
        flag=None,
        flag_reason=None,
        flagged_since=None,
    )


def _missed(watch: SeedRecrawl, sight: Sight) -> SeedRecrawl:
    if watch.record_id is None:  # its liveness tells of a seed that was never captured
        return watch.failed(sight.at, sight.detail)
    if sight.liveness == Liveness.PARKED:
        return _flagged(watch, sight.at, Flag.PARKED, sight.detail)
    is_gone = sight.liveness in (Liveness.DEAD, Liveness.SOFT_404)
    watch = replace(watch, times_gone=watch.times_gone + is_gone)
    has_long_been_silent = (
        sight.liveness == Liveness.UNREACHABLE
        and watch.flag is None
        and watch.failures + 1 >= _TIMES_SILENT
        and sight.at - (watch.failing_since or sight.at) >= _LONG_SILENCE
    )
    if (is_gone and watch.times_gone >= _TIMES_GONE) or has_long_been_silent:
        return _flagged(watch, sight.at, Flag.DIED, sight.detail)
    return watch.failed(sight.at, sight.detail)


def _flagged(watch: SeedRecrawl, at: datetime, flag: Flag, reason: str) -> SeedRecrawl:
    """It dates from the first visit that did not find the page as it was."""
    watch = watch.failed(at, reason)
    return replace(watch, flag=flag, flag_reason=reason, flagged_since=watch.failing_since)


def passages(text: str, digest: str = "") -> tuple[int, ...]:
    """Its sentences, less addresses and anything with a digit: clocks, counters and tokens."""
    plain = _ASCII_RUN.sub(lambda run: "" if _DIGIT.search(run[0]) else run[0], without_addresses(text))
    found = filter(None, map(terms, _PASSAGE_END.split(plain)))
    marks = {zlib.crc32(" ".join(each).encode()) * _SIZES + min(len(each), _SIZES - 1) for each in found}
    return tuple(sorted(marks)) or (zlib.crc32(digest.encode()) * _SIZES + 1,)


def has_changed(before: Collection[int], now: Collection[int]) -> bool:
    """Enough has come, or gone, that it is no advert; or most of a short page has."""

    def is_much(part: Collection[int], whole: Collection[int]) -> bool:
        size = sum(mark % _SIZES for mark in part)
        return size >= _TERMS_OF_A_CHANGE or 2 * size > sum(mark % _SIZES for mark in whole)

    return is_much({*now} - {*before}, now) or is_much({*before} - {*now}, before)


def drift(first: str, latest: str, all_terms: Collection[str], topic: Collection[str]) -> str | None:
    """Why the page is now about something else, if it is. A live report is rewritten, but keeps its topic."""
    then = _weighted(first)
    if len(then) < _TERMS_OF_A_PAGE or _kept_share(first, all_terms) >= _LEAST_KEPT:
        return None
    had = [term for term in then if term in topic]
    if 2 * sum(term in all_terms for term in topic) > len(had):
        return None
    lost = [word for term, (word, _) in then.items() if term not in all_terms]
    gained = [word for term, (word, _) in _weighted(latest).items() if term not in then]
    return f"it has lost the words {', '.join(lost[:4])}, and now has {', '.join(gained[:4])}"


def _kept_share(first: str, all_terms: Collection[str]) -> float:
    weights = {term: weight for term, (_, weight) in _weighted(first).items()}
    return sum(weight for term, weight in weights.items() if term in all_terms) / sum(weights.values())


def _weighted(kept: str) -> dict[str, tuple[str, float]]:
    return {term: (word, weight) for token in kept.split() for term, word, weight in read_page_term(token)}
