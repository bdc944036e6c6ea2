"""Telling a page that polls for ever from one that has much to load. No I/O."""

import re
from collections import Counter

_NUMBER = re.compile(r"[\d.]+", re.ASCII)
_DAY = 86_400
_ROUND_SECONDS = 0.25  # requests that come together are one round, however many they are
_MOST_ROUNDS = 60


class Polling:
    """Counts the rounds of like requests that a page makes while its reader does nothing."""

    def __init__(self) -> None:
        self._rounds: Counter[str] = Counter()
        self._began: dict[str, float] = {}
        self._endless: set[str] = set()

    def restart(self) -> None:
        """The reader has scrolled or clicked, which is a reason to ask again."""
        self._rounds.clear()

    def is_endless(self, series: str, now: float) -> bool:
        if now - self._began.get(series, -_ROUND_SECONDS) >= _ROUND_SECONDS:
            self._began[series] = now
            self._rounds[series] += 1
        if self._rounds[series] > _MOST_ROUNDS:
            self._endless.add(series)
        return series in self._endless


def unstamped(url: str, now: float) -> str:
    """The URL without the present time or a random fraction in its query, which only defeat caches."""

    def kept(match: re.Match[str]) -> str:
        number = match[0]
        is_random = number.startswith("0.") and len(number) > 12
        is_now = number.isdigit() and len(number) in (10, 13) and abs(int(number[:10]) - now) < _DAY
        return "" if is_random or is_now else number

    path, mark, query = url.partition("?")
    return path + mark + _NUMBER.sub(kept, query)


def series_of(url: str, resource_type: str) -> str:
    """What URLs that a script makes up have in common: all but the query and the segments with digits."""
    scheme, _, host, *segments = url.partition("?")[0].split("/")
    kept = ("*" if any(map(str.isdigit, segment)) else segment for segment in segments)
    return f"{resource_type} {scheme}//{host}/{'/'.join(kept)}"
