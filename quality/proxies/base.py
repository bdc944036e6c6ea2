"""What a quality proxy is, and what proxies share, such as who shared a seed."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from ...core.models.seeds import Candidate, Measure, ReferenceData, Share, TopicSpec
from ..event_sites import EventSite, HomePage, event_sites

_NO_SITE = Measure(None, "its site is not known")

Sharer = tuple[str, str | None]  # platform and author

CURATOR: Sharer = ("curator", None)
UNKNOWN: Sharer = ("", None)
NOT_SHARED = Measure(None, "not shared in any collected post")
ONLY_NOISE = Measure(0.0, "shared only as a GIF, a signature, or in a bot's or a moderator's post")


class Missing(Enum):
    """What a null counts as in a score. A proxy that is null for every seed is always left out."""

    LEFT_OUT = auto()  # the seed is scored by its other proxies
    ZERO = auto()
    HALF = auto()  # for a proxy known only for a few unusual seeds, whose mean would mislead
    MEAN = auto()


@dataclass(frozen=True)
class Inputs:
    """All that a proxy may look at."""

    seeds: Sequence[Candidate]
    relevance_measures: Sequence[Measure]
    topic: TopicSpec
    reference: ReferenceData

    @cached_property
    def relevance(self) -> list[float | None]:
        """One value for each seed."""
        return [measure.value for measure in self.relevance_measures]

    @cached_property
    def event_sites(self) -> dict[str, EventSite]:
        """The site of each seed that is on one about the event."""
        homes = {key: HomePage(*page) for key, page in self.reference.home_pages.items()}
        found = event_sites(self.seeds, self.relevance, self.topic, homes) if self.topic.topic else ()
        return {seed: site for site in found for seed in site.seeds}

    def by_site(self, measure: Callable[[str], Measure]) -> list[Measure]:
        """Measure each registered domain once, and give the result to all its seeds."""
        found = {site: measure(site) if site else _NO_SITE for site in {seed.site for seed in self.seeds}}
        return [found[seed.site] for seed in self.seeds]


@dataclass(frozen=True, slots=True)
class Proxy:
    name: str  # stored with each score, and used in collection.toml
    label: str  # shown in the notebook
    measure: Callable[[Inputs], Iterable[Measure]]  # one for each seed, in order
    missing: Missing = Missing.LEFT_OUT
    lower_is_better: bool = False
    log_scale: bool = False  # for values near 0 for most seeds, which a weight would otherwise hardly move


def is_listed(share: Share) -> bool:
    """Whether it is a line of the curator's own list."""
    return share.platform == CURATOR[0]


def sharer_of(share: Share) -> Sharer:
    """All unknown authors count as one sharer, since they may be one person."""
    if is_listed(share):
        return CURATOR
    return (share.platform, share.author) if share.author else UNKNOWN


def sharers_of(shares: Iterable[Share]) -> set[Sharer]:
    return {sharer_of(share) for share in shares if not share.furniture}


class TrackRecords:
    """How relevant the seeds of each author, or of each site, have been."""

    def __init__(self, owners: Iterable[Iterable[Hashable]], relevance: Sequence[float | None]) -> None:
        """`owners` gives the distinct authors, or the site, of each seed."""
        self._totals: dict[Hashable, float] = defaultdict(float)
        self._counts: dict[Hashable, int] = defaultdict(int)
        for of_seed, value in zip(owners, relevance, strict=True):
            if value is not None:
                for owner in of_seed:
                    self._totals[owner] += value
                    self._counts[owner] += 1
        known = [value for value in relevance if value is not None]
        self.mean = sum(known) / len(known) if known else 0.0

    def apart_from(self, owner: Hashable, own: float | None) -> tuple[float, int]:
        """The mean relevance and number of the owner's seeds, leaving out one whose relevance is `own`.

        One seed of average relevance is added, so that a single lucky link does not make an expert.
        """
        total, count = self._totals.get(owner, 0.0), self._counts.get(owner, 0)
        if own is not None and count:
            total, count = max(0.0, total - own), count - 1
        return min(1.0, (total + self.mean) / (count + 1)), count
