"""Telling which hosts are on one hosting platform, and the pace of requests that they share."""

from dataclasses import dataclass, replace

from ..archive.http_messages import HttpHeaders
from ..core.urls import host, hostname, shared_domain

REQUESTS_A_DELAY = 5  # a platform is asked this many times as often as one host
_SLOWED_GAPS = 0.5, 8.0  # seconds, after one 429 and at most
_RECOVERY = 0.9  # each later request multiplies the slowed gap by this
_SECONDS_CLOSED = 600
# Behind a proxy the IP address is unknown, so only headers can tell the platform of a blog's own domain.
_PLATFORM_HEADERS = {
    "blogspot.com": ("Server", "GSE"),
    "github.io": ("Server", "GitHub.com"),
    "squarespace.com": ("Server", "Squarespace"),
    "substack.com": ("X-Served-By", "Substack"),
    "tumblr.com": ("X-Tumblr-User", ""),
    "wordpress.com": ("Host-Header", "WordPress.com"),
}


def platform_named(url: str) -> str:
    """The platform that a URL's domain shows. A host on a non-default port is a platform of its own."""
    name = hostname(url)
    return shared_domain(name) if host(url) == name else host(url)


def platform_in_headers(head: HttpHeaders) -> str | None:
    for platform, (header, start) in _PLATFORM_HEADERS.items():
        if (value := head.get(header)) and value.startswith(start):
            return platform
    return None


@dataclass(frozen=True, slots=True)
class Pace:
    """A platform's pace, in Unix times and seconds.

    After a 429, the platform's other hosts slow down. The host that sent it backs off in `Client` instead.
    """

    started: float = 0  # when the last request began
    slowed_gap: float = 0  # between requests, after a 429
    paused_until: float = 0
    closed_until: float = 0  # until then, requests fail without being sent
    limited: str = ""  # the last host to send a 429
    limited_at: float = 0
    given_up: str = ""  # the last host to ask for too long a pause

    def wait(self, host: str, gap: float, now: float) -> float:
        if host == self.limited:
            return self.started + gap - now
        return max(self.started + max(gap, self.slowed_gap), self.paused_until) - now

    def after_start(self, host: str, now: float) -> "Pace":
        slowed = self.slowed_gap * (1 if host == self.limited else _RECOVERY)
        return replace(self, started=now, slowed_gap=slowed if slowed > _SLOWED_GAPS[0] / 5 else 0)

    def after_429(self, host: str, began: float, now: float, gap: float, pause: float) -> "Pace":
        """Slow down. `began` is when the request was first tried, so concurrent 429s count only once."""
        slowed, closed_until = max(self.slowed_gap, _SLOWED_GAPS[0], 2 * gap), self.closed_until
        if self.slowed_gap and host != self.limited and began > self.limited_at:
            if self.slowed_gap >= max(_SLOWED_GAPS[1], 8 * gap):
                closed_until = now + _SECONDS_CLOSED
            slowed = 2 * self.slowed_gap
        return replace(
            self,
            started=now,
            slowed_gap=slowed,
            paused_until=max(self.paused_until, now + pause),
            closed_until=closed_until,
            limited=host,
            limited_at=now,
        )

    def after_long_pause(self, host: str, until: float) -> "Pace":
        """Close the platform once two different hosts have asked for a long pause."""
        is_second = self.given_up not in ("", host)
        return replace(self, given_up=host, closed_until=until if is_second else self.closed_until)
