"""Reading a blog's standing pages, such as About or CV."""

from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ..body.reading import body_by_rule
from ..html.class_names import lineage
from ..html.document import Document
from ..html.matching import first_element
from ..html.render import Content, render
from ..metadata.language import declared_language, language_of
from ..rules.apply import find_body, visible_text
from ..rules.model import SiteRules
from ..words import letters
from .classify import is_listing, is_redirect_stub
from .fallback import body_without_rule, marked_body


@dataclass(frozen=True, slots=True)
class Standing:
    title: str | None
    content: Content
    language: str | None


def read_standing_page(document: Document, rules: SiteRules) -> Standing | None:
    """For a page that is no post. None if it is a listing, or has nothing to read."""
    if is_listing(document, rules) or is_redirect_stub(document.tree):
        return None
    heading = _heading(document, rules)
    if not (content := _body(document, rules, heading)):
        return None
    title = visible_text(heading) if heading else _title_in_tab(document, rules)
    return Standing(title or None, content, language_of(content.text, declared_language(document.tree)))


def _body(document: Document, rules: SiteRules, heading: LexborNode | None) -> Content:
    tree, left_out = document.tree, {heading.mem_id} if heading else set[int]()
    if found := find_body(tree, rules.body):
        rule, node = found
        body = body_by_rule(document, node, rule, rules.comments)
        if content := render(body.root, document.base, left_out | body.left_out):
            return content
    for node in (marked_body(tree)[0], *_landmarks(document)):
        if node is not None:
            around = node.css("nav, aside, #comments, #respond") if node.tag in ("main", "article") else ()
            if content := render(node, document.base, left_out | {each.mem_id for each in around}):
                return content
    return body_without_rule(document, None)[0]


def _landmarks(document: Document) -> Iterator[LexborNode]:
    for selector in ("main, [role=main]", "article"):
        if len(nodes := document.tree.css(selector)) == 1:
            yield nodes[0]


def _heading(document: Document, rules: SiteRules) -> LexborNode | None:
    """The heading that <title> repeats, or else the only <h1>. The blog's own name is neither."""
    names, in_tab = set(map(letters, rules.site_names)), letters(_title_in_tab(document, rules))
    ruled = (first_element(document.tree, pick.select) for pick in rules.picks.get("title", ()))
    headings = [
        node
        for node in (*filter(None, ruled), *document.tree.css("h1, h2, h3"))
        if letters(node.text()) not in ("", *names)
        and not any(above.tag in ("head", "nav", "aside", "footer") for above in lineage(node))
    ]
    named = next((node for node in headings if letters(node.text()) == in_tab), None)
    first_level = {node.mem_id: node for node in headings if node.tag == "h1" and not node.css_first("a")}
    return named or (next(iter(first_level.values())) if len(first_level) == 1 else None)


def _title_in_tab(document: Document, rules: SiteRules) -> str:
    node = document.tree.css_first("title")
    title = one_line(node.text()) if node else ""
    for name in rules.site_names:
        title = title.removesuffix(name).removeprefix(name).strip(" -–—|·•:«»/") or title
    return title
