"""Blogger's feed.atom, from Google Takeout. Only the settings.csv beside it knows the blog's address."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element

from ...core.decoding import decode_saved
from ...core.models.blog_exports import ExportedPost, ExportedSite, LeftOut, Part, Reason
from ..tabular import find_separator, read_rows
from .base import ExportFormat, Member
from .markup.comments import Listed, not_shown
from .markup.lines import shown_line
from .markup.times import local_date, zone_named
from .xml_stream.atom import OnPost, anchor, comment_of, joined, post_of
from .xml_stream.elements import elements, opening
from .xml_stream.parsing import text_of

_LARGEST_SETTINGS = 1 << 20
_IN_STATUS = {
    "DRAFT": Reason.DRAFT,
    "SCHEDULED": Reason.SCHEDULED,
    "SPAM": Reason.SPAM,
    "PENDING": Reason.UNAPPROVED,
    **dict.fromkeys(["TRASH", "DELETED", "EMPTIED"], Reason.DELETED),
}

Date = Callable[[str], str | None]


def _recognises(member: Member) -> bool:
    return "//schemas.google.com/blogger/2018" in opening(member, "feed").partition(">")[0]


def _read(member: Member) -> Iterator[Part]:
    settings = _settings(member)
    name = settings.get("blog_subdomain")
    first = next(elements(member, "feed", ["title", "entry"]), None)
    yield ExportedSite(
        url=f"https://{name if '.' in name else f'{name}.blogspot.com'}/" if name else None,
        title=shown_line(first.text or "") if isinstance(first, Element) and first.tag == "title" else None,
    )
    date = partial(local_date, zone=zone_named(settings.get("blog_time_zone", "")))
    readers = settings.get("blog_read_access_mode", "")
    yield from joined(member, partial(_comment, date=date), partial(_post, date=date), readers)


def _settings(member: Member) -> dict[str, str]:
    """Files that were renamed together, such as a-feed.atom and a-settings.csv, belong together."""
    prefix, is_named, _ = PurePosixPath(member.name).name.partition("feed.atom")
    if not (other := member.beside(f"{prefix if is_named else ''}settings.csv")):
        return {}
    with other.open() as file:
        text = decode_saved(file.read(_LARGEST_SETTINGS))
    separator = find_separator(text, lambda sample, mark: sample.count(f"{mark}blog_")) or ","
    rows = [row.cells for row in islice((row for row in read_rows(text, separator) if any(row.cells)), 2)]
    return dict(zip(*rows, strict=False)) if len(rows) == 2 else {}


def _post(entry: Element, *, date: Date) -> ExportedPost | LeftOut | None:
    if (kind := text_of(entry, "blogger:type").lower()) == "comment":
        return None
    if kind not in ("post", "page"):
        return LeftOut("item", Reason.NOT_CONTENT)
    if reason := _why_left_out(entry):
        return LeftOut(kind, reason)
    # Earlier Takeouts lack the permalink. The post's own entry in the blog's feed is its other address.
    number = text_of(entry, "id").rpartition("-")[2]
    url = text_of(entry, "blogger:filename").lstrip("/") or f"feeds/{kind}s/default/{number}"
    return replace(post_of(entry, url, date), is_page=kind == "page")


def _comment(entry: Element, *, date: Date) -> OnPost | None:
    if text_of(entry, "blogger:type") != "COMMENT":
        return None
    post, parent = text_of(entry, "blogger:parent"), anchor(text_of(entry, "blogger:inReplyTo"))
    if reason := _why_left_out(entry):
        return OnPost(post, not_shown(anchor(text_of(entry, "id")) or "", parent, reason))
    return OnPost(post, Listed(comment_of(entry, parent, date)))


def _why_left_out(entry: Element) -> Reason | None:
    if (status := text_of(entry, "blogger:status")) == "LIVE":
        return Reason.DELETED if text_of(entry, "blogger:trashed") else None
    return next((reason for word, reason in _IN_STATUS.items() if word in status), Reason.PRIVATE)


FORMAT = ExportFormat("Blogger Takeout", _recognises, _read)
