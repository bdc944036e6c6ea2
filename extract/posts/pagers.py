"""The links by which a post goes on over several pages, and a page without them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.urls.identity import page_key
from ..html.class_names import lineage, names_comments, names_of
from ..html.document import Document

# The ends of page keys: /2, /page/2 or /2.html beneath the post's own, and -2.html beside it.
_BENEATH = re.compile(r"/(?:(?:page|pagina|seite|index|p)[/_-]?)?([1-9]\d?)(\.[a-z]{3,5})?$")
_BESIDE = re.compile(r"[_,.-](?:(?:page|p)[_-]?)?([1-9]\d?)(\.[a-z]{3,5})?$")
_NUMBER = re.compile(r"[1-9]\d?")
_NAMES_PAGE = re.compile(r"pa?g|seite|strona", re.IGNORECASE)
_NAMES_COMMENTS = re.compile(r"comment|reply|cpage", re.IGNORECASE)
_ENDS_IN_NUMBER = re.compile(r"(?<!\d)[1-9]\d?(?:/|\.[a-z]{3,5})?(?:$|[#?&])")
_SAYS_NEXT = re.compile(
    r"\W{0,4}(next( page)?|weiter|(page )?suivante?|siguiente|下一页|次へ)\W{0,4}", re.IGNORECASE
)
_LINKS = "a[href], link[rel~=next][href]"
_LISTS = frozenset(["ul", "ol", "li"])
_INLINE = frozenset(["-text", "-comment", "a", "span", "b", "strong", "em", "i", "small", "font", "svg"])
_LONGEST_LABEL = 20  # letters, as in "Next page" or "Page 1 of 3"


@dataclass(frozen=True, slots=True)
class PagerLink:
    url: str
    number: int  # as its URL has it
    is_sure: bool  # if not, the URL could well be another post's
    label: str


def _numberings(key: str) -> Iterator[tuple[str, int, bool]]:
    """Each way to read a page key as another's with a number: that key, the number, and if it is sure."""
    path, mark, query = key.partition("?")
    pairs = query.split("&")
    for pair in pairs:
        name, _, value = pair.partition("=")
        if _NUMBER.fullmatch(value) and not _NAMES_COMMENTS.search(name):
            rest = "&".join(other for other in pairs if other != pair)
            yield f"{path}?{rest}" if rest else path, int(value), bool(_NAMES_PAGE.search(name))
    for pattern in (_BENEATH, _BESIDE):
        if found := pattern.search(path):
            for ending in {"", found[2] or ""}:
                yield path[: found.start()] + ending + mark + query, int(found[1]), pattern is _BENEATH


def is_numbered(key: str) -> bool:
    return any(_numberings(key))


def pager_links(document: Document, first_key: str) -> list[PagerLink]:
    """The links that may lead to later pages of the post whose first page has this key."""
    stems = {first_key} | {stem for stem, number, _ in _numberings(first_key) if number == 1}
    found = []
    for node in document.tree.css(_LINKS):
        href = node.attrs["href"] or ""
        if not (_ENDS_IN_NUMBER.search(href) and (url := document.link(href))):
            continue
        for stem, number, is_sure in _numberings(key := page_key(url)):
            if stem in stems and key != first_key and _may_be_in_pager(node):
                label = node.text(strip=True)
                if number > 1 or label == "2" or _is_next(node):  # some pagers count from 0
                    is_sure = (is_sure and stem == first_key) or label == str(number)
                    if is_sure or _is_next(node) or len(label) <= _LONGEST_LABEL:
                        found.append(
                            PagerLink(url, number, is_sure, f"{label} {node.attrs.get('title') or ''}")
                        )
                break
    return found


def first_page(document: Document) -> str | None:
    """The URL of the page that this one's pager calls the first."""
    stems = {stem for stem, number, _ in _numberings(page_key(document.url)) if number > 1}
    for node in document.tree.css("a[href]") if stems else ():
        url = node.text(strip=True) == "1" and document.link(node.attrs["href"] or "")
        if url and page_key(url) in stems:
            return url
    return None


def _is_next(link: LexborNode) -> bool:
    picture = link.css_first("img[alt]")
    label = link.text(strip=True) or (picture and picture.attrs["alt"]) or ""
    return "next" in (link.attributes.get("rel") or "").split() or bool(_SAYS_NEXT.fullmatch(label))


def _may_be_in_pager(link: LexborNode) -> bool:
    """A picture may link to its own page, and comments may have a pager of theirs."""
    if link.css_first("img") is not None and not _is_next(link):
        return False
    around = (node for node in lineage(link) if node.tag not in ("body", "html"))
    return not any(names_comments(names_of(node)) for node in around)


def without_pager(document: Document, keys: Collection[str]) -> Document:
    """A copy of the page. `keys` are those of all the post's pages. A link within a sentence stays."""
    tree, own = LexborHTMLParser(document.source), page_key(document.url)
    links = {}
    for node in tree.css("a[href]"):
        href = node.attrs["href"] or ""
        key = page_key(url) if (url := document.link(href)) else own
        is_in_pager = key != own or bool(url and "#" not in href and node.text(strip=True).isdecimal())
        is_of_post = key in keys or any(stem in keys for stem, _, _ in _numberings(key))
        if is_in_pager and is_of_post and _letters_in(node, ()) <= _LONGEST_LABEL and not _is_heading(node):
            links[node.mem_id] = node
    pagers = {node.mem_id: node for link in links.values() for node in _pager_around(link, links)}
    outermost = [n for n in pagers.values() if all(above.mem_id not in pagers for above in lineage(n.parent))]
    for node in outermost:
        node.decompose()
    copy = Document(
        document.url, (tree.html or "").encode(), "text/html; charset=utf-8", is_rendered=document.is_rendered
    )
    copy.encoding = document.encoding  # its links' queries are encoded as the page was
    return copy


def _is_heading(link: LexborNode) -> bool:
    around = any(node.tag in ("h1", "h2", "h3") for node in lineage(link))
    return (
        around or link.css_first("h1, h2, h3, time") is not None or "bookmark" in str(link.attrs.get("rel"))
    )


def _pager_around(link: LexborNode, links: Collection[int]) -> list[LexborNode]:
    """The line or list that holds the link, with its wrappers, if it has little else than such links."""
    node = link
    while (parent := node.parent) is not None and parent.tag in _INLINE | _LISTS:
        node = parent
    line = [node]
    for side in ("prev", "next"):
        other = getattr(node, side)
        while other is not None and other.tag in _INLINE:
            line.append(other)
            other = getattr(other, side)
    letters = sum(_letters_in(each, links) for each in line)
    if letters > _LONGEST_LABEL or any(_has_other_content(each, links) for each in line):
        return []
    while (parent := line[0].parent) is not None and parent.tag not in ("body", "main", "article"):
        if _letters_in(parent, links) > letters or _has_other_content(parent, links):
            break
        line = [parent]
    return line


def _letters_in(node: LexborNode, links: Collection[int]) -> int:
    inside = (link for link in _inner(node, "a") if link.mem_id in links)
    return _letters(node) - sum(map(_letters, inside))


def _letters(node: LexborNode) -> int:
    return sum(map(str.isalpha, node.text()))


def _has_other_content(node: LexborNode, links: Collection[int]) -> bool:
    others = _inner(node, "img, video, audio, iframe, time, pre, table")
    return any(all(above.mem_id not in links for above in lineage(other)) for other in others)


def _inner(node: LexborNode, selector: str) -> list[LexborNode]:
    """The matches at or within the node, which may be a text."""
    return node.css(selector) if node.is_element_node else []
