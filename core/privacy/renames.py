"""Recognising a withheld post under another URL, and a withheld comment under another id.

Both are compared by fingerprints, which decisions.jsonl calls `signs`. A sign is `kind:value`, such as
`title:…`. Values made from words are hashes, so the log can keep them without the words.
"""

import heapq
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any
from zlib import crc32

_SHINGLE, _MINHASH_SIZE, _SHORTEST_TEXT, _LONGEST_TEXT = 20, 32, 100, 20_000
_LEAST_RESEMBLANCE = 0.4
_NOT_A_LETTER = re.compile(r"[\W_]+")
_MADE_UP_ID = re.compile(r"[0-9a-f]{16}(~\d+)?")  # a hash of the comment, which changes when it is edited
_SIGN = re.compile(r"sketch:[0-9a-f]+(,[0-9a-f]+)*|(?!sketch)[a-z-]+:\S*")
SHORT_LINK = "short-link:"  # followed by the key of a short link that the page declares
OWN_GUID = "own-guid:"  # the post has a guid that is more than its URL


@dataclass(frozen=True, slots=True)
class Page:
    key: str
    signs: frozenset[str]
    leads_to: frozenset[str] = frozenset()  # where it redirects, and the post whose comments it continues
    short_link: str | None = None  # the key of a guid such as /?p=7
    published: str | None = None
    visits: frozenset[str] = frozenset()  # pages that share a visit were on the blog at the same time


class Pages:
    """Pages that share signs, and which of them are one post."""

    def __init__(self, pages: Iterable[Page], text_of: Callable[[str], str]) -> None:
        self._text_of = text_of
        self._signatures: dict[str, frozenset[int]] = {}
        self._at: defaultdict[str, list[Page]] = defaultdict(list)
        self._leading_to: defaultdict[str, list[Page]] = defaultdict(list)
        self._with: defaultdict[str, list[Page]] = defaultdict(list)
        for page in pages:
            self._at[page.key].append(page)
            for key in page.leads_to:
                self._leading_to[key].append(page)
            for sign in page.signs:
                if sign.startswith(("guid:", "entry:", "title:", "day:", "text:")):
                    self._with[sign].append(page)
        self._common = {sign for sign, holders in self._with.items() if _are_several_posts(holders)}

    def names(self, keys: Collection[str], logged: Iterable[str] = ()) -> set[str]:
        """These page keys, and every other that their posts have had. `logged` are their signs in the log."""
        names, signs = set(keys), frozenset(logged)
        names |= {sign.removeprefix(SHORT_LINK) for sign in signs if sign.startswith(SHORT_LINK)}
        waiting = [page for key in names for page in self._at[key] or [Page(key, frozenset())]]
        waiting = [replace(page, signs=page.signs | signs) for page in waiting]
        while waiting:
            for key in set(self._other_names(waiting.pop(), names)):
                names.add(key)
                waiting += self._at[key] or [Page(key, frozenset())]
        return names

    def signs(self, key: str) -> list[str]:
        """The signs to keep in the log, since a rebuilt database may lack the post as it was."""
        signs = {sign for page in self._at[key] for sign in page.signs}
        signs -= {sign for sign in signs & self._common if not sign.startswith("day:")}
        sketch = self._minhash(Page(key, frozenset())) if signs else ()
        return sorted(signs | {"sketch:" + ",".join(f"{n:x}" for n in sorted(sketch))} if sketch else signs)

    def _other_names(self, post: Page, known: Collection[str]) -> Iterator[str]:
        yield from (page.key for page in self._leading_to[post.key] if page.key not in known)
        if post.short_link and post.short_link not in known and "guid" in _kinds(post.signs - self._common):
            yield post.short_link
        alike = {page for sign in post.signs for page in self._with.get(sign, ()) if page.key not in known}
        yield from (page.key for page in alike if self._is_same(post, page))

    def _is_same(self, post: Page, other: Page) -> bool:
        both = post.signs & other.signs
        shared, distinctive = _kinds(both), _kinds(both - self._common)
        if distinctive & {"guid", "entry"}:
            return True
        is_timed = "time" in _kinds(post.signs) & _kinds(other.signs)
        same_date = ("time" if is_timed else "day") in shared
        is_undated = "day" not in _kinds(post.signs | other.signs)
        if post.visits & other.visits or (OWN_GUID in both and "guid" not in shared):
            # The blog treats them as two posts, so only a copy or a republication counts as the same.
            if "title" in shared and (same_date or is_undated):
                return self._resemble(post, other)
            return "text" in distinctive and same_date and not post.visits & other.visits
        if not _kinds(post.signs) & {"title", "text"}:  # it was withheld before it was ever read
            return "time" in shared and "T00:00:00" not in (other.published or "")
        if "text" in distinctive or (same_date and ("title" in distinctive or {"title", "time"} <= shared)):
            return True
        may_be_edited = ("title" in distinctive or "day" in shared) and "text" not in shared
        return may_be_edited and self._resemble(post, other)

    def _resemble(self, post: Page, other: Page) -> bool:
        one, two = self._minhash(post), self._minhash(other)
        sample = heapq.nsmallest(_MINHASH_SIZE, one | two)
        return sum(n in one and n in two for n in sample) > _LEAST_RESEMBLANCE * len(sample)

    def _minhash(self, page: Page) -> frozenset[int]:
        """The MinHash signature of the page's text. Logs hold these, so the method must not change."""
        if logged := min((sign[7:] for sign in page.signs if sign.startswith("sketch:")), default=""):
            return frozenset(int(n, 16) for n in logged.split(","))
        if page.key not in self._signatures:
            text = _letters(self._text_of(page.key)[:_LONGEST_TEXT])
            starts = range(len(text) - _SHINGLE if len(text) >= _SHORTEST_TEXT else 0)
            hashes = {crc32(text[start : start + _SHINGLE].encode()) for start in starts}
            self._signatures[page.key] = frozenset(heapq.nsmallest(_MINHASH_SIZE, hashes))
        return self._signatures[page.key]


def _are_several_posts(pages: Iterable[Page]) -> bool:
    """Whether a sign is shared by different posts, as when a feed gives every entry the same guid."""
    first: dict[str, object] = {}
    for page in pages:
        mark = page.published or min((sign for sign in page.signs if sign.startswith("title:")), default="")
        if any(first.setdefault(visit, mark) != mark for visit in page.visits):
            return True
    return False


def is_sign(value: object) -> bool:
    return isinstance(value, str) and _SIGN.fullmatch(value) is not None


def comment_signs(comment: Mapping[str, Any]) -> set[str]:
    published = comment["published"] or ""
    parts = {
        "id": comment["id"].partition("~")[0],
        "author": _letters(comment["author"] or ""),
        "text": _letters(comment["text"]) or comment["text"],
        "time": published[:16] if "T" in published else "",
    }
    return {
        f"comment-{kind}:{sha256(value.encode()).hexdigest()[:16]}" for kind, value in parts.items() if value
    }


def is_same_comment(name: str, logged: Iterable[str], comment: Mapping[str, Any]) -> bool:
    """Compare two comments on one post. An id alone proves nothing, as some blogs number them by position."""
    signs = {sign for sign in logged if sign.startswith("comment-")}
    if len(signs) < 2:
        return comment["id"] == name
    shared = _kinds(signs & comment_signs(comment))
    return len(shared) > 1 and bool(shared & {"comment-id", "comment-text"} or _MADE_UP_ID.fullmatch(name))


def _kinds(signs: Iterable[str]) -> set[str]:
    return {sign.partition(":")[0] for sign in signs}


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).casefold()
