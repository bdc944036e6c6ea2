"""Who speaks for a seed, and what the rest of their links say of them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from ...core.models.seeds import Measure, Share

Sharer = tuple[str, str | None]  # platform and author

CURATOR: Sharer = ("curator", None)
UNKNOWN: Sharer = ("", None)
NOT_SHARED = Measure(None, "not shared in any collected post")
ONLY_FURNITURE = Measure(0.0, "shared only as a GIF, a signature, or in a bot's or a moderator's post")


def is_listed(share: Share) -> bool:
    return share.platform == CURATOR[0]


def voice(share: Share) -> Sharer:
    """Unknown authors have one voice between them, since they may all be one person."""
    if is_listed(share):
        return CURATOR
    return (share.platform, share.author) if share.author else UNKNOWN


def voices(shares: Iterable[Share]) -> set[Sharer]:
    return {voice(share) for share in shares if not share.furniture}


class Records:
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
        self.usual = sum(known) / len(known) if known else 0.0

    def apart_from(self, owner: Hashable, own: float | None) -> tuple[float, int]:
        """The mean relevance and number of the owner's seeds, less one whose relevance is `own`.

        One usual seed joins the mean, so that a single lucky link makes no expert.
        """
        total, count = self._totals.get(owner, 0.0), self._counts.get(owner, 0)
        if own is not None and count:
            total, count = max(0.0, total - own), count - 1
        return min(1.0, (total + self.usual) / (count + 1)), count
