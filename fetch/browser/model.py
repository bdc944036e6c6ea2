"""What the browser is given, and what a visit to a page gives back."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field

from ...archive.http_messages import Request
from ...core.errors import SeedloftError

_TRIES_FOR_A_LOOK = 3


class BrowserUnavailable(SeedloftError):
    """A browser that is installed but cannot be started."""


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: Sequence[tuple[str, str]]
    body: bytes  # with its Content-Encoding undone


# The text is the DevTools resource type, such as "Document", "XHR" or "Image". None fails the request.
Answer = Callable[[Request, str], Awaitable[Reply | None]]


@dataclass(frozen=True, slots=True)
class Visit:
    url: str  # where the page was once it had loaded
    dom: bytes | None = None  # HTML in UTF-8
    text: str = ""  # what is visible, line by line
    thumbnail: bytes | None = None  # a JPEG
    requested: Mapping[str, str] = field(default_factory=dict)  # a reader's requests: indexed URL, and type
    dropped: tuple[str, ...] = ()  # trackers and beacons
    streams: tuple[str, ...] = ()  # WebSocket and EventSource URLs
    problem: str | None = None  # a clause, such as "it crashed the browser"
    is_walled: bool = False  # a consent notice still covers the page


@dataclass(frozen=True, slots=True)
class Clickable:
    """An element that is no link, but may lead somewhere."""

    key: str  # the same for this element on any page
    look: str  # the same for elements that are made alike
    label: str
    is_constant: bool  # a menu's item or a title, which leads to one place from every page
    is_relative: bool  # such as "Next", which does not


class Clicks:
    """Where a site's clickable elements led, so that its next pages need few clicks or none."""

    def __init__(self) -> None:
        self._routes: dict[str, dict[str, str | None]] = {}  # by key, then by page
        self._misses: Counter[str] = Counter()
        self._leading: set[str] = set()

    def add(self, element: Clickable, page: str, route: str | None, *, has_opened: bool = False) -> None:
        self._routes.setdefault(element.key, {})[page] = route
        if route:
            self._leading.add(element.look)
        elif not has_opened:
            self._misses[element.look] += 1

    def route(self, element: Clickable, page: str) -> str | None:
        return next(iter(self._known(element, page)), None)

    def is_worth_trying(self, element: Clickable, page: str) -> bool:
        is_given_up = element.look not in self._leading and self._misses[element.look] >= _TRIES_FOR_A_LOOK
        return not is_given_up and not self._known(element, page)

    def _known(self, element: Clickable, page: str) -> set[str | None]:
        """The one result that holds on this page, or nothing."""
        by_page = self._routes.get(element.key, {})
        if page in by_page:
            return {by_page[page]}
        if element.is_relative:
            return set()
        results = set(by_page.values())
        if element.is_constant and len(routes := results - {None}) == 1:
            return routes  # a menu's item leads nowhere on its own page
        return results if len(results) == 1 and len(by_page) > 1 else set()
