"""Who shared a seed, and how relevant their other links are."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from ...core.models.seeds import Measure, Share

Sharer = tuple[str, str | None]  # platform and author

CURATOR: Sharer = ("curator", None)
UNKNOWN: Sharer = ("", None)
NOT_SHARED = Measure(None, "not shared in any collected post")
ONLY_NOISE = Measure(0.0, "shared only as a GIF, a signature, or in a bot's or a moderator's post")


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
