"""Share buttons, sign-up forms and comments inside a body, known by what they do.

They are found even where the sample pages had none, or there were no samples.
"""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ..comments.reading import by_rule, without_rule
from ..html.class_names import heads_comments, lineage, names_comments, names_of, outermost, siblings
from ..html.document import Document
from ..rules.model import CommentRule
from ..words import words
from .texts import beyond, has_picture, has_sentence, has_text, is_inside, opens_comments, plain_words, texts

# One search, which finds nothing in most posts.
_SUSPECTS = """form, [itemtype$='/Comment'],
    a:is([href*='share='], [href*='=share'], [href*='=http'], [href$='/comments'], [href*='/subscribe']),
    :is(div, section, article, ol, ul, li, details):is([class*=omment], [id*=omment], [id^=disqus])"""
_SHARES = re.compile(r"(^|&)(share=|action=share\b)")
_LABEL = re.compile(r"[:：]$|^share\b", re.IGNORECASE)
_SIGN_UP = "[method=post i] textarea, textarea[name*=comment i], input:is([type=email], [name*=mail i])"
_BOXES = frozenset(["div", "section", "aside", "footer", "nav", "form", "ul", "ol", "li", "p", "center"])
_LONGEST_LABELS = 16  # words
_LONGEST_APPEAL = 50
_LINE = 8
_MOST_BUTTONS, _MOST_FORMS = 50, 10
_NEAR = 8  # nodes


def widgets_in(
    document: Document, body: LexborNode, left_out: set[int], rule: CommentRule | None
) -> set[int]:
    """The `mem_id` of each widget, except inside the nodes that are `left_out` already."""
    suspects = {node.mem_id: node for node in body.css(_SUSPECTS) if node.mem_id != body.mem_id}
    nodes = [node for node in suspects.values() if not (left_out and is_inside(node, left_out))]
    if not nodes:
        return set()
    found = _buttons([node for node in nodes if node.tag == "a" and _acts_on_page(node, document)], body)
    forms = [node for node in nodes if node.tag == "form"][:_MOST_FORMS]
    found += filter(None, (_sign_up_box(form, body) for form in forms))
    marked = [node for node in nodes if node.tag not in ("a", "form")]
    if boxes := [node for node in marked if names_comments(names_of(node)) or "itemtype" in node.attributes]:
        found += _comments(document, boxes, body, rule)
    return {node.mem_id for node in found}


def _within(node: LexborNode, body: LexborNode) -> Iterator[LexborNode]:
    return takewhile(lambda above: above.mem_id != body.mem_id, lineage(node))


def _acts_on_page(link: LexborNode, document: Document) -> bool:
    """Whether the link shares this page, comments on it or subscribes to its blog."""
    url = document.resolve(link.attributes.get("href") or "") or ""
    place, _, query = unquote(url).partition("?")
    for own in filter(None, (document.url, document.canonical)):
        page = unquote(own).partition("//")[2].rstrip("/")
        if place.endswith((f"{page}/comments", f"{page.partition('/')[0]}/subscribe")):
            return True
        is_passed_on = page in query and len(link.text().split()) <= 4
        if is_passed_on or (page.partition("?")[0] in place and _SHARES.search(query)):
            return True
    return False


def _buttons(links: list[LexborNode], body: LexborNode) -> list[LexborNode]:
    """For each link, the largest box around it that holds only such links and their labels."""
    keys, found = {link.mem_id for link in links}, dict[int, LexborNode]()
    for link in links[:_MOST_BUTTONS]:
        if is_inside(link, found):
            continue
        boxes = [above for above in _within(link, body) if above.tag in _BOXES]
        if box := next((box for box in reversed(boxes) if _holds_only(box, keys)), None):
            found[box.mem_id] = box
    return list(found.values())


def _holds_only(box: LexborNode, links: set[int]) -> bool:
    if plain_words([box], _LONGEST_LABELS) > _LONGEST_LABELS or has_sentence(box):
        return False
    if any(not is_inside(picture, links) for picture in box.css("img, pre, video")):
        return False
    anchors = [link for link in box.css("a[href]") if link.mem_id in links or has_text(link)]
    buttons = [link for link in anchors if link.mem_id in links]
    # One such link amid other words is part of a sentence of the author's.
    if len(buttons) == 1 and words((buttons[0].parent or box).text(deep=False)):
        return False
    lines = (line.text(strip=True) for line in box.css("p") if not line.css_matches("a"))
    return len(buttons) * 3 >= len(anchors) and all(not line or _LABEL.search(line) for line in lines)


def _sign_up_box(form: LexborNode, body: LexborNode) -> LexborNode | None:
    """A form that asks for an address or a comment, with the few lines that introduce it."""
    if not form.css_matches(_SIGN_UP):
        return None
    box, whole = None, plain_words([body], 4 * _LONGEST_APPEAL)
    for above in _within(form, body):
        count = plain_words([above], _LONGEST_APPEAL)
        if count > _LONGEST_APPEAL or count * 2 > whole or above.css_matches("pre, figure"):
            break
        box = above
        if has_sentence(box):
            break
    return box


def _comments(
    document: Document, boxes: list[LexborNode], body: LexborNode, rule: CommentRule | None
) -> list[LexborNode]:
    """The boxes that hold what is read as the post's comments, or a form, or nothing but a heading."""
    read = (by_rule(document, rule) if rule else []) or without_rule(document)
    items = [node for each in read if each.is_signed for node in (each.item.node, *each.item.run)]
    keys = {node.mem_id for node in items}
    holders = keys | {above.mem_id for node in items for above in lineage(node.parent)}
    found = [
        box for box in boxes if box.mem_id in holders or box.css_matches("form textarea") or _is_bare(box)
    ]
    found += [node for node in items if is_inside(node, {body.mem_id}) and node.mem_id != body.mem_id]
    found = [box for box in outermost(found) if not _is_quoted(box, body)]
    before = (next(filter(has_text, islice(siblings(box, "prev"), _NEAR)), None) for box in found)
    return [*found, *(node for node in before if node and opens_comments(node) and not has_sentence(node))]


def _is_quoted(box: LexborNode, body: LexborNode) -> bool:
    """Whether it stands in a quotation, or amid the post's paragraphs."""
    if any(above.tag in ("blockquote", "figure") for above in islice(_within(box, body), 1, None)):
        return True
    after = islice(beyond(box, body, "next"), _NEAR)
    return any(n.tag == "p" and not n.attributes and plain_words([n], _LINE) > _LINE for n in after)


def _is_bare(box: LexborNode) -> bool:
    return all(heads_comments(text[:200]) for text, _ in texts(box)) and not has_picture(box)
