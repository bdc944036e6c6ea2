"""Comparing a page's comments with a comment feed's, and finding a feed's comments on a page."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from selectolax.lexbor import LexborNode

from ...core.models.blogs import Comment, FeedEntry
from ..html.class_names import lineage
from ..html.render import UNSEEN
from ..metadata.dates import same_day
from ..words import letters, words
from .items import Surroundings
from .structure import dated_in, signature
from .structured import entry_text

_CUT = re.compile(r"\S{0,20}\s{0,20}[\[(]?(…|\.\.\.)[\])]?\s*$")
_SAME_COMMENT = 0.5
_OPENING = 40  # letters
_FARTHEST = 400  # letters between a comment and its author's name


@dataclass(frozen=True, slots=True)
class Known:
    """A comment as its feed gives it."""

    entry: FeedEntry
    words: list[str]
    is_cut: bool

    @classmethod
    def of(cls, entry: FeedEntry) -> "Known":
        text, cuts = _CUT.subn("", whole := entry_text(entry)[0])
        return cls(entry, words(text) or words(whole), bool(cuts))

    def similarity(self, shown: list[str]) -> float:
        ours, theirs = _pairs(self.words), _pairs(shown[: len(self.words)] if self.is_cut else shown)
        return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _pairs(tokens: list[str]) -> Counter[tuple[str, str]]:
    return Counter(pairwise(["", *tokens, ""]))


def agreement(known: Sequence[Known], comments: Sequence[Comment]) -> list[tuple[float, bool, bool]]:
    """For each feed comment: the similarity of the closest text, and whether its author and date agree."""
    shown = [(words(comment.text), comment) for comment in comments]
    marks = []
    for each in known:
        opening = set(each.words[:8])
        scored = [
            (each.similarity(tokens), _same_author(each.entry, comment), _same_date(each.entry, comment))
            for tokens, comment in shown
            if len(opening.intersection(tokens)) * 2 >= len(opening)
        ]
        marks.append(max(scored, default=(0.0, False, False)))
    return marks


def share_found(known: Sequence[Known], comments: Sequence[Comment]) -> float:
    return sum(text >= _SAME_COMMENT for text, _, _ in agreement(known, comments)) / len(known)


def _same_author(entry: FeedEntry, comment: Comment) -> bool:
    return not entry.author or letters(entry.author) == letters(comment.author or "")


def _same_date(entry: FeedEntry, comment: Comment) -> bool:
    return not entry.published or bool(comment.published and same_day(entry.published, comment.published))


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where a feed's comment was found on its page."""

    item: LexborNode
    text: LexborNode
    author: LexborNode | None
    date: LexborNode | None


class PageLetters:
    """A page's letters as one string, in which each position can be traced to its element."""

    def __init__(self, body: LexborNode, language: str | None) -> None:
        self.language, self.holders, pieces = language, [], []
        surroundings = Surroundings()
        for node in body.traverse(include_text=True):
            if (text := node.text_content) and (parent := node.parent) and parent.tag not in UNSEEN:
                piece = "".join(words(text))
                if piece and not surroundings.is_apart(parent):
                    self.holders.append(parent)
                    pieces.append(piece)
        self.letters = "".join(pieces)
        self.ends = list(accumulate(map(len, pieces)))

    def sight(self, known: Known) -> Sighting | None:
        wanted, name = "".join(known.words), letters(known.entry.author or "")
        starts = self._places(wanted) or self._places(wanted[:_OPENING])
        if not starts:
            return None
        # If the text occurs more than once, as in a quotation, take the place nearest to its author's name.
        named = [(self._name_near(name, start, start + len(wanted)), start) for start in starts]
        (_, name_at), start = min(named)
        is_whole = self.letters.startswith(wanted, start)
        text = _holder_of(self._at(start), self._at(start + (len(wanted) if is_whole else _OPENING) - 1))
        author = None if name_at < 0 else self._at(name_at)
        return self._around(text, author)

    def _places(self, wanted: str) -> list[int]:
        matches = re.finditer(re.escape(wanted), self.letters) if wanted else ()
        return [match.start() for match in islice(matches, 20)]

    def _at(self, place: int) -> LexborNode:
        return self.holders[bisect_right(self.ends, place)]

    def _name_near(self, name: str, start: int, end: int) -> tuple[float, int]:
        """The distance to the name, first in the tree and then in the text, and its place."""
        places = (self.letters.rfind(name, max(start - _FARTHEST, 0), start), self.letters.find(name, end))
        text = self._at(start)
        near = [
            (_steps(text, self._at(at)) + (start - at if at < start else at - end) / 1000, at)
            for at in places
            if name and at >= 0
        ]
        return min(near, default=(1000, -1))

    def _around(self, text: LexborNode, author: LexborNode | None) -> Sighting:
        item = _holder_of(text, author) if author else text
        date = None
        for wider in list(lineage(item))[:2]:
            dates = list(dated_in(wider, self.language))
            if dates and (wider is item or len(dates) == 1):
                item, date = wider, dates[0]
                break
        byline = next((n for n, above in pairwise(lineage(author)) if above.mem_id == item.mem_id), None)
        if byline is not None and self._is_one_of_many(byline, item):
            item = byline
        return Sighting(item, text, author, date)

    def _is_one_of_many(self, byline: LexborNode, parent: LexborNode) -> bool:
        """Whether bylines and texts alternate, with no element around each pair."""
        alike = [node for node in parent.iter() if signature(node) == signature(byline)]
        return byline.tag == "dt" or sum(any(dated_in(node, self.language)) for node in alike) > 1


def _holder_of(one: LexborNode, other: LexborNode) -> LexborNode:
    above = {node.mem_id for node in lineage(other)}
    return next(node for node in lineage(one) if node.mem_id in above)


def _steps(start: LexborNode, other: LexborNode) -> int:
    """How far up from `start` the element is that holds both."""
    above = {node.mem_id for node in lineage(other)}
    return next(step for step, node in enumerate(lineage(start)) if node.mem_id in above)
