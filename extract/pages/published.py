"""When a page was published: as its markup states, or else as it shows. A page may well have no date."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from selectolax.lexbor import LexborNode

from ..html.document import Document
from ..metadata.dates import date_in_url, parse_date, same_day
from ..metadata.language import declared_language
from ..metadata.markup import Markup
from ..words import letters
from .passages import Passage
from .schema_items import JSON_LD, Item, own_values

_META_NAMES = (
    *("article:published_time", "datepublished", "citation_publication_date", "dcterms.issued"),
    *("dc.date.issued", "parsely-pub-date", "pubdate", "publishdate", "dc.date", "date"),
)
_IN_JSON = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_MARKED = (
    "meta[itemprop=datePublished i], time:is([itemprop=datePublished], [pubdate], .published, .dt-published)"
)
_YEAR = re.compile(r"\d{4}")
_OF_UPDATE = re.compile(
    r"updated|modifi|edited|revised|reviewed|aktualisiert|geändert|mis à jour|actualiza|atualiza|aggiornat"
    r"|bijgewerkt|обновлен|更新|수정",
    re.IGNORECASE,
)
_OF_SOMETHING_ELSE = re.compile(r"joined|registered|founded|since|until|today|©|copyright", re.IGNORECASE)
_LONGEST_DATELINE, _LONGEST_BARE_DATE = 120, 30  # characters
_BEFORE_TITLE, _AFTER_TITLE = 3, 8  # passages
_MOST_DATELINES = 200
_MOST_MARKUP = 5000  # characters of each dateline
_NOT_DATELINES = ("h1", "pre", "figcaption", "blockquote")
_EARLIEST = "1990"


@dataclass(frozen=True, slots=True)
class _Dateline:
    """A short passage with a date in it."""

    at: int
    passage: Passage
    date: str

    @property
    def is_of_update(self) -> bool:
        return bool(_OF_UPDATE.search(self.passage.text))


def published_of(
    document: Document, markup: Markup, items: list[Item], passages: Sequence[Passage], title: str | None
) -> str | None:
    """ISO 8601, as precise as the page is. An update's date counts only where a byline has no other."""
    language = declared_language(document.tree)
    lines = [each for each in passages if each.text and not each.place.in_template]
    datelines = list(islice(_datelines(lines, language), _MOST_DATELINES))
    byline = []
    if (at := _place_of_title(lines, title)) is not None:
        datelines = [each for each in datelines if not _is_above_page(each, lines[at], at)]
        near = (each for each in datelines if each.at != at and each.at <= at + _AFTER_TITLE)
        byline = sorted(near, key=lambda each: (each.at < at, abs(each.at - at)))
    shown = next((each for each in byline if not each.is_of_update), None)
    if stated := _most_precise(_dates(_stated(markup, items), language)):
        # A site that is rebuilt or moved may stamp its markup anew, while the byline keeps the true day.
        is_bare = shown and len(shown.passage.text) <= _LONGEST_BARE_DATE
        if not (shown and is_bare and shown.date < stated and not same_day(shown.date, stated)):
            return stated
    if shown:
        return shown.date
    return date_in_url(document.url) or _by_htmldate(datelines) or next((each.date for each in byline), None)


def _stated(markup: Markup, items: list[Item]) -> Iterator[str]:
    """What markup gives as the date of publication, best first."""
    yield from own_values(items, "datePublished")
    yield from filter(None, map(markup.first_meta, _META_NAMES))
    yield from own_values(items, "dateCreated")
    tree = markup.tree
    # Then JSON that is broken or nested, and microdata. Of several days, none can be taken for the page's.
    in_json = [found for node in tree.css(JSON_LD) for found in _IN_JSON.findall(node.text())]
    for texts in (in_json, _values(tree.css(_MARKED))):
        if len({text[:10] for text in texts}) == 1:
            yield texts[0]
    if len(times := tree.css("article time[datetime]")) == 1:
        yield from _values(times)


def _values(nodes: Iterable[LexborNode]) -> list[str]:
    return [node.attributes.get("content") or node.attributes.get("datetime") or "" for node in nodes]


def _dates(texts: Iterable[str], language: str | None) -> list[str]:
    dates = (parse_date(text, None, language) for text in texts if _YEAR.search(text))
    return [date for date in dates if date and date >= _EARLIEST]


def _most_precise(dates: Sequence[str]) -> str | None:
    """The first date, with a time if any other gives one for that day."""
    return max((date for date in dates if date[:10] == dates[0][:10]), key=len, default=None)


def _datelines(lines: Sequence[Passage], language: str | None) -> Iterator[_Dateline]:
    for at, line in enumerate(lines):
        if len(line.text) > _LONGEST_DATELINE or line.block.tag in _NOT_DATELINES:
            continue
        if not _OF_SOMETHING_ELSE.search(line.text) and (
            date := _most_precise(_dates([*line.times, line.text], language))
        ):
            yield _Dateline(at, line, date)


def _place_of_title(lines: Sequence[Passage], title: str | None) -> int | None:
    headings = [at for at, each in enumerate(lines) if each.block.tag in ("h1", "h2")]
    named = [at for at in headings if letters(lines[at].text) == letters(title or "")]
    return next(iter(named or [at for at in headings if lines[at].block.tag == "h1"]), None)


def _is_above_page(dateline: _Dateline, heading: Passage, at: int) -> bool:
    """Whether it stands in the site's header, which may show the day of the visit."""
    place = dateline.passage.place
    in_header = any(node.tag == "header" and not heading.is_in(node) for node in place.blocks)
    is_outside = not place.in_content and (in_header or heading.place.in_content)
    return dateline.at < at - _BEFORE_TITLE or (dateline.at < at and is_outside)


def _by_htmldate(datelines: Sequence[_Dateline]) -> str | None:
    """htmldate's choice among the datelines that may be the page's own.

    Given a whole page, it finds a date on nearly every one: in a script, a teaser or a copyright notice.
    """
    alike = defaultdict(list)
    for each in datelines:
        if not (each.is_of_update or each.passage.place.in_comments):
            blocks = each.passage.place.blocks[-2:]
            alike[tuple((node.tag, node.attributes.get("class")) for node in blocks)].append(each)
    # Teasers and reviews run from the newest. Messages run from the oldest, which dates their thread.
    own = [row[0] for row in alike.values() if all(a.date <= b.date for a, b in pairwise(row))]
    if not own:
        return None
    from htmldate import find_date

    html = "".join((each.passage.block.html or "")[:_MOST_MARKUP] for each in own)
    day = find_date(f"<html><body>{html}</body></html>", extensive_search=False, original_date=True)
    return next((each.date for each in own if each.date[:10] == day), None)
