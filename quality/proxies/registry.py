"""Every quality proxy. To add one, define a `Proxy` in a module of this folder and add a line below."""

from pkgutil import resolve_name

from ...core.models.seeds import Measure
from .base import Inputs, Proxy

_REGISTERED = (  # as "module:NAME", in the order in which they are shown
    "given:RELEVANCE",
    "endorsement:TIMES_SHARED",
    "endorsement:ENDORSEMENT",
    "effort:EFFORT",
    "given:LIVENESS",
    "given:SPAM",
    "popularity:POST_POPULARITY",
    "popularity:AUTHOR_POPULARITY",
    "popularity:DOMAIN_POPULARITY",
    "distances:AUTHOR_DISTANCE",
    "distances:DOMAIN_DISTANCE",
    "distances:TIME_GAP",
    "reputation:EXPERTISE",
    "popularity:RETRIEVABILITY",
    "reputation:BROAD_REPUTATION",
    "reputation:NARROW_REPUTATION",
    "reputation:AUTHORITY",
    "reputation:DEDICATION",
    "reputation:SCARCITY",
    "reputation:DOMAIN_RATING",
    "given:UNARCHIVED",
    "expiry:EXPIRY",
)
PROXIES: dict[str, Proxy] = {
    proxy.name: proxy for proxy in (resolve_name(f"{__package__}.{line}") for line in _REGISTERED)
}


def measure_proxies(inputs: Inputs) -> dict[str, list[Measure]]:
    """For each proxy's name, a measure of each seed."""
    return {name: list(proxy.measure(inputs)) for name, proxy in PROXIES.items()}
