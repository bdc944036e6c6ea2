"""The posts of several saved files that pass the filters, with submissions joined to their comments.

Files of submissions are read first, so that most comments are known to be wanted when they are read.
A file is read again only for posts that came before the hit that selected their thread. Only the place
of each hit is remembered, so memory grows with the number of hits, not with the size of the files.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ....core.errors import SourceError
from ....core.models.social import Post, PostKind
from ..platforms.reddit import shapes
from ..platforms.reddit.posts import PLATFORM
from .files import first_value, numbered_posts, read_file
from .prefilter import Matcher, Prefilter, raw_values

_THREAD = f"{PLATFORM}:t3_"
_PLAIN_LINK = re.compile(rb'"link_id"\s*:\s*"(?:t3_)?([0-9A-Za-z]+)"')

_Place = tuple[int, int, int]  # file, line, and post within the line
_START: _Place = (-1, 0, 0)
_Found = Iterator[tuple[Path, Post | SourceError]]


@dataclass
class _File:
    path: Path
    row_kind: str | None  # of its first row, if it is a Reddit dump
    has_roots: bool = False
    has_replies: bool = False


def read_files(
    paths: Sequence[Path],
    prefilter: Prefilter,
    known_threads: Collection[str],
    problem: Callable[[str], None],
) -> _Found:
    """Yields each wanted post with its file. A file that fails yields its error, and the others go on.

    A matching root post brings all its replies, as does a known thread. A matching reply brings its root.
    """
    files: list[_File] = []
    for path in dict.fromkeys(paths):
        try:
            if not prefilter:
                yield from ((path, post) for post in read_file(path, problem))
            else:
                files.append(_File(path, shapes.row_kind(first_value(path))))
        except SourceError as error:
            yield path, error
    files.sort(key=lambda file: file.row_kind == "t1")
    join = _Join(prefilter, known_threads)
    for number, file in enumerate(files):
        yield from _guarded(file, join.first_reading(number, file, problem))
    for number, file in enumerate(files):
        if join.may_have_missed(number, file):
            yield from _guarded(file, join.second_reading(number, file))


def _guarded(file: _File, posts: Iterator[Post]) -> _Found:
    try:
        yield from ((file.path, post) for post in posts)
    except SourceError as error:
        yield file.path, error


class _Join:
    def __init__(self, prefilter: Prefilter, known_threads: Collection[str]) -> None:
        self._matcher = Matcher(prefilter)
        self._hits_left = prefilter.window.limit
        self._last_hit = _START
        self._last_opened = _START
        self._opened = dict.fromkeys(known_threads, _START)  # wanted threads, with the place of their hit
        self._lacking: set[str] = set()  # threads with a matching reply, whose root is still to be read
        self._rooted: set[str] = set()  # every thread that was ever in `_lacking`

    def first_reading(self, number: int, file: _File, problem: Callable[[str], None]) -> Iterator[Post]:
        def may_be_wanted(line: bytes) -> bool:
            return self._may_belong(file, line) or (self._hits_left != 0 and self._matcher.may_match(line))

        for place, post in _placed(number, file, may_be_wanted, problem):
            is_reply = post.kind is PostKind.REPLY
            file.has_replies |= is_reply
            file.has_roots |= not is_reply
            if self._hits_left != 0 and self._matcher.matches(post):
                yield self._hit(post, place)
            elif post.thread_id in self._opened or (not is_reply and post.thread_id in self._lacking):
                yield post
            if not is_reply:
                self._lacking.discard(post.thread_id)

    def _hit(self, post: Post, place: _Place) -> Post:
        self._last_hit = place
        if self._hits_left is not None:
            self._hits_left -= 1
        thread = post.thread_id
        if post.kind is not PostKind.REPLY:
            self._opened.setdefault(thread, place)
            self._last_opened = place
            return post
        if thread not in self._opened and thread not in self._rooted:
            self._rooted.add(thread)
            self._lacking.add(thread)
        # A reply counts as a search hit only if it matched words, and not just a date or a subreddit.
        return replace(post, standalone=True) if self._matcher.topic else post

    def may_have_missed(self, number: int, file: _File) -> bool:
        missed_replies = file.has_replies and self._last_opened[0] >= number
        return missed_replies or (file.has_roots and bool(self._lacking))

    def second_reading(self, number: int, file: _File) -> Iterator[Post]:
        for place, post in _placed(number, file, lambda line: self._may_belong(file, line), lambda _: None):
            if post.kind is PostKind.REPLY:
                was_missed = place < self._opened.get(post.thread_id, _START)
            else:
                was_missed = post.thread_id in self._lacking
                self._lacking.discard(post.thread_id)
            if was_missed and not (place <= self._last_hit and self._matcher.matches(post)):
                yield post
            if not self._lacking and place >= self._last_opened:
                return

    def _may_belong(self, file: _File, line: bytes) -> bool:
        """Whether a raw line may belong to a wanted thread. False only if it certainly does not."""
        at = line.find(b"link_id")  # searching is faster without the quotes, which JSON is full of
        if at > 0 and (link := _PLAIN_LINK.match(line, at - 1)):
            file.has_replies = True
            return _THREAD + link[1].decode() in self._opened
        if b'"title"' not in line or b'"body"' in line:  # perhaps a comment that names its thread otherwise
            return True
        file.has_roots = True
        names = (name[1:].removeprefix("t3_") for name in raw_values(line, b'"id"') if name.startswith('"'))
        threads = [_THREAD + name for name in names]
        return not threads or any(thread in self._opened or thread in self._lacking for thread in threads)


def _placed(
    number: int, file: _File, may_be_wanted: Callable[[bytes], bool], problem: Callable[[str], None]
) -> Iterator[tuple[_Place, Post]]:
    posts = numbered_posts(file.path, problem, may_be_wanted if file.row_kind else None)
    previous, index = 0, 0
    for line, post in posts:
        previous, index = line, index + 1 if line == previous else 0
        yield (number, line, index), post
