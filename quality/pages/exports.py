"""Which blog and which post of a harvest an owner's export is of, and which of the two readings to show."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...core.models.harvests import PostFlag
from ...core.text import WORD

_MOST_REDIRECTS = 10
# Shares of a text's words. A theme adds buttons and captions, and a platform replaces shortcodes.
_ALIKE, _NEARLY_ALL = 0.5, 0.9
_PART_OF_THE_TEXT = (PostFlag.TEASER, PostFlag.SHORT)


@dataclass(frozen=True, slots=True)
class KnownPost:
    """Enough of a reading to recognise its post."""

    page_key: str
    post_key: str
    url: str
    guid: str | None
    title: str | None
    day: str | None
    imported: str | None = None  # which import gave it


def place_posts(
    exported: Sequence[KnownPost], captured: Sequence[KnownPost], moves: Mapping[str, str]
) -> dict[str, tuple[str, str]]:
    """The post key and URL for each exported page key. Both lists are oldest first.

    `moves` has the page key that each redirecting one leads to.
    """
    at_key = {post.page_key: post for post in captured}
    of_post = {
        post.post_key: post for post in (*captured, *(p for p in captured if p.page_key == p.post_key))
    }
    latest = {post.page_key: post for post in exported}
    renamed = {post.guid: post for post in exported if post.guid}
    by_guid = _sole(of_post.values(), lambda post: post.guid)
    unlisted = (post for key, post in of_post.items() if key not in latest)
    by_title, namesakes = _sole(unlisted, _title_and_day), Counter(map(_title_and_day, latest.values()))
    arrivals = Counter(moves[key] for key in latest if key in moves)

    def place(post: KnownPost) -> tuple[str, str]:
        key = _end_of(post.page_key, moves)
        # Sites also redirect a deleted post to some other one.
        if (there := at_key.get(key)) and (key == post.page_key or _are_alike(post, there)):
            found = there
        elif key != post.page_key and not there and arrivals[moves[post.page_key]] == 1 and key not in latest:
            return key, post.url
        else:
            found = at_key.get(post.page_key) or by_guid.get(post.guid)
            if not found and namesakes[_title_and_day(post)] == 1:
                found = by_title.get(_title_and_day(post))
        found = found and of_post[found.post_key]
        return (found.post_key, found.url) if found else (post.page_key, post.url)

    def newest(post: KnownPost) -> KnownPost:
        """A later export may have the post at another URL. Copies of a post may share a guid too."""
        later = renamed.get(post.guid or "", post)
        return later if later.imported != post.imported and _are_alike(post, later) else post

    return {key: place(newest(post)) for key, post in latest.items()}


def _end_of(key: str, moves: Mapping[str, str]) -> str:
    for _ in range(_MOST_REDIRECTS):
        key = moves.get(key, key)
    return key


def _sole(posts: Iterable[KnownPost], sign: Callable[[KnownPost], Hashable]) -> dict[Hashable, KnownPost]:
    """By each sign that only one of the posts has."""
    found: defaultdict[Hashable, list[KnownPost]] = defaultdict(list)
    for post in posts:
        found[sign(post)].append(post)
    return {value: same[0] for value, same in found.items() if value and len(same) == 1}


def _title_and_day(post: KnownPost) -> tuple[str, str] | None:
    title = "".join(_words(post.title))
    return (title, post.day) if title and post.day else None


def _are_alike(one: KnownPost, other: KnownPost) -> bool:
    return _words(one.title) == _words(other.title) or bool(one.day and one.day == other.day)


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """One reading of a post. Its times are in any one unit."""

    title: str | None
    text: str
    seen: int  # when it was last captured, or was imported
    flag: str | None = None
    held_back: bool = False
    is_from_feed: bool = False
    is_exported: bool = False
    edited: int | None = None  # as the export says
    restricted: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    """Readings are named by their places in the list that was weighed."""

    shown: int | None  # the exported reading to show, if that is better than any capture
    repeats: frozenset[int]  # these are no versions, since another reading stands for the same text


def weigh_exports(readings: Sequence[Reading]) -> Verdict:
    """For the readings of one post, of which at least one is exported."""
    words = [set(_words(reading.text)) for reading in readings]
    captures = [at for at, reading in enumerate(readings) if not reading.is_exported]
    exports = [at for at, reading in enumerate(readings) if reading.is_exported]
    exports.sort(key=lambda at: (readings[at].edited or 0, readings[at].seen))
    # The last of each text. A post that has only moved or been retagged is no new version.
    distinct = sorted(
        {(readings[at].title, readings[at].text): at for at in exports}.values(), key=exports.index
    )
    newest, repeats = distinct[-1], set(exports) - set(distinct)

    def is_same_version(capture: int, export: int) -> bool:
        page, own = readings[capture], readings[export]
        if page.flag in _PART_OF_THE_TEXT:
            return True
        if own.edited and own.edited > page.seen and not page.is_from_feed:
            return words[export] <= words[capture] and _share(words[capture], words[export]) >= _NEARLY_ALL
        return max(_share(words[export], words[capture]), _share(words[capture], words[export])) >= _ALIKE

    twins: dict[int, int] = {}  # for a capture, the exported reading that is most like it
    for at in captures:
        if alike := [export for export in distinct if is_same_version(at, export)]:
            twins[at] = min(alike, key=lambda export: len(words[export] ^ words[at]))

    accepted = [at for at in captures if not readings[at].held_back]
    best = max(accepted, key=lambda at: readings[at].seen, default=None)
    if best is None or _is_better(readings, words, newest, best, twins.get(best)):
        stood_for = {at for at, twin in twins.items() if twin == newest and (at == best or readings[at].flag)}
        return Verdict(newest, frozenset(repeats | stood_for | set(twins.values()) - {newest}))
    return Verdict(None, frozenset(repeats | set(twins.values())))


def _is_better(
    readings: Sequence[Reading], words: Sequence[set[str]], export: int, capture: int, twin: int | None
) -> bool:
    own, page = readings[export], readings[capture]
    if page.flag or page.is_from_feed:
        return bool(words[export]) or not words[capture]
    if own.restricted and _share(words[export], words[capture]) < _NEARLY_ALL:
        return True
    is_edited_since = own.edited > page.seen if own.edited else twin is not None and own.seen > page.seen
    return twin != export and is_edited_since


def _share(words: set[str], other: set[str]) -> float:
    """How many of these words the other text has. Two texts without words are alike."""
    return len(words & other) / len(words) if words else 1


def _words(text: str | None) -> list[str]:
    return WORD.findall((text or "").casefold())
