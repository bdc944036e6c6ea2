"""What has become of a captured page: whether it has changed, and whether it is still the same page."""

import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ...core.models.recrawl import Flag, SeedRecrawl
from ...core.models.seeds import Liveness
from ...core.settings import RevisitSettings
from ..relevance.terms import page_terms, read_page_term, terms, without_urls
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
class PageVisit:
    """What one visit to a seed found."""

    at: datetime
    liveness: Liveness
    detail: str
    record_id: str = ""
    title: str = ""
    text: str = ""
    digest: str = ""  # of its bytes, which is all there is to compare in a file without text


def after_visit(
    state: SeedRecrawl, visit: PageVisit, topic: Collection[str], bounds: RevisitSettings
) -> SeedRecrawl:
    """The recrawl state after a visit. `topic` holds the terms of the collection's topic.

    `failures` is 0 only if the visit gave a good capture.
    """
    if visit.liveness != Liveness.LIVE:
        return _missed(state, visit)
    page = f"{visit.title}\n{visit.text}"
    found, spamminess, now = page_terms(page), spam(visit.title, visit.text), passages(page, visit.digest)
    is_spam = (spamminess.value or 0) >= FLAGGED
    if state.record_id is None:
        first = SeedRecrawl(url=state.url, checked_at=visit.at, first_terms=found, was_spam=is_spam)
        return replace(first, record_id=visit.record_id, passages=now)
    if is_spam and not state.was_spam:
        return _flagged(state, visit.at, Flag.HACKED, spamminess.evidence)
    if reason := drift(state.first_terms, found, set(terms(page)), topic):
        if len(found.split()) < _TERMS_OF_A_PAGE:  # such as "back in five minutes"
            return _missed(state, replace(visit, liveness=Liveness.UNREACHABLE, detail="its text is gone"))
        return _flagged(state, visit.at, Flag.DRIFTED, reason)
    changed = has_changed(state.passages, now)
    return replace(
        state.found(visit.at, changed, bounds),
        record_id=visit.record_id,
        changed_at=visit.at if changed else state.changed_at,
        passages=now if changed else state.passages,  # keep the old ones, so that small edits add up
        times_gone=0,
        flag=None,
        flag_reason=None,
        flagged_since=None,
    )


def read_anew(state: SeedRecrawl, last: PageVisit) -> SeedRecrawl:
    """The state as today's code would have made it. `last` is the last good capture, read again.

    That capture was no change from the stored passages. If it seems one, then the reading has changed.
    """
    page = f"{last.title}\n{last.text}"
    if not last.text or not has_changed(state.passages, now := passages(page, last.digest)):
        return state
    is_spam = (spam(last.title, last.text).value or 0) >= FLAGGED
    return replace(state, passages=now, first_terms=page_terms(page), was_spam=is_spam)


def _missed(state: SeedRecrawl, visit: PageVisit) -> SeedRecrawl:
    if state.record_id is None:  # never captured, so there is nothing to flag: its liveness says enough
        return state.failed(visit.at, visit.detail)
    if visit.liveness == Liveness.PARKED:
        return _flagged(state, visit.at, Flag.PARKED, visit.detail)
    is_gone = visit.liveness in (Liveness.DEAD, Liveness.SOFT_404)
    state = replace(state, times_gone=state.times_gone + is_gone)
    has_long_been_silent = (
        visit.liveness == Liveness.UNREACHABLE
        and state.flag is None
        and state.failures + 1 >= _TIMES_SILENT
        and visit.at - (state.failing_since or visit.at) >= _LONG_SILENCE
    )
    if (is_gone and state.times_gone >= _TIMES_GONE) or has_long_been_silent:
        return _flagged(state, visit.at, Flag.DIED, visit.detail)
    return state.failed(visit.at, visit.detail)


def _flagged(state: SeedRecrawl, at: datetime, flag: Flag, reason: str) -> SeedRecrawl:
    """The flag dates from the first failed visit in the current run of them."""
    state = state.failed(at, reason)
    return replace(state, flag=flag, flag_reason=reason, flagged_since=state.failing_since)


def passages(text: str, digest: str = "") -> tuple[int, ...]:
    """A checksum of each sentence, ignoring URLs and words with a digit (clocks, counters and tokens)."""
    plain = _ASCII_RUN.sub(lambda run: "" if _DIGIT.search(run[0]) else run[0], without_urls(text))
    found = filter(None, map(terms, _PASSAGE_END.split(plain)))
    marks = {zlib.crc32(" ".join(each).encode()) * _SIZES + min(len(each), _SIZES - 1) for each in found}
    return tuple(sorted(marks)) or (zlib.crc32(digest.encode()) * _SIZES + 1,)


def has_changed(before: Collection[int], now: Collection[int]) -> bool:
    """Whether more than an advert's worth of text was added or removed, or most of a short page was."""

    def is_much(part: Collection[int], whole: Collection[int]) -> bool:
        size = sum(mark % _SIZES for mark in part)
        return size >= _TERMS_OF_A_CHANGE or 2 * size > sum(mark % _SIZES for mark in whole)

    return is_much({*now} - {*before}, now) or is_much({*before} - {*now}, before)


def drift(first: str, latest: str, all_terms: Collection[str], topic: Collection[str]) -> str | None:
    """Why the page is now about something else, if it is. A rewrite on the same topic is not drift."""
    then = _weighted(first)
    kept = sum(weight for term, (_, weight) in then.items() if term in all_terms)
    if len(then) < _TERMS_OF_A_PAGE or kept / sum(weight for _, weight in then.values()) >= _LEAST_KEPT:
        return None
    had = [term for term in then if term in topic]
    if 2 * sum(term in all_terms for term in topic) > len(had):
        return None
    lost = [word for term, (word, _) in then.items() if term not in all_terms]
    gained = [word for term, (word, _) in _weighted(latest).items() if term not in then]
    return f"it has lost the words {', '.join(lost[:4])}, and now has {', '.join(gained[:4])}"


def _weighted(kept: str) -> dict[str, tuple[str, float]]:
    return {term: (word, weight) for token in kept.split() for term, word, weight in read_page_term(token)}
