"""Asking a registry, by RDAP, for a domain's dates (RFC 9082, 9083 and 9224). Nothing else is read."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

from ...archive.http_messages import pause_asked
from ...core.urls import fetchable, hostname, shared_domain
from ...fetch.api import Api, ApiError
from .archive_index import RateLimited

_MOST_BYTES = 1_000_000
_MEDIA_TYPES = "application/rdap+json, application/json"  # RFC 7480 defines the response for these alone
_FIRST_YEAR = 1985  # of the DNS; an earlier date is a registry's placeholder
# These host other people's sites, though the public suffix list does not say so.
_PLATFORMS = """
    ameblo.jp bandcamp.com bearblog.dev beehiiv.com blog.jp blogfa.com bloggang.com blogspot.com bsky.app
    buttondown.com canalblog.com cocolog-nifty.com dreamwidth.org edublogs.org exblog.jp facebook.com fc2.com
    ghost.io github.com hashnode.dev home.blog hypotheses.org instagram.com jimdo.com jimdofree.com
    jimdosite.com livedoor.jp livejournal.com mataroa.blog medium.com micro.blog naver.com neocities.org
    noblogs.org note.com over-blog.com over-blog.fr over-blog.net over-blog.org pixnet.net posthaven.com
    seesaa.net squarespace.com substack.com tistory.com tripod.com tumblr.com twitter.com typepad.com
    weebly.com wordpress.com write.as x.com youtube.com
"""


def is_own_domain(site: str) -> bool:
    """Whether the site's owner registered it. A platform's dates say nothing of a blog that it hosts."""
    return shared_domain(site) == site and site not in _PLATFORMS.split()


async def read_index(api: Api, index: str) -> dict[str, str]:
    """The base URL of the RDAP server for each suffix. Raises ApiError if `index` is no bootstrap file."""
    if not (servers := servers_in(await api.call(index))):
        raise ApiError(f"{index} lists no RDAP server")
    return servers


def servers_in(bootstrap: Any) -> dict[str, str]:
    servers = {}
    for service in _listed(bootstrap, "services"):
        match service:
            case [[*suffixes], [*urls]]:
                usable = [url for url in map(fetchable, map(str, urls)) if url]
                if base := min(usable, key=lambda url: not url.startswith("https:"), default=None):
                    servers |= {str(suffix).lower(): f"{base.rstrip('/')}/" for suffix in suffixes}
    return servers


def server_for(domain: str, servers: Mapping[str, str]) -> str | None:
    """The longest suffix wins."""
    labels = domain.split(".")
    suffixes = (".".join(labels[at:]) for at in range(1, len(labels) + 1))
    return next((servers[suffix] for suffix in suffixes if suffix in servers), None)


async def look_up_domain(api: Api, server: str, domain: str) -> dict[str, datetime | None]:
    """`registered_at` and `expires_at`, each None if the registry has none. `domain` is in ASCII."""
    head, body = await api.get_start(f"{server}domain/{domain}", _MOST_BYTES, _MEDIA_TYPES)
    host = hostname(server)
    if head.status == 429:
        raise RateLimited(host, pause_asked(head, datetime.now(UTC), is_busy=True))
    if head.status == 404:
        return dates_in({})
    if head.status != 200:
        raise ApiError(f"{host} failed (HTTP {head.status})", head.status)
    with suppress(orjson.JSONDecodeError):
        if isinstance(record := orjson.loads(body), dict) and "errorCode" not in record:
            return dates_in(record)
    raise ApiError(f"{host} sent no RDAP response")


def dates_in(record: Any) -> dict[str, datetime | None]:
    """A registry renews a lapsed domain for a year of grace, so the registrar's earlier expiry wins."""
    events = [event for event in _listed(record, "events") if isinstance(event, dict)]

    def dates(action: str) -> list[datetime]:
        named = (event for event in events if str(event.get("eventAction")).lower() == action)
        return [moment for event in named if (moment := _moment(event.get("eventDate")))]

    expiries = [max(found) for found in map(dates, ("expiration", "registrar expiration")) if found]
    return {
        "registered_at": min(dates("registration"), default=None),
        "expires_at": min(expiries, default=None),
    }


def _listed(record: Any, name: str) -> list[Any]:
    return found if isinstance(record, dict) and isinstance(found := record.get(name), list) else []


def _moment(text: Any) -> datetime | None:
    try:
        moment = datetime.fromisoformat(str(text).strip().upper())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC, microsecond=0).astimezone(UTC)
    except (ValueError, OverflowError):
        return None
    return moment if moment.year >= _FIRST_YEAR else None
