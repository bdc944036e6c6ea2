"""Movable Type's text format, which Typepad and others write too.

Eight hyphens end an entry and five a section. Nothing escapes them, so what follows tells them from text.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise, takewhile
from typing import NamedTuple
from urllib.parse import quote

from ...core.decoding import ascii_part, open_saved
from ...core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ...core.models.blogs import Comment
from ...extract.metadata.dates import parse_date
from ..blogs.comments.base import plain_text
from ..tabular import read_rows
from .base import ExportFormat, Member
from .markup.comments import Listed, approved, not_shown
from .markup.elements import from_markdown
from .markup.lines import public_name, shown_line
from .markup.paragraphs import with_paragraphs
from .markup.tags import without_comments

_END_OF_SECTION, _END_OF_ENTRY = "-----", "--------"
_FIELD = re.compile(r"([A-Z][A-Z0-9_ -]{0,60}):(.*)")
_MARK = re.compile(r"^(?:(STATUS): *+[A-Za-z]++ *+$|(DATE): *+\d++[/-]\d++[/-]\d)", re.MULTILINE)
_COMMENT_FIELDS = re.compile(r"^IP:.*+\nURL:.*+\nDATE:", re.MULTILINE)
_TEXTS = ("BODY", "EXTENDED BODY")
_RESPONSES = {
    # The last two are FC2's, for a comment that only the owner could read.
    "COMMENT": {"AUTHOR", "EMAIL", "IP", "URL", "DATE", "SECRET", "PASS"},
    "PING": {"TITLE", "URL", "IP", "BLOG NAME", "DATE"},
}
_SECTIONS = (*_TEXTS, "EXCERPT", "KEYWORDS", "TAGS", *_RESPONSES)
_UNPUBLISHED = {"future": Reason.SCHEDULED, "private": Reason.PRIVATE, "spam": Reason.SPAM}
_ALREADY_HTML = ("0", "wysiwyg", "richtext", "none")
_BASENAME_LENGTH = 30
# Comments are exported as they were typed, so other words in angle brackets, as in List<string>, are text.
_NOT_FORMATTING = re.compile(
    r"<(?!/?(?:a|abbr|acronym|b|big|blockquote|br|cite|code|del|div|em|font|h[1-6]|hr|i|img|ins|li|ol|p|pre|q"
    r"|s|small|span|strike|strong|sub|sup|tt|u|ul)(?:\s[^<>]*+)?/?>)",
    re.IGNORECASE,
)

_Owners = dict[str, dict[object, int]]  # for each URL, the number of each entry that has it


class _Chunk(NamedTuple):
    """What lies between two lines of hyphens."""

    hyphens: str  # those before it
    line: int
    text: str

    @property
    def name(self) -> str | None:
        """That of the section which it would begin."""
        found = _FIELD.fullmatch(self.text.lstrip().partition("\n")[0].rstrip())
        return found[1] if found and not found[2] else None


_PAST_THE_END = _Chunk("", 0, "")


@dataclass
class _Entry:
    line: int
    sections: list[tuple[str, list[str]]] = field(default_factory=list)  # the first has the fields
    fault: str | None = None

    def add_text(self, chunks: list[_Chunk]) -> None:
        self.sections[-1][1].extend(f"{chunk.hyphens}\n{chunk.text}" for chunk in chunks)

    def texts(self, *names: str) -> list[str]:
        return ["".join(pieces).strip("\n") for name, pieces in self.sections if name in names]


def _recognises(member: Member) -> bool:
    first, *others = _chunks(ascii_part(member.head).lstrip("-\n ").splitlines(keepends=True))
    return bool(_marks(first)) and any(chunk.name in _SECTIONS for chunk in others[:1])


def _read(member: Member) -> Iterator[Part]:
    yield ExportedSite(url=None)
    owners, has_statuses = _Owners(), False
    with open_saved(member.open) as lines:
        for entry in _entries(_chunks(lines)):
            fields = _fields(entry.texts("")[0])
            # Some writers give no status at all. Among entries that have one, its absence is damage.
            fault = entry.fault or (has_statuses and "STATUS" not in fields and "has no STATUS")
            has_statuses |= "STATUS" in fields
            if fault:
                yield Damage(f"the entry at line {entry.line:,} {fault}")
            else:
                yield from _parts(entry, fields, owners)


def _chunks(lines: Iterable[str]) -> Iterator[_Chunk]:
    hyphens, start, held = _END_OF_ENTRY, 1, []
    for number, line in enumerate(lines, 1):
        if line.startswith(_END_OF_SECTION) and line.rstrip() in (_END_OF_SECTION, _END_OF_ENTRY):
            yield _Chunk(hyphens, start, "".join(held))
            hyphens, start, held = line.rstrip(), number + 1, []
        else:
            held.append(line)
    yield _Chunk(hyphens, start, "".join(held).rstrip("\x1a"))


def _marks(chunk: _Chunk) -> set[str]:
    """Which of STATUS and DATE it has, if it begins as an entry's fields do."""
    is_fields = _FIELD.match(chunk.text.lstrip()) and chunk.name not in _SECTIONS
    return {status or date for status, date in _MARK.findall(chunk.text)} if is_fields else set()


def _entries(chunks: Iterable[_Chunk]) -> Iterator[_Entry]:
    entry: _Entry | None = None
    held: list[_Chunk] = []  # blank ones, which are text only if more text follows them
    ends_sections = True  # whether this writer puts five hyphens before the eight
    for chunk, following in pairwise(chain(chunks, [_PAST_THE_END])):
        after_eight = chunk.hyphens == _END_OF_ENTRY
        is_last = following is _PAST_THE_END and after_eight and (bool(held) or not ends_sections)
        if not chunk.text.strip() and not is_last:
            held.append(chunk)
        elif entry is None or is_last or _begins_entry(chunk, following):
            if entry:
                ends_sections = bool(held)
                entry.add_text(held[:-1])
                yield entry
            entry = _Entry(chunk.line, [("", [chunk.text])]) if chunk.text.strip() else None
            held = []
        else:
            entry.add_text(held)
            _extend(entry, chunk)
            held = []
    if entry:
        is_ended = any(chunk.hyphens == _END_OF_ENTRY for chunk in held[1:])
        yield entry if is_ended else replace(entry, fault="is cut short")


def _begins_entry(chunk: _Chunk, following: _Chunk) -> bool:
    before_body = following.name == "BODY"
    if chunk.hyphens == _END_OF_ENTRY:
        return before_body or len(_marks(chunk)) == 2
    return before_body and bool(_marks(chunk))


def _extend(entry: _Entry, chunk: _Chunk) -> None:
    current = entry.sections[-1][0]
    name = chunk.name if chunk.hyphens == _END_OF_SECTION else None
    is_repeated = (
        name in _SECTIONS and name not in _RESPONSES and any(name == each for each, _ in entry.sections)
    )
    # Custom fields are sections too, but in a text a line such as "UPDATE:" is the author's.
    is_custom = name and (name.startswith("CF50_") or current not in (*_TEXTS, *_RESPONSES))
    if is_repeated:
        entry.fault = f"has a second {name}, so part of the file is missing there"
    if len(_COMMENT_FIELDS.findall(chunk.text)) > (name == "COMMENT"):
        entry.fault = "has a comment's fields within a text, so part of the file is missing there"
    if name and (name in _SECTIONS or is_custom):
        entry.sections.append((name, [chunk.text.lstrip().partition("\n")[2]]))
    else:
        entry.add_text([chunk])


def _fields(text: str) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for found in filter(None, map(_FIELD.match, text.split("\n"))):
        fields.setdefault(found[1], []).append(found[2].strip())
    return fields


def _parts(entry: _Entry, fields: dict[str, list[str]], owners: _Owners) -> Iterator[Part]:
    first = {name: values[0] for name, values in fields.items()}
    responses = [(kind, "".join(pieces)) for kind, pieces in entry.sections if kind in _RESPONSES]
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
    texts = [text for text in entry.texts(*_TEXTS) if text.strip()]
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


def _tags(entry: _Entry, fields: dict[str, list[str]]) -> tuple[str, ...]:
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
    for number, found in enumerate(takewhile(bool, map(_FIELD.match, lines)), 1):
        if found and found[1] not in fields:
            fields[found[1]] = found[2].strip()
            end = number if found[1] in _RESPONSES[kind] else end
    if fields.get("SECRET") == "1":
        return not_shown("", None, Reason.PRIVATE)
    title = _fields("\n".join(lines[:end])).get("TITLE", [""])[0]
    markup = _NOT_FORMATTING.sub("&lt;", "\n".join([title, "", *lines[end:]]))
    text = plain_text(with_paragraphs(markup), url)
    author = public_name(shown_line(fields.get("BLOG NAME" if kind == "PING" else "AUTHOR", "")))
    published = parse_date(fields.get("DATE", ""), "mdy")
    return Listed(Comment(id="", text=text, author=author, published=published, pingback=kind == "PING"))


FORMAT = ExportFormat("Movable Type", _recognises, _read)
