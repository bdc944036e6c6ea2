"""Making a site's profile from its home page and from pages such as About and Contact."""

from dataclasses import asdict, replace

import ada_url

from ..core.models.captures import Failure, Fetch
from ..core.models.sites import SiteProfile, SiteStatus, site_key
from ..core.urls import bare_host, hostname, registered_domain
from ..extract.html.document import Document
from ..extract.pages.interstitials import Interstitial, find_interstitial, says_not_found
from ..extract.pages.parking import is_parked
from ..extract.sites.contacts import Contacts
from ..extract.sites.home import about_text, blurb, read_home
from ..extract.sites.links import PageKind, outgoing_links, pages_about_site
from ..fetch.fetcher import Fetcher, Reuse
from ..fetch.responses import Response
from .adult_labels import labels_itself_adult
from .blogs.locate import advertised_feeds
from .pages import document_of, get_page
from .rendering.renderer import Renderer

MOST_PAGES = 5

_MOST_BYTES = 5_000_000
_MOST_LINKS = 500
_TRIES_OF_A_KIND = 2
_NOT_ASKED = (Failure.PROXY, Failure.BACKOFF)  # the request never reached the site
_HIDDEN = (Failure.ROBOTS, Failure.PRIVATE_ADDRESS)


async def profile_site(url: str, renderer: Renderer, reuse: Reuse, archive: Fetcher) -> SiteProfile | None:
    """None if the site could not be asked. `archive` gives the last good pages of one that is gone."""
    fetcher = renderer.fetcher
    response, home = await get_page(fetcher, url, reuse, _MOST_BYTES)
    if not response.record.record_id or response.failure in _NOT_ASKED:
        return None
    status, detail = _status(url, response, home)
    profile = _outline(url, fetcher.histories[response.url].latest, status, detail)
    adult = labels_itself_adult(fetcher.folder, response, home)
    if status in (SiteStatus.ONLINE, SiteStatus.REDIRECTED):
        home = (await renderer.show(url, response, home, reuse, is_front_page=True, top_only=True)).document
    elif not response.ok:
        fetcher = archive
        response, home = await get_page(archive, url, reuse)
        status, _ = _status(url, response, home)
        adult = adult or labels_itself_adult(fetcher.folder, response, home)
    # A parking page's label is not the site's, and a bot check that has none says nothing.
    profile = replace(profile, adult=None if status is SiteStatus.PARKED or not (status or adult) else adult)
    if home is None or status not in (SiteStatus.ONLINE, SiteStatus.REDIRECTED):
        return profile
    pages = await _further_pages(home, fetcher, reuse)
    return _described(replace(profile, record_id=response.record.record_id), home, pages)


def unreadable_site(url: str, fetcher: Fetcher, reason: str) -> SiteProfile | None:
    history = fetcher.histories.get(url)
    return history and _outline(url, history.latest, None, reason)


def _outline(url: str, fetch: Fetch, status: SiteStatus | None, detail: str) -> SiteProfile:
    name = hostname(url)
    is_idn = any(label.startswith("xn--") for label in name.split("."))
    return SiteProfile(
        site_key=site_key(url),
        site=registered_domain(name),
        address=url,
        status=status,
        status_detail=detail,
        checked_at=fetch.fetched_at,
        record_id=fetch.record_id,
        idn=is_idn,
        unicode_name=ada_url.idna_to_unicode(name) if is_idn else name,
    )


def _status(url: str, response: Response, home: Document | None) -> tuple[SiteStatus | None, str]:
    code = response.status or 0
    if response.failure:
        return None if response.failure in _HIDDEN else SiteStatus.OFFLINE, response.problem
    if home and is_parked(home):
        return SiteStatus.PARKED, "a parking page or a placeholder"
    if home and (interstitial := find_interstitial(home, code)) and interstitial != Interstitial.SCRIPT_ONLY:
        return None, f"a {interstitial} hides the home page"
    if not response.ok:
        return SiteStatus.OFFLINE if code in (404, 410) or 500 <= code < 600 else None, f"HTTP {code}"
    if home and says_not_found(home):
        return SiteStatus.OFFLINE, "the home page says that it was not found"
    if bare_host(response.url) != bare_host(url):
        return SiteStatus.REDIRECTED, f"redirects to {response.url}"
    return SiteStatus.ONLINE, f"HTTP {code}"


async def _further_pages(home: Document, fetcher: Fetcher, reuse: Reuse) -> dict[PageKind, Document]:
    """The About page is fetched first, since it may link to the others where the home page does not."""
    links, asked = pages_about_site(home), 1
    pages: dict[PageKind, Document] = {}
    for kind in reversed(PageKind):
        for url in links[kind][:_TRIES_OF_A_KIND]:
            if asked == MOST_PAGES:
                return pages
            asked += 1
            if page := await _page(url, home, fetcher, reuse):
                pages[kind] = page
                if kind is PageKind.ABOUT:
                    links = {other: links[other] or urls for other, urls in pages_about_site(page).items()}
                break
    return pages


async def _page(url: str, home: Document, fetcher: Fetcher, reuse: Reuse) -> Document | None:
    hosts = bare_host(url), bare_host(home.url)
    response = await fetcher.get(url, reuse, follow=lambda to: bare_host(to) in hosts, max_bytes=_MOST_BYTES)
    page = document_of(response) if response.ok and response.url != home.url else None
    return page if page and not find_interstitial(page) and not says_not_found(page) else None


def _described(profile: SiteProfile, home: Document, pages: dict[PageKind, Document]) -> SiteProfile:
    links = dict.fromkeys(url for page in (home, *pages.values()) for url in outgoing_links(page))
    profile = replace(
        profile, **asdict(read_home(home)), feeds=_feeds(home), links=tuple(links)[:_MOST_LINKS]
    )
    if (page := pages.get(PageKind.ABOUT)) and (text := about_text(page)):
        profile = replace(profile, about=text, about_page=page.url)
    elif text := blurb(home):
        profile = replace(profile, about=text, about_page=home.url)
    for page in (*(pages[kind] for kind in PageKind if kind in pages), home):
        contacts = Contacts(page, is_home=page is home)
        if not profile.postal_address and (postal := contacts.postal()):
            profile = replace(profile, postal_address=postal, postal_address_page=page.url)
        if not profile.contact_address and (email := contacts.email()):
            profile = replace(profile, contact_address=email, contact_address_page=page.url)
    return profile


def _feeds(home: Document) -> tuple[str, ...]:
    """The feeds declared with <link>; or else, plain links that look like feeds."""
    feeds = advertised_feeds(home)
    declared = {home.resolve(node.attrs.get("href") or "") for node in home.tree.css("link[href]")}
    return tuple([url for url in feeds if url in declared] or feeds)
