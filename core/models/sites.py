"""What a site says of itself. A site here is a host, or a blog in a folder of one."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ..urls import bare_host, path_of


class SiteStatus(StrEnum):
    ONLINE = "online"
    REDIRECTED = "redirected"  # to another host
    PARKED = "parked"
    OFFLINE = "offline"


@dataclass(frozen=True, slots=True, kw_only=True)
class SiteProfile:
    site_key: str
    site: str  # its registered domain, which other profiles may share
    address: str  # the URL of the home page that was requested
    status: SiteStatus | None  # None if robots.txt or an interstitial hides the page
    status_detail: str
    checked_at: datetime
    record_id: str
    idn: bool
    unicode_name: str
    home: str | None = None
    language: str | None = None
    title: str | None = None
    description: str | None = None
    keywords: tuple[str, ...] | None = None
    logo: str | None = None
    generator: str | None = None
    feeds: tuple[str, ...] | None = None
    links: tuple[str, ...] | None = None
    about: str | None = None
    about_page: str | None = None
    postal_address: str | None = None
    postal_address_page: str | None = None
    contact_address: str | None = None
    contact_address_page: str | None = None
    adult: bool | None = None  # whether its home page labels itself so


@dataclass(frozen=True, slots=True, kw_only=True)
class Registration:
    """A domain's dates, as its registry gave them at `asked_at`."""

    site: str  # the registered domain
    asked_at: datetime
    registered_at: datetime | None = None
    expires_at: datetime | None = None


def site_key(home: str) -> str:
    """The prefix of the key of every URL within the site. The SQL macro of this name does the same."""
    return bare_host(home) + path_of(home)
