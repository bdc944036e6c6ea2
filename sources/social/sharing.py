"""Who else shared a page: which of its URLs may be sent to a platform, and which hits are worth reading."""

import re
from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import unquote

from ...core.models.social import Post
from ...core.privacy.credentials import without_logins
from ...core.privacy.redaction import redact
from ...core.urls import host, hostname, web_url
from ...core.urls.identity import best_spellings, page_key, without_tracking
from ...fetch.ssrf import is_public_name

_MOST_SPELLINGS = 2  # each costs a search on each platform
_LONGEST_URL = 1000
_ORIGIN = re.compile(r"https?://[^/?#&]+")
_IPV4_ADDRESS = re.compile(r"[\d.]+")
_PRIVATE_NAME = re.compile(
    r"(?:^|\.)(?:intranet|internal)\.|\.(?:intranet|corp|home|lan|localdomain|onion)\.?$"
)


@dataclass(frozen=True, slots=True)
class Page:
    spellings: tuple[str, ...]  # what the platforms are asked for
    keys: frozenset[str]  # a post shares the page if it links to any of these


@dataclass(frozen=True, slots=True)
class Confidential:
    """`url in confidential` if no platform may be told of the URL."""

    withheld: Container[str]
    keys: Container[str]  # of pages that are rejected, or were fetched with a login
    hosts: Container[str]  # on the curator's own network
    marks: Container[str] = ()  # may hold a page's `login_mark`

    def __contains__(self, url: str) -> bool:
        carried = filter(None, map(web_url, _ORIGIN.findall(unquote(url))))  # as a web archive's URL does
        is_private = any(map(self._is_private, [url, *carried]))
        has_secret = redact(url) != url or login_mark(url) in self.marks
        return is_private or has_secret or url in self.withheld or page_key(url) in self.keys

    def _is_private(self, url: str) -> bool:
        name = hostname(url)
        return bool(
            name != host(url)  # it has a port of its own, or is an IPv6 address
            or name in self.hosts
            or not is_public_name(name)
            or _IPV4_ADDRESS.fullmatch(name)
            or _PRIVATE_NAME.search(name)
        )


def login_mark(url: str) -> str:
    """The stored name that says that a page's URL came with a password, which is never stored."""
    return f"login {sha256(page_key(without_logins(url)).encode()).hexdigest()}"


def page_to_look_up(url: str, variants: Sequence[str], confidential: Confidential) -> Page | None:
    """None if the page is confidential. A variant that is confidential is only left unsaid."""
    if not (normal := web_url(url)) or normal in confidential or len(normal) > _LONGEST_URL:
        return None
    shared = [each for each in map(web_url, variants) if each and each not in confidential]
    # A redirector's URL is unwrapped here, so what it held is checked too.
    best = [each for urls in ([normal], shared) for each in best_spellings(urls) if each not in confidential]
    spellings = tuple(dict.fromkeys(without_tracking(each) for each in best if len(each) <= _LONGEST_URL))
    keys = frozenset(map(page_key, [url, *variants]))
    return Page(spellings[:_MOST_SPELLINGS], keys) if spellings else None


def linking_to(page: Page, hits: Iterable[Post]) -> list[Post]:
    """The hits that really link to the page, since platforms match URLs loosely."""
    return [
        hit for hit in hits if not hit.deleted and any(page_key(link.url) in page.keys for link in hit.links)
    ]


def one_for_each_thread(hits: Iterable[Post], held: Collection[str]) -> list[Post]:
    """Of the hits that are not `held`. Those likeliest to lead to other links come first."""
    best: dict[str, Post] = {}
    for hit in sorted(hits, key=_promise, reverse=True):
        if hit.id not in held:
            best.setdefault(hit.thread_id, hit)
    return list(best.values())


def _promise(hit: Post) -> tuple[int, int]:
    return len(hit.links) + (hit.replies or 0), hit.votes or 0
