"""Redacting a page: withheld comments, and links to withheld pages. The document's tree is changed."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from itertools import takewhile

from selectolax.lexbor import LexborNode

from ...core.models.blogs import Comment
from ...core.privacy.redaction import WITHHELD_URL
from ...core.privacy.withheld_comments import WithheldComments, Words, is_excerpt, words
from ...core.urls import web_url
from ...core.urls.identity import page_key
from ..comments.items import Item
from ..comments.reading import as_comments, by_rule, without_rule
from ..html.class_names import lineage, names_body, names_comments, names_of
from ..html.document import Document
from ..html.links import resolve_all
from ..rules.model import CommentRule

_LONGEST_MENTION = 400  # characters of a sidebar's line about a comment
_LONGEST_TEASER = 1500  # characters of a sidebar's entry for a post
_URL_ATTRIBUTES = ("href", "xlink:href", "src", "action", "cite", "data-url", "data-href")
_LINKS = "[href], [src], [action], [cite], [data-url], [data-href], option[value*='/']"
_EMPHASIS = ("b", "i", "em", "strong", "br")
_WHOLE_PAGE = ("html", "head", "body")


def cut_comments(document: Document, withheld: WithheldComments, rules: Iterable[CommentRule]) -> bool:
    """Cut the withheld comments and keep replies to them. Returns whether anything was cut."""
    before, url, staying = document.tree.html, document.url, set[int]()
    for rule in (*rules, None):
        found = by_rule(document, rule) if rule else without_rule(document)
        comments = as_comments(found, document, rule and rule.date_order)
        going = [each.item for each, said in zip(found, comments, strict=True) if withheld.include(said, url)]
        gone = {item.node.mem_id for item in going}
        replies = [each.item.node for each in found if each.item.node.mem_id not in gone]
        staying |= {node.mem_id for node in replies}
        for item in going:
            _cut_item(item, replies)
    mentions: list[tuple[LexborNode, list[Comment]]] = []
    for link in document.tree.css("a[href*='#']"):
        if linked := withheld.linked_by(web_url(link.attributes.get("href") or "", document.base) or ""):
            mentions.append((link, linked))
    for link, linked in mentions:
        _cut_mention(link, linked, staying)
    for script in document.tree.css("script"):
        if withheld.are_in_data(script.text(), url):
            script.decompose()
    if document.tree.root is not None:
        _cut_texts(document.tree.root, withheld.names_at(url), withheld.texts_at(url))
        _cut_quotations(document.tree.root, withheld)
    return document.tree.html != before


def cut_links(
    document: Document,
    withheld: Container[str],
    titles: Collection[Words],
    openings: Mapping[str, set[Words]],
) -> bool:
    """Remove links to withheld pages. A link's text stays, unless it gives one of the `titles`.

    `openings` holds each withheld post's first words by page key. They are cut where they are near its link.
    """
    links = [(node, name, url) for node, name, url in _links(document) if url in withheld]
    for node, name, url in links:
        _drop(node, (name, "title", "aria-label", "srcset"))
        for image in node.css("img"):
            _drop(image, ("alt", "title"))
        for text in _texts_in(node):
            if any(_gives_title(words(text.text_content or ""), title) for title in titles):
                text.replace_with(WITHHELD_URL)
        if around := _surroundings(node, _LONGEST_TEASER):
            _cut_excerpts(around[-1], openings.get(page_key(url), ()), titles)
    return bool(links)


def _links(document: Document) -> Iterator[tuple[LexborNode, str, str]]:
    """Each linking element, with the attribute's name and the URL."""
    for node in document.tree.css(_LINKS):
        for name, value in node.attributes.items():
            if value and (name in _URL_ATTRIBUTES or (name, node.tag) == ("value", "option")):
                yield from (
                    (node, name, url) for url in resolve_all([value], document.base, document.encoding)
                )


def _drop(node: LexborNode, attributes: Iterable[str]) -> None:
    for name in attributes:
        if name in node.attrs:
            del node.attrs[name]


def _gives_title(shown: Words, title: Words) -> bool:
    """Whether the text is the title, perhaps cut short or with a label such as "Previous post"."""
    return title in (shown[: len(title)], shown[-len(title) :]) or is_excerpt(shown, title)


def _surroundings(link: LexborNode, longest: int) -> list[LexborNode]:
    """The link and the small elements around it, nearest first. Within a post, at most a list item."""
    above = list(lineage(link))
    within = list(takewhile(lambda node: not _is_post(node), above))
    if len(within) < len(above):
        tags = [node.tag for node in within]
        within = within[: tags.index("li") + 1] if "li" in tags else []
    return list(takewhile(lambda node: node.tag not in _WHOLE_PAGE and len(node.text()) <= longest, within))


def _is_post(node: LexborNode) -> bool:
    return names_body(names_of(node)) or (node.tag == "article" and node.css_first("h1") is not None)


def _cut_excerpts(around: LexborNode, texts: Collection[Words], labels: Container[Words]) -> None:
    for node in _texts_in(around):
        shown = words(node.text_content or "")
        if shown in labels or any(is_excerpt(shown, text) for text in texts):
            node.replace_with(WITHHELD_URL)
    for node in around.css("p, div, span, dd, td"):  # emphasis may divide an excerpt
        is_line = all(child.tag in _EMPHASIS for child in node.iter())
        if is_line and any(is_excerpt(words(node.text()), text) for text in texts):
            for text in _texts_in(node):
                text.replace_with(WITHHELD_URL)


def _cut_item(item: Item, replies: list[LexborNode]) -> None:
    inside = {node.mem_id for node in item.run or [item.node]}
    kept = [node for node in replies if any(above.mem_id in inside for above in lineage(node.parent))]
    holding = {above.mem_id for node in kept for above in lineage(node.parent)}
    for node in item.run:
        if node.mem_id != item.node.mem_id and node.mem_id not in holding:
            node.decompose()
    _empty(item.node, {node.mem_id for node in kept}, holding)


def _empty(node: LexborNode, kept: Container[int] = (), holding: Container[int] = ()) -> None:
    """Replace the element's content by a mark. The `kept` nodes stay, with the ancestors `holding` them."""
    waiting = [node]
    while waiting:
        for child in list(waiting.pop().iter(include_text=True)):
            if child.mem_id in holding and child.mem_id not in kept:
                waiting.append(child)
            elif child.mem_id not in kept:
                child.decompose()
    _drop(node, list(node.attributes))  # a class may be named after the author
    if (first := node.first_child) is None:
        node.insert_child(WITHHELD_URL)
    else:
        first.insert_before(WITHHELD_URL)


def _cut_mention(link: LexborNode, linked: Collection[Comment], comments: Container[int]) -> None:
    """Cut a link to a withheld comment. In a list such as "Recent comments", cut its whole entry."""
    in_reply = any(node.mem_id in comments for node in lineage(link))
    around = [] if in_reply else _surroundings(link, _LONGEST_MENTION)
    target, names = link.attributes.get("href"), {words(comment.author or "") for comment in linked} - {()}
    alone = list(takewhile(lambda node: _is_one_entry(node, target), around))
    if lines := [node for node in around if node.tag == "li"] + [node for node in alone if node.tag == "tr"]:
        _empty(lines[0])
        return
    texts = [words(comment.text) for comment in linked]
    if alone:
        _cut_author(alone[-1], names)
        # In a list with no element for each entry, the excerpt is among the other entries.
        _cut_excerpts(around[min(len(alone), len(around) - 1)], texts, ())
    _empty(link)


def _is_one_entry(node: LexborNode, target: str | None) -> bool:
    has_heading = any(child.tag in ("h2", "h3", "h4") and not child.css("a") for child in node.iter())
    return not has_heading and all(link.attributes.get("href") == target for link in node.css("a[href*='#']"))


def _cut_author(entry: LexborNode, names: Collection[Words]) -> None:
    """Cut the commenter's name, the words that go with it ("on", "said") and the picture beside it."""
    for node in _texts_in(entry):
        if any(words(node.text_content or "")[: len(name)] == name for name in names):
            node.replace_with(WITHHELD_URL)
            for image in entry.css("img"):
                image.decompose()


def _texts_in(node: LexborNode) -> list[LexborNode]:
    return [each for each in node.traverse(include_text=True) if each.is_text_node]


def _cut_texts(root: LexborNode, names: Collection[str], texts: Collection[str]) -> None:
    for node in _texts_in(root) if names or texts else ():
        shown = " ".join(words(node.text_content or ""))
        # A name of one word may also be a month, a place or a tag.
        if shown in texts or (shown in names and (" " in shown or _is_among_comments(node))):
            node.replace_with(WITHHELD_URL)


def _is_among_comments(text: LexborNode) -> bool:
    above = takewhile(lambda node: node.tag not in _WHOLE_PAGE, lineage(text.parent))
    return any(names_comments(names_of(node)) or "recentcomment" in names_of(node) for node in above)


def _cut_quotations(root: LexborNode, withheld: WithheldComments) -> None:
    """Cut the smallest elements that quote a withheld comment, but never the whole page."""
    waiting = [root] if withheld.are_quoted_in(root.html or "") else []
    while waiting:
        node = waiting.pop()
        for name, value in node.attributes.items():
            if withheld.are_quoted_in(value or ""):
                del node.attrs[name]
        quoting = [part for part in node.iter(include_text=True) if withheld.are_quoted_in(part.html or "")]
        is_smallest = node.tag == "p" or not quoting  # a paragraph's emphasis and links are parts of it
        if is_smallest and node.tag not in _WHOLE_PAGE and withheld.are_quoted_in(node.inner_html or ""):
            _empty(node)
            continue
        for child in quoting:
            if child.is_element_node:
                waiting.append(child)
            else:
                child.replace_with(WITHHELD_URL)
