"""Movable Type's text format, which Typepad and others write too."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from urllib.parse import quote

from ....core.decoding import ascii_part
from ....core.errors import SourceError
from ....core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ....core.models.blogs import Comment
from ....extract.metadata.dates import parse_date
from ...blogs.comments.base import plain_text
from ...tabular import read_rows
from ..base import ExportFormat, Member
from ..markup.comments import Listed, approved, not_shown
from ..markup.elements import from_markdown
from ..markup.lines import public_name, shown_line
from ..markup.paragraphs import with_paragraphs
from ..markup.tags import without_comments
from .entries import FIELD, RESPONSES, TEXTS, Entry, begins_with_entry, entries

_UNPUBLISHED = {"future": Reason.SCHEDULED, "private": Reason.PRIVATE, "spam": Reason.SPAM}
_ALREADY_HTML = ("0", "wysiwyg", "richtext", "none")
_BASENAME_LENGTH = 30
# Too many invalid bytes together to be stray ones. Some bytes between them are valid UTF-8 by chance.
_WORDS_NOT_IN_UTF8 = re.compile(r"\ufffd(?:[^\0-\x7f\ufffd]{0,2}\ufffd){5}")
# Comments are exported as they were typed, so other words in angle brackets, as in List<string>, are text.
_NOT_FORMATTING = re.compile(
    r"<(?!/?(?:a|abbr|acronym|b|big|blockquote|br|cite|code|del|div|em|font|h[1-6]|hr|i|img|ins|li|ol|p|pre|q"
    r"|s|small|span|strike|strong|sub|sup|tt|u|ul)(?:\s[^<>]*+)?/?>)",
    re.IGNORECASE,
)

_Owners = dict[str, dict[object, int]]  # for each URL, the number of each entry that has it


def _recognises(member: Member) -> bool:
    return begins_with_entry(ascii_part(member.head))


def _read(member: Member) -> Iterator[Part]:
    if _WORDS_NOT_IN_UTF8.search(member.head.decode(errors="replace")) and b"\0" not in member.head:
        raise SourceError("It is in an old encoding, such as Shift_JIS. Save it in UTF-8, and import that.")
    yield ExportedSite(url=None)
    owners, has_statuses = _Owners(), False
    with member.open_text() as lines:
        for entry in entries(lines):
            fields = _fields(entry.texts("")[0])
            # Some writers give no status at all. Among entries that have one, its absence is damage.
            fault = entry.fault or (has_statuses and "STATUS" not in fields and "has no STATUS")
            has_statuses |= "STATUS" in fields
            if fault:
                yield Damage(f"the entry at line {entry.line:,} {fault}")
            else:
                yield from _parts(entry, fields, owners)


def _fields(text: str) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for found in filter(None, map(FIELD.match, text.split("\n"))):
        fields.setdefault(found[1], []).append(found[2].strip())
    return fields


def _parts(entry: Entry, fields: dict[str, list[str]], owners: _Owners) -> Iterator[Part]:
    first = {name: values[0] for name, values in fields.items()}
    responses = [(kind, "".join(pieces)) for kind, pieces in entry.sections if kind in RESPONSES]
    if (status := first.get("STATUS", "publish").lower()) not in ("publish", "published"):
        yield LeftOut("post", _UNPUBLISHED.get(status, Reason.DRAFT))
        yield from (LeftOut("comment", Reason.ON_UNPUBLISHED) for _ in responses)
        return
    published = parse_date(first.get("DATE", ""), "mdy")
    # An entry with a URL is known by its title and date, since joined files may repeat it.
    given = first.get("UNIQUE URL")
    owner = (first.get("TITLE"), published) if given else entry.line
    url = _numbered(given or _permalink(first, published), owner, owners)
    comments = yield from approved([_comment(kind, text, url) for kind, text in responses])
    texts = [text for text in entry.texts(*TEXTS) if text.strip()]
    yield ExportedPost(
        url=url,
        html="\n".join(_html(text, first.get("CONVERT BREAKS", "").lower()) for text in texts),
        title=shown_line(first.get("TITLE", "")),
        published=published,
        author=public_name(shown_line(first.get("AUTHOR", ""))),
        tags=_tags(entry, fields),
        comments=comments,
    )


def _html(text: str, mode: str) -> str:
    if mode.startswith(("markdown", "commonmark")):
        return without_comments(from_markdown(text))
    return without_comments(text) if mode in _ALREADY_HTML else with_paragraphs(without_comments(text))


def _tags(entry: Entry, fields: dict[str, list[str]]) -> tuple[str, ...]:
    lists = "\n".join([*fields.get("TAGS", ()), *entry.texts("TAGS", "KEYWORDS")])
    # A tag that begins with @ is shown to nobody but the blog's authors.
    listed = (tag for row in read_rows(lists, ",") for tag in row.cells if not tag.startswith("@"))
    names = (*fields.get("PRIMARY CATEGORY", ()), *fields.get("CATEGORY", ()), *listed)
    return tuple(dict.fromkeys(filter(None, map(shown_line, names))))


def _permalink(fields: dict[str, str], published: str | None) -> str:
    """Movable Type's default: the year, the month and a name made from the title."""
    if "/" in (name := fields.get("BASENAME", "").strip("/")):  # as Hatena Blog writes it
        return f"entry/{quote(name)}"
    if not name:
        title = unicodedata.normalize("NFKD", shown_line(fields.get("TITLE", "")) or "").lower()
        name = "_".join(re.sub(r"[^a-z0-9_\s-]", "", title).split())[:_BASENAME_LENGTH].strip("_") or "post"
    return (f"{published[:4]}/{published[5:7]}/" if published else "") + f"{quote(name)}.html"


def _numbered(url: str, owner: object, owners: _Owners) -> str:
    """Two entries can share a URL. The later ones are numbered, as Movable Type numbers a taken name."""
    sharing = owners.setdefault(url, {})
    if not (number := sharing.setdefault(owner, len(sharing))):
        return url
    return f"{url.removesuffix('.html').rstrip('/')}_{number}.html"


def _comment(kind: str, section: str, url: str) -> Listed:
    """Its fields end at the last that is known, and then its text begins."""
    lines = section.lstrip("\n").split("\n")
    fields: dict[str, str] = {}
    end = 0
    for number, found in enumerate(takewhile(bool, map(FIELD.match, lines)), 1):
        if found and found[1] not in fields:
            fields[found[1]] = found[2].strip()
            end = number if found[1] in RESPONSES[kind] else end
    if fields.get("SECRET") == "1":
        return not_shown("", None, Reason.PRIVATE)
    title = _fields("\n".join(lines[:end])).get("TITLE", [""])[0]
    markup = _NOT_FORMATTING.sub("&lt;", "\n".join([title, "", *lines[end:]]))
    text = plain_text(with_paragraphs(markup), url)
    author = public_name(shown_line(fields.get("BLOG NAME" if kind == "PING" else "AUTHOR", "")))
    published = parse_date(fields.get("DATE", ""), "mdy")
    return Listed(Comment(id="", text=text, author=author, published=published, pingback=kind == "PING"))


FORMAT = ExportFormat("Movable Type", _recognises, _read)
