"""Ghost's JSON: tables of its database. Posts come before their tags and authors, so it is read twice."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, tzinfo
from html import escape
from operator import itemgetter
from urllib.parse import quote

from ....core.decoding import ascii_part
from ....core.errors import SourceError
from ....core.models.blog_exports import Damage, ExportedPost, ExportedSite, LeftOut, Part, Reason
from ....core.text import one_line
from ..base import ExportFormat, Member
from ..markup.elements import from_markdown, picture, with_subtitle
from ..markup.lines import public_name
from ..markup.paragraphs import with_paragraphs
from ..markup.tags import without_comments
from ..markup.times import local_date, zone_named
from .editors import from_lexical, from_mobiledoc
from .tables import BrokenError, Row, is_set, rows, text_of

_START = re.compile(r'\s*+\{\s*+(?:"db"\s*+:\s*+\[\s*+\{\s*+)?"(?:meta|data)"\s*+:\s*+\{')
_MARK = re.compile(r'"exported_on"\s*+:|"(?:mobiledoc|lexical|posts_tags)"\s*+:')
_UNPUBLISHED = {"scheduled": Reason.SCHEDULED, "sent": Reason.EMAIL_ONLY}
# Only these columns are remembered. Others hold keys, password hashes and addresses.
_REMEMBERED = {
    "users": ("name", "slug"),
    "tags": ("name", "slug", "visibility", "hidden"),
    "posts_meta": ("email_only", "feature_image_alt", "feature_image_caption"),
}
_JOINS = {"posts_tags": ("tags", "tag_id"), "posts_authors": ("users", "author_id")}
_ZONE = ("timezone", "active_timezone", "activeTimezone")
_LANGUAGE = ("locale", "lang", "default_locale", "defaultLang")
_PRIVATE = ("is_private", "isPrivate")
_SETTINGS = ("title", "permalinks", *_ZONE, *_LANGUAGE, *_PRIVATE)
_TAG = re.compile(r"<[a-z][^<>]*+>", re.IGNORECASE)
_GATE, _GATE_END = "<!--kg-gated-block:begin ", "<!--kg-gated-block:end-->"
_FOR_MEMBERS = re.compile(r'memberSegment:"?\w')


class _Site:
    """What the tables other than `posts` say."""

    def __init__(self) -> None:
        self.settings: Row = {}
        self._rows: dict[tuple[str, str], Row] = {}
        self._joined: defaultdict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)

    def note(self, table: str, row: Row) -> None:
        if table == "settings" and row.get("key") in _SETTINGS:
            self.settings[row["key"]] = row.get("value")
        elif table in _REMEMBERED:
            key = text_of(row, "post_id", "id")
            self._rows[table, key] = {name: row[name] for name in _REMEMBERED[table] if row.get(name)}
        elif table in _JOINS:
            other, column = _JOINS[table]
            order = row["sort_order"] if isinstance(row.get("sort_order"), int) else 0
            self._joined[other, text_of(row, "post_id")].append((order, text_of(row, column)))

    def row(self, table: str, key: str) -> Row:
        return self._rows.get((table, key), {})

    def authors(self, post: Row) -> list[Row]:
        return self._of(post, "users") or [self.row("users", text_of(post, "author_id"))]

    def public_tags(self, post: Row) -> list[Row]:
        return [
            tag
            for tag in self._of(post, "tags")
            if not (tag.get("visibility") == "internal" or is_set(tag, "hidden"))
            and text_of(tag, "name")[:1] not in ("#", "")
        ]

    def zone(self) -> tzinfo:
        return zone_named(text_of(self.settings, *_ZONE))

    def _of(self, post: Row, table: str) -> list[Row]:
        joined = sorted(self._joined.get((table, text_of(post, "id")), ()), key=itemgetter(0))
        return [self.row(table, key) for _, key in joined]


def _recognises(member: Member) -> bool:
    head = ascii_part(member.head)
    return bool(_START.match(head) and _MARK.search(head))


def _read(member: Member) -> Iterator[Part]:
    site, broken, has_posts = _Site(), None, False
    try:
        for table, row in rows(member):
            site.note(table, row)
            has_posts = has_posts or table == "posts"
    except BrokenError as error:
        broken = f"the JSON is broken or cut short {error}"
        if not has_posts:
            raise SourceError(
                f"It is a Ghost export with no whole post: {broken}. Export or copy it again."
            ) from None
    title, language = text_of(site.settings, "title"), text_of(site.settings, *_LANGUAGE)
    yield ExportedSite(url=None, title=one_line(title) or None, language=language.replace("_", "-") or None)
    with suppress(BrokenError):
        yield from (_post(row, site) for table, row in rows(member) if table == "posts")
    if broken:
        yield Damage(f"{broken}; any posts, tags, authors and settings after that are missing")


def _post(row: Row, site: _Site) -> ExportedPost | LeftOut:
    row = row | site.row("posts_meta", text_of(row, "id"))
    is_page = row.get("type") == "page" or is_set(row, "page")
    what = "page" if is_page else "post"
    if reason := _why_unpublished(row, site):
        return LeftOut(what, reason)
    if not text_of(row, "slug"):
        return LeftOut(what, Reason.NO_URL)
    if (body := _body(row)) is None:
        return LeftOut(what, Reason.NO_BODY)
    body, has_members_part = _on_the_web(body)
    feature = picture(
        text_of(row, "feature_image", "image"),
        text_of(row, "feature_image_alt"),
        text_of(row, "feature_image_caption"),
    )
    published = _date(text_of(row, "published_at"), site.zone())
    url = _permalink(row, site, None if is_page else published)
    names = (public_name(text_of(author, "name")) for author in site.authors(row))
    return ExportedPost(
        url=url,
        html=_from_post(with_subtitle(text_of(row, "custom_excerpt"), feature + without_comments(body)), url),
        is_page=is_page,
        guid=text_of(row, "id") or None,
        title=one_line(text_of(row, "title")) or None,
        published=published,
        updated=_date(text_of(row, "updated_at"), site.zone()),
        author=", ".join(filter(None, names)) or None,
        tags=tuple(dict.fromkeys(one_line(text_of(tag, "name")) for tag in site.public_tags(row))),
        restricted=has_members_part or text_of(row, "visibility") not in ("public", ""),
    )


def _why_unpublished(row: Row, site: _Site) -> Reason | None:
    if (status := text_of(row, "status")) != "published":
        return _UNPUBLISHED.get(status, Reason.DRAFT)
    if is_set(row, "email_only"):
        return Reason.EMAIL_ONLY
    return Reason.PASSWORD if is_set(site.settings, *_PRIVATE) else None


def _body(row: Row) -> str | None:
    """None if the post has text that cannot be read."""
    if html := text_of(row, "html"):
        return html
    sources = {"lexical": from_lexical, "mobiledoc": from_mobiledoc, "markdown": from_markdown}
    sources["plaintext"] = lambda text: with_paragraphs(escape(text))
    bodies = [as_html(source) for name, as_html in sources.items() if (source := text_of(row, name))]
    return next((body for body in bodies if body is not None), None if bodies else "")


def _on_the_web(html: str) -> tuple[str, bool]:
    """The HTML less the blocks that nobody could see on the web, and whether only members could see some."""
    first, *blocks = html.split(_GATE)
    kept, has_members_part = [first], False
    for block in blocks:
        audience, _, rest = block.partition("-->")
        inside, _, after = rest.partition(_GATE_END)
        is_public = "nonMember:true" in audience
        is_for_members = not is_public and _FOR_MEMBERS.search(audience) is not None
        kept += [inside if is_public or is_for_members else "", after]
        has_members_part |= is_for_members
    return "".join(kept), has_members_part


def _from_post(html: str, url: str) -> str:
    """Ghost writes a placeholder for the home page. It becomes the way there from the post."""
    home = "../" * url.count("/") or "./"
    return _TAG.sub(lambda tag: tag[0].replace("__GHOST_URL__/", home).replace("__GHOST_URL__", home), html)


def _permalink(row: Row, site: _Site, published: str | None) -> str:
    """Before version 2 the pattern was a setting. Later it is in routes.yaml, which the export lacks."""
    values = {":slug": text_of(row, "slug"), ":id": text_of(row, "id")}
    pattern = text_of(site.settings, "permalinks").strip("/").split("/")
    if published:
        values |= dict(zip((":year", ":month", ":day"), published[:10].split("-"), strict=True))
        values[":author"] = values[":primary_author"] = text_of(site.authors(row)[0], "slug")
        values[":primary_tag"] = next((text_of(tag, "slug") for tag in site.public_tags(row)), "all")
    if not (published and {":slug", ":id"} & {*pattern}):
        pattern = [":slug"]
    return "".join(f"{quote(values.get(part, part), safe='')}/" for part in pattern)


def _date(text: str, zone: tzinfo) -> str | None:
    """The first versions kept milliseconds."""
    if text.isdecimal() and len(text) < 14:
        return datetime.fromtimestamp(int(text) // 1000, zone).isoformat()
    return local_date(text, zone)


FORMAT = ExportFormat("Ghost", _recognises, _read)
