"""The demo's invented event, as read from content/. To vary it, copy a record with `dataclasses.replace`."""

import re
import tomllib
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import TypeAdapter

Record = TypeVar("Record")


def slug(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))


@dataclass(frozen=True, kw_only=True)
class Writing:
    title: str
    published: datetime
    text: str  # Markdown
    picture: str | None = None  # its caption

    @property
    def picture_path(self) -> str:
        return f"/images/{slug(self.picture or '')}.svg"


@dataclass(frozen=True, kw_only=True)
class Article(Writing):
    url: str
    site: str


@dataclass(frozen=True)
class News:
    articles: tuple[Article, ...]
    redirects: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Comment:
    id: int
    author: str
    text: str
    to: int | None = None


@dataclass(frozen=True, kw_only=True)
class Post(Writing):
    author: str
    tags: tuple[str, ...] = ()
    comments: tuple[Comment, ...] = ()

    def replies(self, to: int | None = None) -> list[Comment]:
        return [comment for comment in self.comments if comment.to == to]

    def time_of(self, comment: Comment) -> datetime:
        return self.published + timedelta(minutes=25 * (self.comments.index(comment) + 1))


@dataclass(frozen=True, kw_only=True)
class Blog:
    url: str
    title: str
    tagline: str
    platform: Literal["wordpress", "static", "app"]  # decides URLs, feeds and paging
    theme: Literal["hatom", "microdata", "shell"]  # decides the markup
    posts: tuple[Post, ...]

    def link(self, post: Post) -> str:
        section = f"{post.published:%Y/%m/%d}" if self.platform == "wordpress" else "notes"
        return f"{self.url}{section}/{slug(post.title)}/"


@dataclass(frozen=True, kw_only=True)
class Reply:
    id: str
    to: str
    author: str
    votes: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Thread:
    file: str
    id: str
    title: str
    author: str
    posted: datetime
    votes: int
    text: str = ""
    link: str | None = None
    replies: tuple[Reply, ...] = ()


@dataclass(frozen=True)
class Wiki:
    file: str
    edited: datetime
    text: str


@dataclass(frozen=True)
class Discussion:
    topic: str
    subreddit: str
    wiki: Wiki
    threads: tuple[Thread, ...]


def discussion() -> Discussion:
    return _read("threads", Discussion)


def news() -> News:
    return _read("news", News)


def blogs() -> list[Blog]:
    return [_read("millstreet-diary", Blog), _read("gauge-notes", Blog)]


def script_drawn_blog() -> Blog:
    return _read("the-ladle", Blog)


def _read(name: str, kind: type[Record]) -> Record:
    text = (Path(__file__).parent / "content" / f"{name}.toml").read_text(encoding="utf-8")
    return TypeAdapter(kind).validate_python(tomllib.loads(text))
