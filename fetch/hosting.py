"""The hosts of one hosting platform, and the pace that they share."""

from dataclasses import dataclass, replace

from ..archive.http_messages import HttpHeaders
from ..core.urls import host, hostname, shared_domain

REQUESTS_A_DELAY = 5  # a platform is asked this many times as often as one host
_SLOWED_GAPS = 0.5, 8.0  # seconds, after one 429 and at most
_RECOVERY = 0.9
_SECONDS_CLOSED = 600
# Behind a proxy, only its answers can tell whose servers a blog's own domain is on.
_SIGNS = {
    "blogspot.com": ("Server", "GSE"),
    "github.io": ("Server", "GitHub.com"),
    "squarespace.com": ("Server", "Squarespace"),
    "substack.com": ("X-Served-By", "Substack"),
    "tumblr.com": ("X-Tumblr-User", ""),
    "wordpress.com": ("Host-Header", "WordPress.com"),
}


def platform_named(url: str) -> str:
    """A service on a port of its own stands alone."""
    name = hostname(url)
    return shared_domain(name) if host(url) == name else host(url)


def platform_signed(head: HttpHeaders) -> str | None:
    for platform, (header, start) in _SIGNS.items():
        if (value := head.get(header)) and value.startswith(start):
            return platform
    return None


@dataclass(frozen=True, slots=True)
class Pace:
    """Times are Unix times. The host that gave a 429 has its own rest in `Client`, and is spared this one."""

    started: float = 0  # the last request
    slowed_gap: float = 0
    rest_until: float = 0
    closed_until: float = 0
    limited: str = ""  # the last host to answer 429
    limited_at: float = 0
    left: str = ""  # the last host to ask for too long a pause

    def wait(self, host: str, gap: float, now: float) -> float:
        if host == self.limited:
            return self.started + gap - now
        return max(self.started + max(gap, self.slowed_gap), self.rest_until) - now

    def after_start(self, host: str, now: float) -> "Pace":
        slowed = self.slowed_gap * (1 if host == self.limited else _RECOVERY)
        return replace(self, started=now, slowed_gap=slowed if slowed > _SLOWED_GAPS[0] / 5 else 0)

    def after_429(self, host: str, began: float, now: float, gap: float, rest: float) -> "Pace":
        """`began` is the time of the first try. Requests that were under way together count once."""
        slowed, closed_until = max(self.slowed_gap, _SLOWED_GAPS[0], 2 * gap), self.closed_until
        if self.slowed_gap and host != self.limited and began > self.limited_at:
            if self.slowed_gap >= max(_SLOWED_GAPS[1], 8 * gap):
                closed_until = now + _SECONDS_CLOSED
            slowed = 2 * self.slowed_gap
        return replace(
            self,
            started=now,
            slowed_gap=slowed,
            rest_until=max(self.rest_until, now + rest),
            closed_until=closed_until,
            limited=host,
            limited_at=now,
        )

    def after_long_rest(self, host: str, until: float) -> "Pace":
        """One host may speak for itself alone. Two speak for the platform."""
        is_second = self.left not in ("", host)
        return replace(self, left=host, closed_until=until if is_second else self.closed_until)
