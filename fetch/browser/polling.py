"""Telling a page that polls for ever from one that has much to load. No I/O."""

import re
from collections import Counter

from .messages import FROM_SCRIPTS

_STAMP = re.compile(r"(?<![\d.])(1\d{9}|1\d{12}|0\.\d{6,20})(?!\d)")  # the time, or a random number
_ROUND_SECONDS = 0.05  # requests that come together are one round, however many they are
_MOST_REPEATS = 5
_MOST_ROUNDS = 50


class Polling:
    """Counts the rounds of like requests that a page makes while its reader does nothing."""

    def __init__(self) -> None:
        self._rounds: Counter[str] = Counter()
        self._began: dict[str, float] = {}
        self._endless: set[str] = set()

    def restart(self) -> None:
        """The reader has scrolled or clicked, which is a reason to ask again."""
        self._rounds.clear()

    def is_repeat(self, url: str, resource_type: str) -> bool:
        """Whether the same thing has been asked for often, perhaps with a query that defeats caches."""
        path, _, query = url.partition("?")
        unstamped, stamps = _STAMP.subn("", query)
        if not stamps and resource_type not in FROM_SCRIPTS:
            return False
        key = f"{path}?{unstamped}"
        self._rounds[key] += 1
        return self._rounds[key] > _MOST_REPEATS

    def is_endless(self, series: str, now: float) -> bool:
        if now - self._began.get(series, -_ROUND_SECONDS) >= _ROUND_SECONDS:
            self._began[series] = now
            self._rounds[series] += 1
        if self._rounds[series] > _MOST_ROUNDS:
            self._endless.add(series)
        return series in self._endless


def series_of(url: str, resource_type: str) -> str:
    """What URLs that a script makes up have in common: all but the query and the segments with digits."""
    scheme, _, host, *segments = url.partition("?")[0].split("/")
    kept = ("*" if any(map(str.isdigit, segment)) else segment for segment in segments)
    return f"{resource_type} {scheme}//{host}/{'/'.join(kept)}"
