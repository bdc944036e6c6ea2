"""A page's title: the heading that its metadata bears out, or else the stated title less the site's name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ...core.urls import hostname, path_of
from ..html.document import Document
from ..html.render import render
from ..metadata.markup import Markup
from ..words import letters, words
from .passages import Passage
from .schema_items import Item, own_values, site_names

_SEPARATOR = re.compile(r"( [-–—:·•»«›~/]+ | ?[|｜] ?)")
_IN_MASTHEAD = ":is(header, #header, [class*=logo], [id*=logo]) :is(h1, h2)"
_LEAST_SHARED = 0.3  # of a heading's words; one with fewer in the metadata is a slogan or a section's
_WORDS_OF_A_SLUG = 12  # a URL or a tab may have only the start of a longer heading
_MOST_HEADINGS = 30
_LONGEST = 1000


@dataclass(frozen=True, slots=True)
class _Heading:
    node: LexborNode
    text: str
    in_content: bool


def title_of(
    document: Document, markup: Markup, items: list[Item], passages: Sequence[Passage]
) -> str | None:
    tab = document.tree.css_first("title:not(svg title)")
    in_tab = one_line(tab.text())[:_LONGEST] if tab else ""
    shared = (markup.first_meta("og:title", "twitter:title") or "")[:_LONGEST]
    headline = one_line(next(own_values(items, "headline"), ""))[:_LONGEST]
    named = _stated_site_names(markup, items)
    site = named | _host_names(document.url)
    headings = [each for each in _headings(document, passages) if letters(each.text) not in site]
    # A page that shows nothing but its title is ranked by that alone, so no part is cut on a guess.
    if [each.text for each in passages if each.text] == [in_tab]:
        return _without_site_name(in_tab, named) or in_tab
    # Some themes give the site's name as every page's og:title.
    if in_tab.endswith(shared) and 0 < len(shared) < len(in_tab) / 2:
        site |= {letters(shared)} - {letters(each.text) for each in headings}
    stated = [own for title in (shared, in_tab, headline) if (own := _without_site_name(title, site))]
    if heading := _borne_out(headings, stated, unquote(path_of(document.url))):
        return _without_site_name(_as_stated(heading, stated), site) or heading.text
    return _main_part(stated[0]) if stated else in_tab or shared or None


def _stated_site_names(markup: Markup, items: list[Item]) -> set[str]:
    """The letters of each name that the site goes by."""
    stated = [markup.first_meta("og:site_name"), markup.first_meta("application-name"), *site_names(items)]
    return {letters(name) for name in stated if name}


def _host_names(url: str) -> set[str]:
    host = hostname(url).removeprefix("www.")
    return {letters(name) for name in (host, *host.split(".")[-3:-1]) if name}


def _without_site_name(title: str, site: set[str]) -> str:
    pieces = _SEPARATOR.split(title)
    end = next((at for at in range(0, len(pieces), 2) if letters("".join(pieces[at:])) in site), None)
    pieces = pieces if end is None else pieces[: max(end - 1, 0)]
    return "".join(pieces[2:] if pieces[2:] and letters(pieces[0]) in site else pieces)


def _headings(document: Document, passages: Sequence[Passage]) -> list[_Heading]:
    places = (each.place for each in passages if each.text and not each.place.in_template)
    found = {
        node.mem_id: (node, place) for place in places for node in place.blocks if node.tag in ("h1", "h2")
    }
    return [
        _Heading(node, text, place.in_content)
        for node, place in sorted(found.values(), key=lambda pair: pair[0].tag != "h1")[:_MOST_HEADINGS]
        if not _leads_home(node, document) and (text := one_line(render(node, document.base).text)[:_LONGEST])
    ]


def _leads_home(heading: LexborNode, document: Document) -> bool:
    link = heading.css_first("a[href]") or heading.parent
    href = link and link.tag == "a" and link.attributes.get("href")
    return bool(href and (url := document.resolve(href)) and path_of(url) == "/" and "?" not in url)


def _borne_out(headings: Sequence[_Heading], stated: Sequence[str], path: str) -> _Heading | None:
    """The <h1> that is most like a stated title or the URL, or else an <h2> that is part of a title."""
    parts, titles = _parts(stated), set(map(letters, stated))
    exact = [each for each in headings if letters(each.text) in parts]
    first_rank = [each for each in headings if each.node.tag == "h1"]
    if not stated:
        return next(iter(first_rank), None)

    def likeness(heading: _Heading) -> tuple[float, int]:
        own = set(words(heading.text))
        common = len(own) if heading in exact else max(len(own & {*words(text)}) for text in (*stated, path))
        return common / min(len(own) or 1, _WORDS_OF_A_SLUG), common

    def may_name_site(heading: _Heading) -> bool:
        """Outside the content, a heading that is one part of a title may be the part that names the site."""
        if heading.in_content or heading not in exact or letters(heading.text) in titles:
            return False
        if _is_in_masthead(heading.node):
            return all(3 * len(heading.text) < 2 * len(title) for title in stated)
        rivals = (each for each in exact if not _is_in_masthead(each.node))
        return any(each.text not in heading.text and heading.text not in each.text for each in rivals)

    whole = [each for each in first_rank if letters(each.text) in titles and not _is_in_masthead(each.node)]
    # A front page's heading is mostly a slogan.
    least = 1 if path == "/" else _LEAST_SHARED
    for rank in (whole, [each for each in first_rank if likeness(each)[0] >= least], exact):
        if found := [each for each in rank if not may_name_site(each)]:
            return max(found, key=lambda each: (each.in_content, likeness(each)[1]))
    return None


def _is_in_masthead(heading: LexborNode) -> bool:
    return any(node.mem_id == heading.mem_id for node in heading.parser.css(_IN_MASTHEAD))


def _parts(stated: Sequence[str]) -> dict[str, str]:
    """Each title and each part of one between separators, by its letters."""
    return {letters(part): part for title in stated for part in (title, *_SEPARATOR.split(title)[::2])}


def _as_stated(heading: _Heading, stated: Sequence[str]) -> str:
    """A heading less any subtitle or badge in an element of its own, if the rest is a stated title."""
    parts, pieces = _parts(stated), heading.node.text(separator="\0").split("\0")[:_MOST_HEADINGS]
    starts = [parts[key] for start in accumulate(pieces) if (key := letters(start)) in parts]
    return starts[-1] if starts and words(starts[-1]) != words(heading.text) else heading.text


def _main_part(title: str) -> str:
    """What follows a bar is a section, a slogan or keywords, unless only a name stands before it."""
    first = re.split("[|｜]", title)[0].strip()
    return first if " " in first else title
