"""How many people recommend a seed, and what their word is worth."""

from collections.abc import Sequence
from functools import lru_cache

from ...core.models.seeds import Candidate, Measure, Share
from ...core.wording import counted
from ..ranking.scales import saturating
from .sharers import CURATOR, NOT_SHARED, ONLY_FURNITURE, UNKNOWN, Records, Sharer, is_listed, voice, voices

_VOICES_FOR_HALF = 3
_STRENGTH_FOR_HALF = 2
_CURATOR_STRENGTH = 3
# A further voice in one thread may only be repeating the first.
_ECHO = 0.5
_HALF_LIFE_DAYS = 180
# What was shared as an event began still matters years later, so a voice never fades below this.
_FADED = 0.5
_RESURFACING_DAYS = 30
_RESURFACING_LIFT = 1.25
_UNDATED = 10**7  # sorts after every real day


def times_shared(shares: Sequence[Share]) -> Measure:
    """One voice for each author, however often they post."""
    meant = [share for share in shares if not share.furniture]
    if not meant:
        return ONLY_FURNITURE if shares else NOT_SHARED
    heard = voices(meant)
    posted = [share for share in meant if not is_listed(share)] if CURATOR in heard else meant
    posts, threads = {share.post_id for share in posted}, {share.thread_id for share in posted}
    return _times_shared(len(heard), UNKNOWN in heard, CURATOR in heard, len(posts), len(threads))


@lru_cache(maxsize=4096)
def _times_shared(heard: int, unknown: bool, listed: bool, posts: int, threads: int) -> Measure:
    where = f" in {counted(posts, 'post')} of {counted(threads, 'thread')}" if heard > listed else ""
    return Measure(saturating(heard, _VOICES_FOR_HALF), f"shared by {_who(heard, unknown, listed)}{where}")


def _who(heard: int, unknown: bool, listed: bool) -> str:
    named = heard - unknown - listed
    names = {"the curator": listed, counted(named, "author"): named, "someone unknown": unknown}
    return " and ".join(name for name, present in names.items() if present)


class Endorsement:
    """Time is counted back from the collection's newest share, so the same data gives the same values."""

    def __init__(self, seeds: Sequence[Candidate], relevance: Sequence[float | None]) -> None:
        self._records = Records((voices(seed.shares) for seed in seeds), relevance)
        days = (_day(share) for seed in seeds for share in seed.shares if not share.furniture)
        self._today = max((day for day in days if day != _UNDATED), default=0)

    def __call__(self, seed: Candidate, relevance: float | None) -> Measure:
        firsts = _first_shares(seed.shares)
        if not firsts:
            return ONLY_FURNITURE if seed.shares else NOT_SHARED
        listed = firsts.pop(CURATOR, None) is not None
        loudest: dict[str, float] = {}
        total = standings = 0.0
        for speaker, (day, thread) in firsts.items():
            standing = self._standing(speaker, relevance)
            weight = standing * self._freshness(day)
            loudest[thread] = max(weight, loudest.get(thread, 0.0))
            total += weight
            standings += standing
        strength = _ECHO * total + (1 - _ECHO) * sum(loudest.values())
        days = [day for day, _ in firsts.values() if day != _UNDATED]
        span = max(days) - min(days) if days else 0
        if span >= _RESURFACING_DAYS:
            strength *= _RESURFACING_LIFT
        value = saturating(strength + _CURATOR_STRENGTH * listed, _STRENGTH_FOR_HALF)
        who = _speakers(len(firsts), UNKNOWN in firsts, listed, len(loudest))
        record = round(standings / len(firsts), 1) if firsts else 1.0
        return Measure(value, _evidence(who, record, self._today - max(days) if days else None, span))

    def _standing(self, speaker: Sharer, relevance: float | None) -> float:
        """From 0 to 2; 1 for an author whose other links are as relevant as most, or who has none."""
        if speaker == UNKNOWN or not self._records.usual:
            return 1.0
        return 2 * saturating(self._records.apart_from(speaker, relevance)[0], self._records.usual)

    def _freshness(self, day: int) -> float:
        half_lives = 1 if day == _UNDATED else (self._today - day) / _HALF_LIFE_DAYS
        return _FADED + (1 - _FADED) * 0.5**half_lives


def _day(share: Share) -> int:
    return share.shared_at.toordinal() if share.shared_at else _UNDATED


def _first_shares(shares: Sequence[Share]) -> dict[Sharer, tuple[int, str]]:
    """The day and thread in which each voice first spoke. Saying it again earns nothing."""
    firsts: dict[Sharer, tuple[int, str]] = {}
    for share in shares:
        if not share.furniture:
            speaker, said = voice(share), (_day(share), share.thread_id)
            firsts[speaker] = min(said, firsts.get(speaker, said))
    return firsts


@lru_cache(maxsize=4096)
def _speakers(posters: int, unknown: bool, listed: bool, threads: int) -> str:
    who = _who(posters + listed, unknown, listed)
    return f"recommended by {who} in {counted(threads, 'thread')}" if threads else "on the curator's own list"


@lru_cache(maxsize=16_384)
def _evidence(who: str, record: float, age: int | None, span: int) -> str:
    parts = [who]
    if record != 1:
        parts.append(f"their other links are {'more' if record > 1 else 'less'} on topic (weight {record})")
    if age:
        parts.append(f"{counted(age, 'day')} before the collection's newest share")
    if span >= _RESURFACING_DAYS:
        parts.append(f"resurfaced after {span:,} days")
    return "; ".join(parts)
