"""Substack's export: posts.csv lists the posts, and the folder posts/ beside it has their text."""

import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from selectolax.lexbor import LexborHTMLParser

from ...core.decoding import ascii_part
from ...core.errors import SourceError
from ...core.markup_limits import excess
from ...core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ...extract.metadata.dates import order_shown, parse_date
from ..blogs.comments.base import parsed_json, text_at
from ..tabular import Row, find_separator, read_rows
from .base import ExportFormat, Member
from .markup.elements import player, with_subtitle
from .markup.lines import shown_line

_COLUMNS = {"post_id", "is_published", "audience", "title"}
_POST_ID = re.compile(r"\d++\.([^/\\\0]{1,240})")  # the number and the slug
# A spreadsheet saves these in the language of its user.
_TRUE = "true 1 wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda истина"
_FALSE = "false 0 falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda ложь"
_PUBLISHED: dict[str, bool] = {word: words is _TRUE for words in (_TRUE, _FALSE) for word in words.split()}


def _header(rows: Iterator[Row]) -> list[str]:
    """Reads past the header, and any title that a person put above it."""
    names = ([cell.lower().replace(" ", "_") for cell in row.cells] for row in rows)
    return next((each for each in names if {*each} >= _COLUMNS), [])


def _separator(text: str) -> str | None:
    return find_separator(text, lambda sample, mark: len(_header(read_rows(sample, mark))))


def _recognises(member: Member) -> bool:
    head = ascii_part(member.head[:4096])
    return "audience" in head.lower() and bool(_header(read_rows(head, _separator(head) or ",")))


def _read(member: Member) -> Iterator[Part]:
    listed = list(_listed(member.text()))
    published = [each for each in listed if isinstance(each, dict)]
    if published and not any(_body_file(member, post) for post in published):
        raise SourceError(
            "It is Substack's list of posts, which has their titles but not their text. That is "
            "in the folder “posts”, which is not beside it. Import the whole ZIP file that Substack gave."
        )
    yield ExportedSite(url=None)
    for each in listed:
        yield _post(member, each) if isinstance(each, dict) else each


def _listed(text: str) -> Iterator[dict[str, str] | LeftOut | Damage]:
    """The row of each published post, and what becomes of the other rows."""
    rows = read_rows(text, _separator(text) or ",")
    header, last_line = _header(rows), text.count("\n") + 1
    posts = [(row, dict(zip(header, row.cells, strict=False))) for row in rows]
    # A spreadsheet may have written the dates again, with the day or the month first.
    order = next(filter(None, (order_shown(post.get("post_date", "")) for _, post in posts)), None)
    for row, post in posts:
        if not any(row.cells) or post.get("post_id") == "post_id":
            continue
        is_published = _PUBLISHED.get(post.get("is_published", "").lower())
        is_short = len(row.cells) < len(header) and (row.line == last_line or not {*post} >= _COLUMNS)
        if row.has_open_quote or is_short:
            yield Damage(f"the row at line {row.line:,} is cut short")
        elif is_published is None:
            yield Damage(f"the row at line {row.line:,} has neither true nor false for is_published")
        elif not is_published:
            yield LeftOut(_kind(post), Reason.DRAFT)
        elif "email" in post.get("type", ""):
            yield LeftOut(_kind(post), Reason.EMAIL_ONLY)
        elif not _POST_ID.fullmatch(post["post_id"]):
            yield LeftOut(_kind(post), Reason.NO_URL)
        else:
            yield from _dated(post, row.line, order)


def _dated(post: dict[str, str], line: int, order: str | None) -> Iterator[dict[str, str] | Damage]:
    written = post.get("post_date", "")
    date = parse_date(written, order)
    if written and not date:
        yield Damage(f"the date at line {line:,} is not as Substack wrote it, and was left out as unclear")
    yield post | {"post_date": date or ""}


def _kind(post: dict[str, str]) -> str:
    return "page" if post.get("type") == "page" else "post"


def _body_file(member: Member, post: dict[str, str]) -> Member | None:
    return member.beside(f"posts/{post['post_id']}.html")


def _post(member: Member, post: dict[str, str]) -> ExportedPost | LeftOut:
    if not (body := _body_file(member, post)):
        return LeftOut(_kind(post), Reason.NO_BODY)
    html = body.text()
    html = html if excess(html.encode(), is_html=True) else _with_embeds(html)
    podcast = player("audio", post.get("podcast_url", ""))
    return ExportedPost(
        url=f"p/{quote(post['post_id'].partition('.')[2])}",
        html=with_subtitle(shown_line(post.get("subtitle", "")) or "", podcast + html),
        is_page=_kind(post) == "page",
        title=shown_line(post["title"]),
        published=post["post_date"] or None,
        restricted=post["audience"].lower() != "everyone",
    )


def _with_embeds(html: str) -> str:
    """Mentions, formulas and quoted posts are empty elements, which Substack's scripts fill from JSON."""
    if "data-attrs" not in html or not (body := LexborHTMLParser(f"<body>{html}").body):
        return html
    for node in body.css(":is(div, span)[data-attrs]:empty"):
        facts = parsed_json(node.attributes["data-attrs"] or "")
        texts = (text_at(facts, name) for name in ("full_text", "title", "persistentExpression", "name"))
        url = text_at(facts, "url")
        label = escape(next(filter(None, texts), url))
        node.inner_html = f'<a href="{escape(url)}">{label}</a>' if url else label
    return body.inner_html or ""


FORMAT = ExportFormat("Substack", _recognises, _read)
