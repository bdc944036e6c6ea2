"""Guessing a post's author, date and tags from what stands near its heading and its text."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..html.class_names import lineage, names_comments, names_of
from ..html.document import Document
from ..posts.fields import Cleaner, Value
from ..rules.apply import visible_text
from ..words import words

_LEVELS = 4
_LONGEST_LINE = 160
_LINES = "p, div, span, li, small, time, footer, address, td, font, h2, h3, h4, h5, h6"
_AUTHOR_LINKS = 'a[href*="author/"], a[href*="authors/"]'
_AUTHORS = f"{_AUTHOR_LINKS}, [class*=author], [class*=byline]"
_TAGS = ", ".join(f'a[href*="{folder}/"]' for folder in ("tag", "tags", "category", "categories", "label"))
_ASIDE = re.compile(r"sidebar|widget|related|cloud|menu")
_NEXT_NAME = r"(?: (?:(?:van|de|von|der|da) )*[^\W\da-zß-ÿа-я][\w.'’-]*)"
_SIGNED = re.compile(
    r"(?i:\b(?:by|von|par|por|door|av|przez)\b:?|(?:author|autor|auteur|автор|作者|投稿者)\s*[:：])\s*"
    rf"([^\W\d][\w.'’-]*{_NEXT_NAME}{{0,3}})"
)
_TIME = re.compile(r"^\W*(?:\w{1,3}\s+)?\d{1,2}:\d\d\b.*", re.DOTALL)
_OF_OTHERS = re.compile(r"power|theme|design|host|built|photo|image|generat|licen|©", re.IGNORECASE)


class Vicinity:
    """The elements around `anchors`, the post's heading and body, less sidebars and comments."""

    def __init__(self, anchors: Sequence[LexborNode], cleaner: Cleaner) -> None:
        self._anchors, self._cleaner = anchors, cleaner

    def dates(self) -> Iterator[str]:
        for line in self._lines:
            yield from self._cleaner.clean("published", [one_line(line)])

    def tags(self) -> Value:
        return self._cleaner.clean("tags", next(filter(None, self._texts(_TAGS)), []))

    def authors(self) -> Iterator[str]:
        """What the theme calls an author, then the name in a line such as "Posted by Mo on 4 May 2019"."""
        for texts in self._texts(_AUTHORS):
            names = (text for text in map(one_line, texts) if len(text.split()) <= 4)
            yield from self._cleaner.clean("author", (n for n in names if not re.search(r"\d{4}", n)))
        for line in self._lines:
            if (match := _SIGNED.search(line)) and not _OF_OTHERS.search(line):
                # One word such as "Posted" may come before it, and nothing after but the time.
                after = _TIME.sub("", line[match.end() :])
                is_alone = len(words(line[: match.start()])) <= 1 and not words(after)
                if is_alone or self._cleaner.clean("published", [one_line(line)]):
                    yield match[1].rstrip(".")

    @cached_property
    def _lines(self) -> list[str]:
        """Short blocks, the nearest first, with a line break between the texts of their elements."""
        texts = (node.text(separator="\n", strip=True) for nodes in self._find(_LINES) for node in nodes)
        return list(dict.fromkeys(text for text in texts if 0 < len(one_line(text)) < _LONGEST_LINE))

    def _texts(self, selector: str) -> Iterator[list[str]]:
        return ([visible_text(node) for node in nodes] for nodes in self._find(selector))

    def _find(self, selector: str) -> Iterator[list[LexborNode]]:
        for anchor in self._anchors:
            for scope in islice(lineage(anchor.parent), _LEVELS):
                yield [node for node in scope.css(selector) if not _is_apart(node, scope)]
                if scope.tag in ("article", "main", "body"):
                    break


def lone_date(page: Document, template: Container[str], cleaner: Cleaner) -> str | None:
    """The page's date, if it shows just one outside the template. Some themes put it in a side column."""
    texts = (
        node.text(deep=False) for node in page.tree.css(f"body :is({_LINES})") if not _is_in_comments(node)
    )
    lines = (one_line(text) for text in texts if text not in template)
    dates = {date for line in lines if len(line) < 50 for date in cleaner.clean("published", [line])}
    return dates.pop() if len(dates) == 1 else None


def lone_author(page: Document) -> str | None:
    """The author, if the page links to just one author's page."""
    names = {visible_text(link) for link in page.tree.css(_AUTHOR_LINKS) if not _is_in_comments(link)} - {""}
    return names.pop() if len(names) == 1 else None


def _is_in_comments(node: LexborNode) -> bool:
    return any(above.tag != "body" and names_comments(names_of(above)) for above in lineage(node))


def _is_apart(node: LexborNode, scope: LexborNode) -> bool:
    for above in takewhile(lambda above: above.mem_id != scope.mem_id, lineage(node)):
        names = names_of(above)
        if (
            above.tag in ("aside", "nav", "form", "blockquote")
            or names_comments(names)
            or _ASIDE.search(names)
        ):
            return True
    return False
