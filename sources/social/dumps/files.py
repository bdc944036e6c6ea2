"""Posts from a saved file, which is recognised by its content."""

import hashlib
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from ....core.decoding import NOT_TEXT
from ....core.errors import SourceError
from ....core.models.social import Link, Post, PostKind
from ....core.urls import typed_url
from ....core.urls.identity import page_key
from ....core.wording import counted
from ...lists.files import NO_LISTS, ZIP, are_bookmarks, read_list
from ...lists.url_lists import Listed
from ...unpacking import peek, utf8_pieces
from ..base import Reader
from ..parsing.links import distinct
from ..platforms import twitter
from ..registry import readers
from .json_stream import Entry, Unreadable, entries

Keep = Callable[[bytes], bool]

_HEAD = 1 << 20
_LONGEST_LIST = 1 << 26
_MOST_OPENING_FAULTS = 1000  # faults before the first post, after which the file is taken for something else
_WANTED = "Give a thread, search or dump saved as JSON, a Twitter/X archive, or a list of URLs."
_DOWNLOAD_AGAIN = "Download or copy the file again."
_BUNDLE = "is a bundle. Unpack it and give the files inside."
_WRONG_FILES = {
    rb"[\s\0\x1a]*\Z": f"is empty. {_DOWNLOAD_AGAIN}",
    rb"\s*<(?!https?:|www\.)": f"is a web page or XML (perhaps a login or block page), not data. {_WANTED}",
    **NO_LISTS,
    rb"\0{0,3}[ -~]\0{1,3}[ -~]\0": NOT_TEXT,  # UTF-16 or UTF-32 with no byte-order mark
    rb"PK\x03\x04|7z\xbc\xaf|Rar!|(?s:.{257})ustar": _BUNDLE,
}
_JSON = re.compile(rb"""\A\s*\{ | (?:\A|[\r\n])[ \t]*(?:\{\s*" | \[\s*+(?:[{\[] | \]?\s*\Z))""", re.VERBOSE)
_BINARY = re.compile(rb"[\x01-\x08]")
_CURATOR = "curator"  # the `platform` of the entries of a list


class _Fault(NamedTuple):
    place: str
    cause: str
    remedy: str
    foreign: bool = False  # valid JSON, but in no platform's format
    is_damage: bool = False  # to the file itself, which explains any other fault

    def message(self, path: Path) -> str:
        return f"{path}, {self.place}: {self.cause}. {self.remedy}"


class _Numbered(NamedTuple):
    line: int
    post: Post


_Contents = Iterator[_Numbered | _Fault]


def read_file(path: Path, problem: Callable[[str], None]) -> Iterator[Post]:
    """Streams the file's posts and tells `problem` what had to be left out.

    Raises SourceError, always before the first post, if nothing in the file can be read.
    """
    return (post for _, post in numbered_posts(path, problem))


def numbered_posts(
    path: Path, problem: Callable[[str], None], keep: Keep | None = None
) -> Iterator[tuple[int, Post]]:
    """As `read_file`, with line numbers. After the first post, lines that `keep` refuses are not parsed."""
    first, faults = None, []
    with _open(path) as file:
        found = _contents(path, file, problem, keep and (lambda line: first is None or keep(line)))
        for item in islice(found, _MOST_OPENING_FAULTS):
            if isinstance(item, _Numbered):
                first = item
                break
            faults.append(item)
        if first is None and faults:
            raise SourceError(_why_unreadable(path, faults))
        if first is None:
            problem(f"{path} holds no posts. If it should, repeat the search or download that made it.")
            return
        for item in chain(faults, [first], found):
            if isinstance(item, _Numbered):
                yield item
            else:
                problem(item.message(path))


def first_value(path: Path) -> Any:
    """The first JSON object among the file's first few values, if there is one."""
    if path.is_fifo():
        raise SourceError(f"{path} is a pipe, but filtering may read it twice. Give the file itself.")
    with _open(path) as file:
        head, _ = peek(utf8_pieces(file, lambda _: None), _HEAD)
    values = (entry.value for entry in islice(entries(head, iter(())), 10))
    return next((value for value in values if isinstance(value, dict)), None)


def _open(path: Path) -> IO[bytes]:
    try:
        if path.is_dir():
            raise SourceError(f"{path} is a folder. Name the files in it, as in {path / '*.json'}.")
        return path.open("rb")
    except FileNotFoundError:
        raise SourceError(f"{path} does not exist. Check its name and folder.") from None
    except OSError as error:
        cause = f"{path} cannot be opened ({error.strerror})"
        raise SourceError(f"{cause}. Check its name and permissions.") from None


def _why_unreadable(path: Path, faults: list[_Fault]) -> str:
    if known := [fault for fault in faults if not fault.foreign]:
        return (known[-1] if known[-1].is_damage else known[0]).message(path)
    return f"{path} holds no posts in a form that Seedloft knows, and no URL. {_WANTED}"


def _contents(path: Path, file: IO[bytes], problem: Callable[[str], None], keep: Keep | None) -> _Contents:
    damage: list[str] = []
    head, rest = peek(utf8_pieces(file, damage.append), _HEAD)
    if head.startswith(ZIP) and file.seekable() and zipfile.is_zipfile(file):
        return _zipped(path, file, problem)
    if not are_bookmarks(head):
        for pattern, complaint in _WRONG_FILES.items():
            if not damage and re.match(pattern, head):
                raise SourceError(f"{path} {complaint}")
        if (script := twitter.as_json(head)) is not None:
            return _by(twitter.owner_beside(path), _values(entries(script, rest), damage))
        if _JSON.search(head):
            return _values(entries(head, rest, keep), damage)
    return _listed(path, peek(chain([head], rest), _LONGEST_LIST)[0], damage, problem)


def _zipped(path: Path, file: IO[bytes], problem: Callable[[str], None]) -> _Contents:
    try:
        with zipfile.ZipFile(file) as archive:
            if not (scripts := twitter.tweet_scripts(archive)):
                if {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist()):
                    raise SourceError(f"{path} {_BUNDLE}")
                file.seek(0)
                yield from _listed(path, file.read(_LONGEST_LIST), [], problem)
                return
            owner = twitter.owner_inside(archive)
            for name in scripts:
                damage: list[str] = []
                with archive.open(name) as script:
                    head, rest = peek(utf8_pieces(script, damage.append), _HEAD)
                    yield from _by(owner, _values(entries(twitter.as_json(head) or head, rest), damage))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, OSError) as error:
        yield _Fault("inside the zip", f"it is damaged or locked ({error})", _DOWNLOAD_AGAIN, is_damage=True)


def _by(author: str | None, found: _Contents) -> _Contents:
    """The posts, with `author` given to those that name none."""
    for item in found:
        if isinstance(item, _Numbered) and not item.post.author:
            item = _Numbered(item.line, replace(item.post, author=author))
        yield item


def _listed(path: Path, data: bytes, damage: list[str], problem: Callable[[str], None]) -> _Contents:
    if len(data) >= _LONGEST_LIST:
        raise SourceError(f"{path} is not JSON, and is too long for a list (over 64 MB). {_WANTED}")
    is_readable = data.startswith(ZIP) or not _BINARY.search(data)
    posts = _listed_posts(read_list(str(path), data, problem)) if is_readable else []
    if not posts:
        yield _Fault("line 1", "this is not a list", _WANTED, foreign=True)
    yield from (_Numbered(0, post) for post in posts)
    yield from _damaged(damage, data.count(b"\n") + 1)


def _values(values: Iterator[Entry], damage: list[str]) -> _Contents:
    opening = list(islice(values, 2))
    line, platform_readers = 1, readers()
    for entry in chain(opening, values):
        line = entry.last_line
        if isinstance(entry.value, Unreadable):
            yield _Fault(_place(entry), *entry.value.value)
        else:
            yield from _read(entry, platform_readers, whole_file=len(opening) == 1)
    yield from _damaged(damage, line)


def _damaged(damage: list[str], line: int) -> Iterator[_Fault]:
    for cause in damage:
        loss = f"{cause}, so any later posts are missing"
        yield _Fault(f"line {line:,}", loss, _DOWNLOAD_AGAIN, is_damage=True)


def _read(entry: Entry, platform_readers: list[Reader], whole_file: bool) -> _Contents:
    for read in platform_readers:
        if (reading := read(entry.value, whole_file)) is None:
            continue
        yield from (_Numbered(entry.line, post) for post in reading.posts)
        if reading.refusal:
            cause = f"the service sent an error in place of posts ({reading.refusal})"
            yield _Fault(_place(entry), cause, "Save it again while you have access, or use a dump.")
        if reading.skipped:
            count = counted(reading.skipped, "entry", "entries")
            cause = f"left out {count} with no post id, thread id or text"
            yield _Fault(_place(entry), cause, "Export the posts again with all their fields.")
        return
    yield _Fault(_place(entry), "this is not a post", "Remove it, or export the posts again.", foreign=True)


def _place(entry: Entry) -> str:
    first, last = entry.line, entry.last_line
    return f"line {first:,}" if first == last else f"lines {first:,} to {last:,}"


def _listed_posts(entries: Iterable[Listed]) -> list[Post]:
    """One post for each listed page. Its id depends only on the page, not on the list or spelling."""
    pages: defaultdict[str, list[Link]] = defaultdict(list)
    for typed, note in entries:
        is_whole = typed.lower().startswith(("http://", "https://"))
        if url := typed.replace(" ", "%20") if is_whole else typed_url(typed):
            pages[page_key(url)].append(Link(url, note, note))
    return [_listed_post(key, links) for key, links in pages.items()]


def _listed_post(key: str, links: list[Link]) -> Post:
    name = f"{_CURATOR}:{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    links.sort(key=lambda link: not link.anchor)
    return Post(
        id=name,
        platform=_CURATOR,
        kind=PostKind.LISTED,
        thread_id=name,
        title=links[0].anchor or None,
        links=distinct(links),
    )
