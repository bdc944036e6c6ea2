"""A web archive's URLs: those of its CDX API and its copies, and the ones that people paste."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import unquote

from ...core.urls import bare_host, fetchable, hostname, origin, registered_domain, typed_url

WAYBACK_MACHINE = "https://web.archive.org/web"
# A timestamp may be cut short, end in `*`, or have a flag such as `id_`. A proxy may have merged the slashes.
_COPY = re.compile(r"/(?:(?=[\d*]|[a-z]{2}_/)(\d{1,14})?(?:-\d{1,14})?\*?(?:[a-z]{2}_)?/)?(.+)", re.DOTALL)
_SCHEME = re.compile(r"^(https?):/+", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Archive:
    base: str  # with no final slash

    @property
    def name(self) -> str:
        """With its collection, if it has several."""
        return self.base.partition("://")[2].removesuffix("/web").removesuffix("/wayback")

    @property
    def is_wayback_machine(self) -> bool:
        return registered_domain(hostname(f"{self.base}/")) == "archive.org"

    @property
    def cdx(self) -> str:
        return f"{origin(f'{self.base}/')}/cdx/search/cdx" if self.is_wayback_machine else f"{self.base}/cdx"

    def copy_url(self, url: str, date: datetime) -> str:
        """`id_` asks for the bytes as they were captured, with no banner and no rewritten links."""
        return f"{self.base}/{timestamp(date)}id_/{url}"

    def original_of(self, url: str) -> tuple[str, str] | None:
        """The original URL and the digits of the timestamp, if `url` is that of a copy in this archive."""
        base = f"{self.base}/"
        is_here = bare_host(url) == bare_host(base) or (
            self.is_wayback_machine and registered_domain(hostname(url)) == "archive.org"
        )
        path, folder = url[len(origin(url)) :], base[len(origin(base)) : -1]
        if not (is_here and path.startswith(folder) and (found := _COPY.fullmatch(path[len(folder) :]))):
            return None
        is_escaped = found[2].lower().startswith(("http%3a", "https%3a"))
        written = _SCHEME.sub(r"\1://", unquote(found[2]) if is_escaped else found[2]).rstrip("*")
        original = fetchable(written) if "://" in written[:8] else _without_scheme(written)
        return (original, found[1] or "") if original else None


def _without_scheme(written: str) -> str | None:
    """Archives take such a URL for an http one."""
    return fetchable(f"http://{written}") if typed_url(written) else None


def timestamp(date: datetime) -> str:
    return f"{date.year:04}{date.astimezone(UTC):%m%d%H%M%S}"


def date_of(stamp: str) -> datetime | None:
    """The moment at which a timestamp's span begins. None if it names no date."""
    if len(stamp) < len("2014"):  # as in /web/2/, which asks for the latest copy
        return None
    try:
        whole = stamp[:14] + "00000101000000"[len(stamp) :]
        return datetime.strptime(whole, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None
