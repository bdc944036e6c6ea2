"""Before a recovery: finding a blog's front page and lifetime in an archive, and whether it still lives."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing, closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from ...core.errors import SourceError
from ...core.models.captures import Failure
from ...core.urls import bare_host, path_of
from ...core.urls.identity import page_key
from ...extract.pages.interstitials import Interstitial
from ...extract.pages.text import visible_text
from ...extract.words import letters
from ...fetch.fetcher import Fetcher, never
from ...fetch.responses import Response
from ..blogs.locate import locate
from ..blogs.scope import scope_of
from ..blogs.traps import skip_reason
from ..pages import document_of, get_page
from ..rendering.renderer import Renderer
from .cdx import Copy
from .client import ArchiveClient, ArchiveStop
from .faults import fault_in, unstored
from .fetcher import ArchiveFetcher
from .holdings import Holdings
from .lifetime import Lifetime, first_looks, lifetime_in, next_look
from .sightings import IsSpam, Shows, Sighting, moved_like, named_posts, sighting_of

_MOST_LOOKS = 40
_MOST_HOPS = 3
_PROBES = 3
_CLOSED = ("HTTP 401", "HTTP 403", f"a {Interstitial.LOGIN}")
_A_WHILE = timedelta(days=31)


@dataclass(frozen=True, slots=True)
class Found:
    home: str  # as the archive's copies spell it
    lifetime: Lifetime | None
    problem: str = ""  # why there is no lifetime
    start: str | None = None  # the page to begin at, if the front page has no good copy


@dataclass(frozen=True, slots=True)
class Survey:
    """Nothing that it looks at may be stored, so its fetchers are those of `look_unrecorded`."""

    url: str
    is_spam: IsSpam
    hint: datetime | None = None
    as_of: datetime | None = None
    was_harvested_live: bool = False  # then the harvest itself checks who owns it
    has_login: bool = False  # it is sent only once the blog is taken to be alive

    async def in_archive(self, fetcher: Fetcher) -> Found:
        """Raises SourceError if the archive will not list the blog."""
        assert isinstance(fetcher, ArchiveFetcher)
        found = await self._at(fetcher.archive, self.url)
        if found.lifetime is None:
            found = await self._from_beneath(fetcher.archive, found)
        if found.lifetime is None:
            return found
        if path_of(found.home) == "/" and "?" not in found.home:
            return found
        fetcher.recovery = replace(fetcher.recovery, near=found.lifetime.own[-1].date)
        try:
            home = (await locate(Renderer(fetcher), found.home)).scope.home
        except SourceError:
            home = scope_of(found.home, [], None).home
        if page_key(home) == page_key(found.home):
            return found
        front = await replace(self, hint=self.hint or found.lifetime.own[0].date)._at(fetcher.archive, home)
        return front if front.lifetime else replace(found, home=home, start=found.home)

    async def _from_beneath(self, archive: ArchiveClient, found: Found) -> Found:
        """With no good copy of the given page, begin at another in its folder, the shortest URL first."""
        near = Holdings(scope_of(self.url, [], None).home)
        async with aclosing(archive.beneath(near.prefix, self.as_of)) as pages:
            async for page in pages:
                near.add(page.copies)
                break
        others = (url for url in near.pages() if page_key(url) != page_key(self.url) and not skip_reason(url))
        for url in sorted(others, key=len)[:_PROBES]:
            if (other := await self._at(archive, url)).lifetime:
                return other
        return found

    async def _at(self, archive: ArchiveClient, url: str) -> Found:
        listed = [copy for copy in await archive.copies(url) if copy.date <= (self.as_of or copy.date)]
        copies, hint = _worth_a_look(listed), self.as_of or self.hint
        dates = sorted(copies)
        seen = {date: await self._look(archive, copies[date]) for date in first_looks(dates, hint)}
        carried_on: set[datetime] = set()
        while len(seen) < _MOST_LOOKS:
            lifetime = lifetime_in(list(seen.values()), hint, carried_on)
            if date := next_look([date for date in dates if date not in seen], lifetime):
                seen[date] = await self._look(archive, copies[date])
            elif lifetime and (change := await _carried_on(archive, lifetime)) and change not in carried_on:
                carried_on.add(change)
            else:
                break
        if lifetime := lifetime_in(list(seen.values()), hint, carried_on):
            return Found(lifetime.own[-1].url, lifetime)
        name, by = archive.archive.name, f" up to {self.as_of:%Y-%m-%d}" if self.as_of else ""
        if not listed:
            # pywb answers in the same way for a collection that it does not have.
            doubt = "" if archive.archive.is_wayback_machine else ", or --recover-from is wrong"
            return Found(url, None, f"{name} has no copy of it{by}{doubt}")
        shown = [each.what for each in seen.values()] or [f"HTTP {copy.status}" for copy in listed]
        return Found(
            url, None, f"the copies of it in {name}{by} show only {' or '.join(sorted(set(shown))[:3])}"
        )

    async def _look(self, archive: ArchiveClient, copy: Copy) -> Sighting:
        """Redirects within the site are followed."""
        url = copy.url
        for _ in range(_MOST_HOPS):
            with closing(await archive.get(url, copy.date)) as exchange:
                if exchange.failure == Failure.ERROR:
                    raise ArchiveStop(f"{copy.url} is listed, but {exchange.detail}")
                if exchange.recovered_from and abs(exchange.started_at - copy.date) > _A_WHILE:
                    break  # where the redirect led then is unknown
                response = unstored(exchange)
                if not (target := response.redirects_to) or bare_host(target) != bare_host(url):
                    return sighting_of(response, copy.date, self.is_spam)
            url = target
        return Sighting(copy.date, Shows.NOTHING, "redirects")

    async def on_the_web(self, found: Found, fetcher: Fetcher) -> Sighting | None:
        """What stands at the blog's URL today. None if that is the blog, or may be and must not be seen."""
        lifetime = found.lifetime
        response, _ = await get_page(fetcher, found.home, never)
        if response.status is None and page_key(self.url) == page_key(
            found.home
        ):  # it may have changed scheme
            response, _ = await get_page(fetcher, self.url, never)
        now = sighting_of(response, datetime.now(UTC), self.is_spam)
        if response.failure in (Failure.ROBOTS, Failure.NOARCHIVE) or (
            self.has_login and now.what in _CLOSED
        ):
            # A parker's rules do not count, but only the archive can tell that they are a parker's.
            return now if lifetime and lifetime.after and not self.as_of else None
        if not now.is_site:
            return now
        if lifetime is None or any(
            map(now.is_like if self.was_harvested_live else now.resumes, lifetime.own)
        ):
            return None

        async def served(url: str) -> Response:
            return (await get_page(fetcher, url, never))[0]

        is_same = now.shows == Shows.SITE and await _serves_posts_of(lifetime.own[-1], now, served)
        return None if is_same else now


def _worth_a_look(listed: Sequence[Copy]) -> dict[datetime, Copy]:
    """By date. In a month in which the page was served too, a redirect only changes its scheme or host."""
    served = {f"{copy.date:%Y%m}" for copy in listed if copy.is_good}
    return {
        copy.date: copy
        for copy in listed
        if copy.is_good or (copy.is_redirect and f"{copy.date:%Y%m}" not in served)
    }


async def _carried_on(archive: ArchiveClient, lifetime: Lifetime) -> datetime | None:
    """The date of a site that follows another at either end of a lifetime, and still serves its posts."""
    for old, new in ((lifetime.own[-1], lifetime.next_site), (lifetime.before, lifetime.own[0])):
        if not (old and new and old.shows == new.shows == Shows.SITE):
            continue

        async def served(url: str, since: datetime = new.date) -> Response | None:
            later = [copy for copy in await archive.copies(url) if copy.date >= since and not copy.is_error]
            for _ in range(_MOST_HOPS if later else 0):
                with closing(await archive.get(url, later[0].date)) as exchange:
                    response = unstored(exchange)
                    if not (url := response.redirects_to or ""):
                        body = response.body()
                        return replace(response, body=lambda body=body: body)
            return None

        if await _serves_posts_of(old, new, served):
            return new.date
    return None


async def _serves_posts_of(
    old: Sighting, new: Sighting, served: Callable[[str], Awaitable[Response | None]]
) -> bool:
    posts = dict(named_posts(old)[:_PROBES])
    moved = {to: name for url, name in posts.items() if (to := moved_like(url, new))}
    for url, name in (posts | moved).items():
        response = await served(url)
        page = document_of(response) if response and not fault_in(response) else None
        if page and name in letters(visible_text(page)):
            return True
    return False
