"""Medium's export: an HTML file for each story, with h-entry markup. Its other files are account data."""

from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ...core.decoding import ascii_part
from ...core.markup_limits import excess
from ...core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ...core.text import one_line
from ...core.urls import fetchable
from ...extract.html.render import text_line
from ...extract.metadata.dates import parse_date
from .base import ExportFormat, Member
from .markup.elements import with_subtitle
from .markup.lines import public_name


def _recognises(member: Member) -> bool:
    head = ascii_part(member.head)
    return '<article class="h-entry">' in head and "<section data-field=" in head


def _read(member: Member) -> Iterator[Part]:
    html = member.text()
    if limit := excess(html.encode(), is_html=True):
        yield Damage(limit[1])
        return
    page = LexborHTMLParser(html)
    body, footer = page.css_first("section[data-field=body]"), page.css_first("article > footer")
    if not (body and footer and "</footer>" in html):
        yield Damage("the story is cut short, before the end of its footer")
        return
    time, author = footer.css_first("time.dt-published"), footer.css_first("a.p-author")
    if not time or member.name.rpartition("/")[2].startswith("draft_"):
        yield LeftOut("post", Reason.DRAFT)
        return
    short_url = _target(time.parent)
    if not (url := _target(footer.css_first("a.p-canonical")) or short_url):
        yield LeftOut("post", Reason.NO_URL)
        return
    title, name = _text(page.css_first("header .p-name")), public_name(_text(author))
    yield ExportedSite(url=_target(author), title=name)
    yield ExportedPost(
        url=url,
        html=_story(body, title, _text(page.css_first("section[data-field=subtitle]"))),
        guid=short_url,
        title=title or None,
        published=parse_date(time.attributes.get("datetime") or ""),
        author=name,
    )


def _story(body: LexborNode, title: str, subtitle: str) -> str:
    """The body less its first rule, which Medium hides, and less a heading that only repeats the title."""
    if rule := body.css_first(".section--first > .section-divider"):
        rule.decompose()
    other_title = ""
    if heading := body.css_first(".graf--title"):
        other_title = "" if _text(heading) == title else heading.html or ""
        heading.decompose()
    return other_title + with_subtitle(subtitle, (body.inner_html or "").strip())


def _text(node: LexborNode | None) -> str:
    return one_line(text_line(node)) if node else ""


def _target(link: LexborNode | None) -> str | None:
    return fetchable(link.attributes.get("href") or "") if link else None


FORMAT = ExportFormat("Medium", _recognises, _read)
