"""Whether a post's text is far shorter than its page suggests."""

import re

from selectolax.lexbor import LexborNode

from ...core.models.blogs import BlogPost, FeedEntry
from ..body.extent import LANDMARKS
from ..body.texts import opens_comments, texts
from ..html.class_names import lineage, names_comments, names_of, names_surroundings, siblings
from ..html.document import Document
from ..html.render import render_html
from ..metadata.markup import Markup, strings
from ..rules.apply import find_body
from ..rules.model import SiteRules
from ..words import letters, words

_FAR = 2  # times as long
_LEAST_MISSING = 40  # words
_SHORT = 120  # words; a longer text is not compared with the rest of its page
_LEAST_PROSE = 150  # words
_SENTENCE = 12  # words
_COUNT = re.compile(r"\d{1,7}")


def falls_short(post: BlogPost, document: Document, rules: SiteRules, entry: FeedEntry | None) -> bool:
    """Whether it is empty, or its markup, its feed entry or the prose beside it tells of far more."""
    if not (post.text or post.media):
        return True
    markup = Markup(document, None)
    claimed = (
        _claimed_by(markup)
        if b'"wordCount"' in document.source or b'"articleBody":' in document.source
        else 0
    )
    if entry and entry.html and len(entry.html) > _FAR * len(post.text):
        claimed = max(claimed, len(words(render_html(entry.html, document.url).text)))
    if not claimed and len(post.text) > _SHORT * 10:
        return False
    held = len(words(post.text))
    if claimed > _FAR * held + _LEAST_MISSING:
        return True
    if not post.text and _opens_unread_text(markup, post):
        return True
    found = find_body(document.tree, rules.body) if held < _SHORT else None
    return found is not None and _prose_beside(found[1], post, rules) > max(_LEAST_PROSE, _FAR * held)


def _claimed_by(markup: Markup) -> int:
    """The number of words that JSON-LD gives for the page's article."""
    for article in markup.articles[:1]:
        if text := " ".join(strings(article.get("articleBody"))):
            return len(words(render_html(text, "").text))
        if count := _COUNT.fullmatch(str(article.get("wordCount"))):
            return int(count[0])
    return 0


def _opens_unread_text(markup: Markup, post: BlogPost) -> bool:
    """Whether a post with no text has a description that breaks off, as one cut from a longer text does."""
    description = markup.first_meta("og:description", "description") or ""
    return description.rstrip("] ").endswith(("…", "...")) and len(words(description)) > _SENTENCE


def _prose_beside(body: LexborNode, post: BlogPost, rules: SiteRules) -> int:
    """The words of the sentences that the text lacks, in the post's own part of the page."""
    around = list(lineage(body))
    scope = next((node for node in around[:5] if node.tag in ("article", "main")), around[:2][-1])
    known = [
        part.select
        for rule in rules.body
        for part in (*rule.template, *(rule.followed_by or ()))
        if part.says
    ]
    apart = {node.mem_id for each in known if each and not each.isalnum() for node in scope.css(each)}
    for node in scope.css("[class], [id], aside, footer, form, nav, article, h2, h3, h4"):
        names = names_of(node)
        if (
            node.tag in LANDMARKS
            or node.tag == "article"
            or names_comments(names)
            or names_surroundings(names)
        ):
            apart.add(node.mem_id)
        elif node.tag in ("h2", "h3", "h4") and opens_comments(node):
            apart.update(later.mem_id for later in siblings(node, "next"))
    apart -= {node.mem_id for node in around}
    held = letters(post.text)
    lines = (words(text) for text, is_linked in texts(scope, apart) if not is_linked)
    return sum(len(line) for line in lines if len(line) >= _SENTENCE and "".join(line) not in held)
