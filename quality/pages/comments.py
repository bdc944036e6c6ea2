"""Which comments of one post, from a harvest and from exports, are the same, and their ids and parents."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from string import digits

from ...core.models.blogs import Comment
from ...core.text import WORD

_OPENING = 60  # letters


class Source(IntEnum):
    """Of the copies of a comment, the earliest source's is shown."""

    HARVEST = 0
    SERVICE_EXPORT = 1
    BLOG_EXPORT = 2


@dataclass(frozen=True, slots=True)
class Copy:
    """A comment as one source has it."""

    source: Source
    comment: Comment
    instant: int | None = None  # of its publication, in any one unit


@dataclass(frozen=True, slots=True)
class Joined:
    comment: Comment  # its first copy, with the parent, author or date that only another has
    copies: tuple[int, ...]  # their places in the list that was given


def join_comments(copies: Sequence[Copy]) -> list[Joined]:
    """Each comment of a post once, in the order of `copies`, which are sorted by source.

    An id that an earlier comment has gets a suffix, as in `7~2`. An export's parent is looked up in its own
    source, since sources number their comments differently.
    """
    firsts = _first_copies(copies)
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for at, first in enumerate(firsts):
        groups[first].append(at)

    ids, uses = dict[int, str](), Counter[str]()
    for first in groups:
        uses[id := copies[first].comment.id] += 1
        ids[first] = id if uses[id] == 1 else f"{id}~{uses[id]}"
    new_ids: dict[tuple[Source, str | None], str] = {}
    for copy, first in zip(copies, firsts, strict=True):
        new_ids.setdefault((copy.source, copy.comment.id), ids[first])

    def parent(copy: Copy) -> str | None:
        stated = copy.comment.parent
        return stated if copy.source == Source.HARVEST else new_ids.get((copy.source, stated))

    def joined(id: str, same: Sequence[Copy]) -> Comment:
        return replace(
            same[0].comment,
            id=id,
            parent=_first(each for each in map(parent, same) if each != id),
            author=_first(copy.comment.author for copy in same),
            published=_first(copy.comment.published for copy in same),
        )

    return [Joined(joined(ids[at], [copies[n] for n in same]), tuple(same)) for at, same in groups.items()]


def _first_copies(copies: Sequence[Copy]) -> list[int]:
    """For each copy, the place of the first copy of its comment. No source has a comment twice."""
    turns, earliest = Counter[tuple[Source, object]](), dict[tuple[object, int], int]()
    claims: list[tuple[Source, int, int, int]] = []
    for at, copy in enumerate(copies):
        twins = []
        for rank, sign in _signs(copy):
            # Someone may well say “Thanks!” twice, so those that say the same are paired off in turn.
            turns[copy.source, (rank, sign)] += 1
            twin = earliest.setdefault(((rank, sign), turns[copy.source, (rank, sign)]), at)
            twins += [(copies[twin].source, rank, twin)] if twin != at else []
        if twins:
            _, rank, twin = min(twins)
            claims.append((copy.source, rank, at, twin))

    firsts, taken = list(range(len(copies))), set[tuple[Source, int]]()
    for source, _, at, twin in sorted(claims):
        if (source, firsts[twin]) not in taken:
            taken.add((source, firsts[twin]))
            firsts[at] = firsts[twin]
    return firsts


def _signs(copy: Copy) -> Iterator[tuple[int, object]]:
    """What shows two sources' comments to be one, each with its rank. The surest comes first."""
    comment = copy.comment
    author, text = _letters(comment.author), _letters(comment.text)
    prefix = comment.id.rstrip(digits)
    number, time = comment.id.removeprefix(prefix), (comment.published or "").partition("T")[2]
    if number:
        yield 0, (number, author, text[:_OPENING])
    # A page's anchor has the id that an export gives. Themes name the sender of a pingback as they like.
    if number and (
        prefix in ("", "c") or (prefix[:-1].endswith("comment") and set(prefix).isdisjoint(digits))
    ):
        yield 1, (number, "" if comment.pingback else author)
    if copy.instant is not None and time and not time.startswith("00:00:00"):
        yield 2, (author, copy.instant)
    yield 3, (author, text[:_OPENING])
    if len(text) > _OPENING:
        yield 4, text


def _letters(text: str | None) -> str:
    return "".join(WORD.findall((text or "").casefold()))


def _first(values: Iterable[str | None]) -> str | None:
    return next((value for value in values if value is not None), None)
