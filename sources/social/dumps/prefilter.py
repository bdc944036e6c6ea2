"""Which posts of saved files are wanted: a sure test of a post, and a quick one of a dump's raw line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ....core.models.social import Post, Window
from ..parsing import fields
from .topics import Topic

_VALUE = re.compile(rb'\s*:\s*("?[^",}]*)')
_SUBREDDIT_PREFIX = re.compile(r"^(?:.*/)?r/")


@dataclass(frozen=True, kw_only=True)
class Prefilter:
    """A hit has all the words of one phrase, is in one of the subreddits, and lies within the window."""

    match: tuple[str, ...] = ()
    subreddits: tuple[str, ...] = ()
    window: Window = field(default_factory=Window)


class Matcher:
    def __init__(self, sieve: Prefilter) -> None:
        self.topic = Topic(sieve.match)
        self._subreddits = {_subreddit(name) for name in sieve.subreddits}
        self._window = sieve.window
        self._is_dated = bool(sieve.window.since or sieve.window.until)

    def matches(self, post: Post) -> bool:
        if self._subreddits and _subreddit(post.community or "") not in self._subreddits:
            return False
        if not self._window.holds(post.created_at):
            return False
        addresses = (link.url for link in post.links if not link.on_platform)
        return not self.topic or self.topic.is_in([post.title or "", post.text or ""], addresses)

    def may_match(self, line: bytes) -> bool:
        """False only if `matches` would be false of the Reddit row in this line."""
        if self._subreddits and not any(map(self._may_be_wanted, raw_values(line, b'"subreddit"'))):
            return False
        if self._is_dated and not self._may_be_in_window(line):
            return False
        return not self.topic or self.topic.may_be_in(line)

    def _may_be_wanted(self, subreddit: str) -> bool:
        return "\\" in subreddit or _subreddit(subreddit.lstrip('"')) in self._subreddits

    def _may_be_in_window(self, line: bytes) -> bool:
        moments = [fields.moment(value.lstrip('"')) for value in raw_values(line, b'"created_utc"')]
        return not moments or any(map(self._window.holds, moments))


def raw_values(line: bytes, key: bytes) -> Iterator[str]:
    """The values of a key at any depth, as a crosspost holds its original. Strings keep their first quote."""
    at = line.find(key)
    while at >= 0:
        at += len(key)
        if found := _VALUE.match(line, at):
            yield found[1].decode("latin-1").rstrip()
        at = line.find(key, at)


def _subreddit(name: str) -> str:
    name = name.strip().lower()
    return _SUBREDDIT_PREFIX.sub("", name).strip("/") if "/" in name else name
