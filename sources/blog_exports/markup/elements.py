"""HTML for what a platform keeps apart from a post's body, and shows with it."""

import re
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

_NOT_LETTERS = re.compile(r"[\W_]+")


def figure(html: str, caption_html: str = "") -> str:
    caption = f"<figcaption>{caption_html}</figcaption>" if caption_html else ""
    return f"<figure>{html}{caption}</figure>"


def picture(source: str, alternative: str = "", caption_html: str = "") -> str:
    return figure(f'<img src="{escape(source)}" alt="{escape(alternative)}">', caption_html) if source else ""


def player(tag: str, source: str) -> str:
    """`tag` is audio or video."""
    return f'<{tag} controls src="{escape(source)}"></{tag}>' if source else ""


def with_subtitle(subtitle: str, html: str) -> str:
    """A subtitle with which the body begins is not repeated."""
    if not subtitle.strip():
        return html
    # The text is only compared, and this much of the markup is quick to parse however it is nested.
    start = LexborHTMLParser(html[:20_000])
    start.strip_tags(["figure"])
    letters = _NOT_LETTERS.sub("", subtitle)
    is_repeated = letters and _NOT_LETTERS.sub("", start.text()).startswith(letters)
    return html if is_repeated else f"<p>{escape(subtitle.strip())}</p>\n{html}"


def from_markdown(markdown: str) -> str:
    return _markdown().render(markdown)


@cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
