"""What an archive lists of one blog, and the order in which to try a URL's copies. No I/O."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from ...core.urls import bare_host, origin, path_of
from ...core.urls.identity import page_key
from .cdx import Copy
from .sightings import Sighting

MOST_URLS = 200_000
_NEWEST_KEPT, _OLDEST_KEPT = 6, 2
_MOST_TWINS = 3
_ONE_CRAWL = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Period:
    """The span from which copies are taken. Both ends belong to it, and None leaves an end open."""

    since: datetime | None = None
    until: datetime | None = None

    def __contains__(self, date: datetime) -> bool:
        return (self.since or date) <= date <= (self.until or date)


@dataclass(slots=True)
class Holdings:
    """The copies of the URLs beneath `prefix` from one period. A few are kept for each URL."""

    prefix: str
    period: Period = Period()
    fronts: Sequence[Sighting] = ()  # of the blog's front page, oldest first
    was_taken_over: bool = False  # something else has been seen there since
    lapses: Sequence[Period] = ()  # in which it was not the blog's for a time
    is_cut: bool = False  # the archive may hold more, as when it lists over MOST_URLS
    by_page: dict[str, list[Copy]] = field(default_factory=dict)  # oldest first

    def is_in_doubt(self, date: datetime) -> bool:
        """Whether the site may have been in other hands then, since its front page was not seen."""
        if not self.fronts or any(abs(date - front.date) <= _ONE_CRAWL for front in self.fronts):
            return False
        return date > self.fronts[-1].date or any(date in lapse for lapse in self.lapses)

    def add(self, copies: Iterable[Copy]) -> None:
        for copy in copies:
            if copy.date not in self.period or not self.covers(copy.url):
                continue
            key = page_key(copy.url)
            if key not in self.by_page and len(self.by_page) >= MOST_URLS:
                self.is_cut = True
            else:
                self.by_page[key] = _thinned(self.by_page.get(key, []), copy)

    def is_on_its_host(self, url: str) -> bool:
        return bare_host(url) == bare_host(self.prefix)

    def covers(self, url: str) -> bool:
        return self.is_on_its_host(url) and f"{path_of(url)}/".startswith(path_of(self.prefix))

    def of(self, url: str) -> list[Copy]:
        return self.by_page.get(page_key(url), [])

    def has_all_of(self, url: str) -> bool:
        """Whether no content that the URL had in the period was dropped from its list."""
        good = sum(copy.is_good for copy in self.of(url))
        return self.covers(url) and not self.is_cut and good < _OLDEST_KEPT + _NEWEST_KEPT

    def __iter__(self) -> Iterator[Copy]:
        return (copy for copies in self.by_page.values() for copy in copies)

    @property
    def dates(self) -> str:
        """In words, the days of the first good copy and of the last that is surely the blog's."""
        dates = [
            copy.date
            for copy in self
            if copy.is_good and not (self.was_taken_over and self.is_in_doubt(copy.date))
        ]
        dates += [front.date for front in self.fronts]
        first, last = min(dates).date(), max(dates).date()
        return f"from {first} alone" if first == last else f"from {first} to {last}"

    def pages(self) -> list[str]:
        """A URL for each HTML page that has a good copy."""
        good = (
            [copy.url for copy in reversed(copies) if _may_be_page(copy)] for copies in self.by_page.values()
        )
        return [min(urls, key=lambda url: len(_spelling(url).partition("?")[2])) for urls in good if urls]

    def shared_digests(self) -> set[str]:
        """What many pages have, as when a site gives a notice or its front page for any URL."""
        pages = (copies for key, copies in self.by_page.items() if "?" not in key)
        counts = Counter(
            digest for copies in pages for digest in {c.digest for c in copies if _may_be_page(c)}
        )
        fronts = {copy.digest for copy in self.of(self.prefix)}
        return {
            digest
            for digest, count in counts.items()
            if digest and count > (1 if digest in fronts else _MOST_TWINS)
        }


def _may_be_page(copy: Copy) -> bool:
    return copy.is_good and copy.mime in ("", "unk", "text/html", "application/xhtml+xml")


def _thinned(held: list[Copy], new: Copy) -> list[Copy]:
    """Keeps the last copy of each content. Errors and redirects never push out a good copy."""
    if twin := next((copy for copy in held if new.digest and copy.digest == new.digest), None):
        new = replace(new, status=new.status or twin.status, mime=new.mime or twin.mime)  # for a revisit
    latest = {
        (_spelling(copy.url), copy.status, copy.digest or copy.date): copy
        for copy in sorted([*held, new], key=lambda copy: copy.date)
    }
    copies = sorted(latest.values(), key=lambda copy: copy.date)
    good = [copy for copy in copies if copy.is_good]
    kept = {
        *good[:_OLDEST_KEPT],
        *good[-_NEWEST_KEPT:],
        *[copy for copy in copies if copy.is_redirect][-2:],
        *[copy for copy in copies if copy.is_error][-1:],
    }
    return [copy for copy in copies if copy in kept]


def _spelling(url: str) -> str:
    """Archives take http and https, and a host with and without www, for one site."""
    return url[len(origin(url)) :]


def is_same_place(url: str, other: str) -> bool:
    return bare_host(url) == bare_host(other) and _spelling(url) == _spelling(other)


def in_order_of_trying(
    url: str, copies: Iterable[Copy], near: datetime | None = None, shared: Container[str] = ()
) -> list[Copy]:
    """The latest or nearest first, but those with a `shared` digest or another spelling last. No errors."""

    def rank(copy: Copy) -> tuple[bool, bool, float, bool]:
        distance = abs((copy.date - near).total_seconds()) if near else -copy.date.timestamp()
        return copy.digest in shared, not is_same_place(url, copy.url), distance, copy.is_redirect

    usable = (copy for copy in copies if copy.is_good or (copy.is_redirect and is_same_place(url, copy.url)))
    return sorted(usable, key=rank)
