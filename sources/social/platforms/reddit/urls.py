"""What a curator may ask of Reddit: the URLs of posts, and searches."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from .....core.errors import SourceError

_ID = r"(?:t3_)?([0-9a-z]{1,13})"
_NAME = r"[0-9a-z_][0-9a-z_.-]*"
_PLACE = rf"/(?:r|u|user)/{_NAME}"
_SHORT = re.compile(rf"/{_ID}", re.IGNORECASE)
_THREAD = re.compile(rf"(?:{_PLACE})?/(?:comments|gallery|duplicates|poll|tb)/{_ID}(?:/.*)?", re.IGNORECASE)
_SHARE = re.compile(rf"{_PLACE}/s/[0-9a-z]+", re.IGNORECASE)
_WIKI = re.compile(rf"/r/({_NAME})/w(?:iki)?(?:/([\w-]+(?:/[\w-]+)*))?", re.IGNORECASE)
_WIKI_TOOL = re.compile(r"pages$|(?:revisions|discussions|settings|edit|create)(?:/|$)")
_LIVE = re.compile(r"/live/(?!create$)([0-9a-z]+)(?:/updates/[\w-]+)?", re.IGNORECASE)
_IN_SUBREDDIT = re.compile(r"(?:https?://(?:\w+\.)?reddit\.com)?/?r/(\S*?)/?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Submission:
    id: str


@dataclass(frozen=True, slots=True)
class Share:
    path: str  # its code is case-sensitive


@dataclass(frozen=True, slots=True)
class Wiki:
    subreddit: str
    page: str

    @property
    def path(self) -> str:
        return f"/r/{self.subreddit}/wiki/{self.page}"


@dataclass(frozen=True, slots=True)
class Live:
    id: str


class Query(NamedTuple):
    subreddits: tuple[str, ...]  # none means all of Reddit
    words: str


def parse_url(url: str) -> Submission | Share | Wiki | Live | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    host = (parts.hostname or "").rstrip(".")
    path = parts.path.rstrip("/").removesuffix(".json").rstrip("/")
    if host in ("redd.it", "www.redd.it"):
        return Submission(found[1].lower()) if (found := _SHORT.fullmatch(path)) else None
    if host != "reddit.com" and not host.endswith(".reddit.com"):
        return None
    if found := _THREAD.fullmatch(path):
        return Submission(found[1].lower())
    if found := _WIKI.fullmatch(path):
        page = (found[2] or "index").lower()
        return None if _WIKI_TOOL.match(page) else Wiki(found[1], page)
    if found := _LIVE.fullmatch(path):
        return Live(found[1].lower())
    return Share(path) if _SHARE.fullmatch(path) else None


def submission_at(target: str) -> Submission | None:
    """The thread that a share link's target, a path or a whole URL, belongs to."""
    found = parse_url(f"https://www.reddit.com{target}" if target.startswith("/") else target)
    return found if isinstance(found, Submission) else None


def query(text: str) -> Query:
    """From `flint water`, `r/Michigan`, `r/Michigan flint water` or `r/Michigan+flint water`."""
    if not (words := text.split()):
        raise SourceError("the search is empty; write reddit:WORDS, reddit:r/NAME or reddit:r/NAME WORDS")
    if found := _IN_SUBREDDIT.fullmatch(words[0]):
        return Query(tuple(map(subreddit, found[1].split("+"))), " ".join(words[1:]))
    return Query((), " ".join(words))


def is_name(name: str) -> bool:
    return bool(re.fullmatch(_NAME, name, re.IGNORECASE))


def subreddit(written: str) -> str:
    name = re.sub(r"^/?[rR]/", "", written.strip()).rstrip("/")
    if not is_name(name):
        raise SourceError(f"{written!r} is not the name of a subreddit; write it like r/Michigan")
    return name
