"""What a site's robots.txt allows, by RFC 9309, and what a page's robots tags ask."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from protego import Protego

from ..archive.http_messages import HttpHeaders
from ..core.models.captures import Failure
from ..core.settings import FetchSettings
from ..core.urls import bare_host, path_of, typed_url
from .responses import Response

ROBOT_NAME = "Seedloft"
PARSED_BYTES = 512 * 1024
_OUR_NAME = ROBOT_NAME.lower().encode()
_AGENT_LINE = re.compile(rb"^[ \t]*user[ -]?agent[ \t]*:?[ \t]*(\*|[\w-]*).*", re.IGNORECASE | re.MULTILINE)
_INDEX_PAGE = re.compile(r"^([ \t]*allow\b[^#\n]*/index\.html)(?=[\s#]|\Z)", re.IGNORECASE | re.MULTILINE)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_META = re.compile(rb"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|<meta\s([^<>]*+)", re.DOTALL)
_ANY_META = re.compile(rb"<meta\s[^<>]*+")
_ATTRIBUTE = re.compile(rb"""\b(name|content)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*))""")
_HEAD_BYTES = 256 * 1024
_MEANINGS = {b"nofollow": "nofollow", b"none": "nofollow", b"noarchive": "noarchive"}
_TAKE_A_VALUE = (b"max-snippet", b"max-image-preview", b"max-video-preview", b"unavailable_after")


@dataclass(frozen=True, slots=True)
class Refusal:
    failure: Failure
    detail: str


@dataclass(frozen=True, slots=True)
class Robots:
    rules: Protego | None = None
    for_folders: Protego | None = None  # stricter, since Protego takes `Allow: /index.html` to allow `/`
    closed: Refusal | None = None  # set if robots.txt was unreachable, which forbids everything

    @classmethod
    def parse(cls, body: bytes) -> "Robots":
        text = _as_plain_rules(body)
        strict, changes = _INDEX_PAGE.subn(r"\1*", text)
        return cls(Protego.parse(text), Protego.parse(strict) if changes else None)

    def refusal(self, url: str) -> Refusal | None:
        rules = (url.endswith("/") and self.for_folders) or self.rules
        if rules and not rules.can_fetch(url, ROBOT_NAME):
            return Refusal(Failure.ROBOTS, "robots.txt forbids it")
        return self.closed

    @property
    def crawl_delay(self) -> float:
        return (self.rules and self.rules.crawl_delay(ROBOT_NAME)) or 0

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps) if self.rules else []


class RobotsExemptions(Container[str]):
    """The URLs for which the settings let robots.txt and robots tags be ignored."""

    def __init__(self, settings: FetchSettings) -> None:
        self._everywhere = settings.ignore_robots
        urls = filter(None, map(typed_url, settings.ignore_robots_on))
        self._folders = tuple(_as_folder(url) for url in urls)

    def __contains__(self, url: Any) -> bool:
        return self._everywhere or (bool(self._folders) and _as_folder(url).startswith(self._folders))


def _as_folder(url: str) -> str:
    """The final slash keeps /blog from covering /blog-archive."""
    return f"{bare_host(url)}{path_of(url).rstrip('/')}/"


def read_robots(response: Response) -> Robots:
    status, failure = response.status, response.failure
    if failure in (Failure.REDIRECT_LOOP, Failure.NOARCHIVE):  # the site has no real robots.txt
        return Robots()
    if status is None or (failure and not response.record.settled):
        return Robots(closed=Refusal(Failure(failure or Failure.ERROR), response.detail or "no response"))
    if status >= 500 or status == 429:
        return Robots(closed=Refusal(Failure.BACKOFF, f"robots.txt returned HTTP {status}"))
    if status >= 300:
        return Robots()
    return Robots.parse(response.body())


def _as_plain_rules(body: bytes) -> str:
    text = body[:PARSED_BYTES].removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")
    if len(body) > PARSED_BYTES:  # drop the cut line, since a shortened path would match more URLs
        text = text.rpartition(b"\n")[0]

    def product_token(line: re.Match[bytes]) -> bytes:
        """Reduce a name to its product token. Protego would match `Seed`, but not `Seedloft/1.0`."""
        return b"User-agent: " + (line[1] if line[1].lower() in (b"*", _OUR_NAME) else b"another")

    return _NOT_ASCII.sub(lambda byte: b"%%%02X" % byte[0][0], _AGENT_LINE.sub(product_token, text)).decode()


def page_directives(head: HttpHeaders, html: bytes) -> tuple[set[str], set[str]]:
    """The `nofollow` and `noarchive` directives in X-Robots-Tag and <meta>: for all robots, and for ours."""
    said: list[tuple[bytes, bytes]] = []
    for value in head.every("X-Robots-Tag"):
        agent = b"robots"
        for part in value.lower().split(b","):
            name, colon, rest = part.strip().partition(b":")
            if colon and name not in _TAKE_A_VALUE and b" " not in name:
                agent, part = name, rest
            said.append((agent, part))
    top = html[:_HEAD_BYTES].lower()
    # Skipping comments and scripts is slow, so do it only if some <meta> has a directive that matters.
    for tag in _META.findall(top) if _may_restrict(top) else ():
        if b"robots" in tag or _OUR_NAME in tag:
            attributes = {name: b"".join(value) for name, *value in _ATTRIBUTE.findall(tag)}
            said.append((attributes.get(b"name", b"").strip(), attributes.get(b"content", b"")))

    if not said:
        return set(), set()

    def said_to(robot: bytes) -> set[str]:
        words = b",".join(re.sub(rb":\s*\w*", b"", text) for agent, text in said if agent == robot)
        return {_MEANINGS[word] for word in re.findall(rb"[\w-]+", words) if word in _MEANINGS}

    return said_to(b"robots"), said_to(_OUR_NAME)


def _may_restrict(lowered: bytes) -> bool:
    tags = b" ".join(_ANY_META.findall(lowered))
    return any(word in tags for word in _MEANINGS)
