"""How many people recommend a seed, and how much weight each of them has."""

from collections.abc import Iterator, Sequence, Set

from ...core.models.seeds import Candidate, Measure, Share
from ...core.wording import counted
from ..scales import saturating
from .base import (
    CURATOR,
    NOT_SHARED,
    ONLY_NOISE,
    UNKNOWN,
    Inputs,
    Proxy,
    Sharer,
    TrackRecords,
    is_listed,
    sharer_of,
    sharers_of,
)

_SHARERS_FOR_HALF = 3
_STRENGTH_FOR_HALF = 2
_CURATOR_STRENGTH = 3
# The weight of each further sharer in one thread, who may only be repeating the first.
_ECHO = 0.5
_HALF_LIFE_DAYS = 180
# What was shared as an event began still matters years later, so a share's weight never falls below this.
_FADED = 0.5
_RESURFACING_DAYS = 30
_RESURFACING_LIFT = 1.25
_UNDATED = 10**7  # sorts after every real day


def _of_shares(seed: Candidate) -> Measure:
    """Each author counts once, however often they post."""
    if not (sharers := sharers_of(seed.shares)):
        return ONLY_NOISE if seed.shares else NOT_SHARED
    posted = [share for share in seed.shares if not share.furniture and sharer_of(share) != CURATOR]
    posts, threads = {share.post_id for share in posted}, {share.thread_id for share in posted}
    where = f" in {counted(len(posts), 'post')} of {counted(len(threads), 'thread')}" if posts else ""
    return Measure(saturating(len(sharers), _SHARERS_FOR_HALF), f"shared by {_who(sharers)}{where}")


def _who(sharers: Set[Sharer]) -> str:
    named = len(sharers - {CURATOR, UNKNOWN})
    names = {
        "the curator": CURATOR in sharers,
        counted(named, "author"): named,
        "someone unknown": UNKNOWN in sharers,
    }
    return " and ".join(name for name, present in names.items() if present)


def _endorsements(inputs: Inputs) -> Iterator[Measure]:
    records = TrackRecords((sharers_of(seed.shares) for seed in inputs.seeds), inputs.relevance)
    # Age is counted from the newest share and not from today, so that the same data gives the same values.
    days = (_day(share) for seed in inputs.seeds for share in seed.shares if not share.furniture)
    newest = max((day for day in days if day != _UNDATED), default=0)
    for seed, relevance in zip(inputs.seeds, inputs.relevance, strict=True):
        yield _endorsement(seed, relevance, records, newest)


def _endorsement(seed: Candidate, relevance: float | None, records: TrackRecords, newest: int) -> Measure:
    if not (firsts := _first_shares(seed.shares)):
        return ONLY_NOISE if seed.shares else NOT_SHARED
    who = _who(firsts.keys())
    listed = firsts.pop(CURATOR, None) is not None
    strongest: dict[str, float] = {}  # in each thread
    total = standings = 0.0
    for sharer, (day, thread) in firsts.items():
        standing = _standing(sharer, relevance, records)
        half_lives = 1 if day == _UNDATED else (newest - day) / _HALF_LIFE_DAYS
        weight = standing * (_FADED + (1 - _FADED) * 0.5**half_lives)
        strongest[thread] = max(weight, strongest.get(thread, 0.0))
        total += weight
        standings += standing
    strength = _ECHO * total + (1 - _ECHO) * sum(strongest.values())
    days = [day for day, _ in firsts.values() if day != _UNDATED]
    span = max(days) - min(days) if days else 0
    if span >= _RESURFACING_DAYS:
        strength *= _RESURFACING_LIFT
    value = saturating(strength + _CURATOR_STRENGTH * listed, _STRENGTH_FOR_HALF)
    if not firsts:
        return Measure(value, "on the curator's own list")
    remarks = _remarks(round(standings / len(firsts), 1), newest - max(days, default=newest), span)
    threads = {share.thread_id for share in seed.shares if not (share.furniture or is_listed(share))}
    return Measure(value, "; ".join([f"recommended by {who} in {counted(len(threads), 'thread')}", *remarks]))


def _standing(sharer: Sharer, relevance: float | None, records: TrackRecords) -> float:
    """From 0 to 2. It is 1 for an author whose other links are of average relevance, or who has none."""
    if sharer == UNKNOWN or not records.mean:
        return 1.0
    return 2 * saturating(records.apart_from(sharer, relevance)[0], records.mean)


def _day(share: Share) -> int:
    return share.shared_at.toordinal() if share.shared_at else _UNDATED


def _first_shares(shares: Sequence[Share]) -> dict[Sharer, tuple[int, str]]:
    """The day and thread of each sharer's first share. Their later ones do not count."""
    firsts: dict[Sharer, tuple[int, str]] = {}
    for share in shares:
        if not share.furniture:
            sharer, shared = sharer_of(share), (_day(share), share.thread_id)
            firsts[sharer] = min(shared, firsts.get(sharer, shared))
    return firsts


def _remarks(record: float, age: int, span: int) -> Iterator[str]:
    if record != 1:
        yield f"their other links are {'more' if record > 1 else 'less'} on topic than most (weight {record})"
    if age:
        yield f"last taken up {counted(age, 'day')} before the collection's newest share"
    if span >= _RESURFACING_DAYS:
        yield f"still shared after {span:,} days"


TIMES_SHARED = Proxy("times_shared", "Times shared", lambda inputs: map(_of_shares, inputs.seeds))
ENDORSEMENT = Proxy("endorsement", "Endorsement", _endorsements)
