"""URLs that are not worth a request, and crawler traps: families of URLs that never end."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from ...core.urls import path_of, route_as_path
from ...extract.requisites.linked_files import kind_of_file
from .platforms import post_of_comment_link

_REPLY_LINK = "a reply link"
_SKIPPED = {
    _REPLY_LINK: r"[?&](replytocom|replyto|reply|showcomment|unapproved)=|/comment/reply/",
    "a share link": r"[?&](share|like|like_comment|action=(like|share|print)|print|format=pdf)\b"
    r"|/(print|email)/$",
    "a login or admin page": r"/(wp-login\.php|wp-admin/|xmlrpc\.php|user/(login|register|password)|cdn-cgi/)"
    r"|/(log|sign)-?(in|out|up)(/|\.php)?(\?|$)|[?&](redirect_to|destination)=",
    "a search": r"[?&](s|search|query)=[^&]|/search/?\?([^?]*&)?q=",
    "a feed or an API": r"/(feed|rss2?|atom|trackback|embed)/?$"
    r"|/feeds?/(atom|rss|posts|comments|\d)|[?&]feed="
    r"|/wp-json/|\.(xml|rss|atom|rdf|json)$",
}
_SKIP_PATTERNS = {reason: re.compile(pattern, re.IGNORECASE) for reason, pattern in _SKIPPED.items()}
_PAGER = re.compile(
    r"page[ds]?[/=_-]?\d|index\d|updated-max=|(start|offset|skip|before)=|/archives?(/|\.html)?$"
)
# Without permalinks, these are the ordinary URLs of WordPress's listings.
_PLAIN_LISTING = re.compile(r"\?(paged|(cat|tag|author|m)=[^&?]+&paged|cat|tag|author|m)=[^&?]+$")
_LONGEST_URL = 2000
_MOST_REPEATS = 2
FRUITLESS_PAGES = 24
FRUITLESS_QUERIES = 6
MOST_GENERATED = 500  # a program can make up new text without end


@lru_cache(maxsize=16)  # the frontier asks about each new URL twice in a row
def skip_reason(url: str) -> str | None:
    names = [name for name in path_of(url).split("/") if name and not name.isdigit()]
    if len(url) > _LONGEST_URL or (len(names) > 2 and max(Counter(names).values()) > _MOST_REPEATS):
        return "a URL that grows without end"
    if post_of_comment_link(url):
        return _REPLY_LINK
    return next((reason for reason, pattern in _SKIP_PATTERNS.items() if pattern.search(url)), None)


def is_file(url: str) -> bool:
    return kind_of_file(url) is not None


def leads_to_older_posts(url: str) -> bool:
    return _PAGER.search(url) is not None


def family(url: str) -> str:
    """What a calendar's or a pager's URLs share: the query's names, or else the path without numbers."""
    path, _, query = route_as_path(url).partition("?")
    if query:
        return "?" + "&".join(sorted({pair.partition("=")[0] for pair in query.split("&")}))
    return re.sub(r"\d+", "0", path_of(path))


class TrapDetector:
    """Refuses a family of URLs after a run of its pages has shown nothing new.

    It refuses only URLs with a query, and URLs that nothing but such fruitless pages link to.
    """

    def __init__(self) -> None:
        self._fruitless: Counter[str] = Counter()
        self._shown: set[int] = set()
        self._suspects: set[str] = set()
        self._from_their_like: set[str] = set()
        self._generated: Counter[str] = Counter()

    def refuses(self, url: str) -> bool:
        if "?" in url and "?page_id=" not in url:  # those are WordPress's standing pages
            return self._fruitless[family(url)] >= FRUITLESS_QUERIES
        return url in self._suspects and self._fruitless[family(url)] >= FRUITLESS_PAGES

    def note_fruitful(self, url: str, links: Sequence[str]) -> None:
        self._fruitless[family(url)] = 0
        if self._suspects:
            self._suspects.difference_update(links)

    def note_fruitless(self, url: str, new_links: Sequence[str] = ()) -> None:
        self._fruitless[family(url)] += 1
        self._suspects.update(new_links)

    def note_new_content(self, url: str, links: Sequence[str], new_links: Sequence[str]) -> None:
        """It is fruitful, until very many pages of a family have been found only through each other."""
        own = family(url)
        self._generated[own] += url in self._from_their_like
        self._from_their_like.update(link for link in new_links if family(link) == own)
        if url in self._from_their_like and self._generated[own] > MOST_GENERATED:
            self.note_fruitless(url, new_links)
        else:
            self.note_fruitful(url, links)

    def shows_something_new(self, url: str, shown: Sequence[str]) -> bool:
        """Whether no earlier page showed this set of posts and files, even if each of them is known."""
        signature = hash(frozenset(shown))
        is_new = signature not in self._shown and ("?" not in url or bool(_PLAIN_LISTING.search(url)))
        self._shown.add(signature)
        return is_new
