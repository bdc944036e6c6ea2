"""Exports as WordPress, Blogger and Disqus write them, with the private fields that real ones have."""

from collections import Counter
from collections.abc import Iterable, Mapping
from html import escape
from io import BytesIO

from seedloft.core.models.blog_exports import Damage, ExportedPost, ExportedThread, LeftOut
from seedloft.sources.blog_exports import recognised
from seedloft.sources.blog_exports.base import Member

SITE = "https://tides.example"
EMAIL, IP = "hidden@mail.example", "203.0.113.77"


def cdata(text: object) -> str:
    return "<![CDATA[" + str(text).replace("]]>", "]]]]><![CDATA[>") + "]]>"


def _wp(**fields: object) -> str:
    return "".join(f"<wp:{name}>{cdata(value)}</wp:{name}>\n" for name, value in fields.items())


def wxr_comment(id: int, text: str = "Well said.", *, author: str = "Ben", **fields: object) -> str:
    """`fields` are such as approved="spam", parent=3 or type="pingback"."""
    usual = {"date": "2020-03-02 10:00:00", "date_gmt": "2020-03-02 09:00:00", "approved": 1, "parent": 0}
    given = {"id": id, "author": author, "author_email": EMAIL, "author_IP": IP, "content": text}
    named = {f"comment_{name}": value for name, value in (given | usual | fields).items()}
    return f"<wp:comment>\n{_wp(**named)}</wp:comment>\n"


def wxr_item(
    id: int,
    body: str = "The tide came in.",
    *,
    title: str | None = None,
    link: str | None = None,
    site: str = SITE,
    creator: str = "ada-login",
    excerpt: str = "",
    tags: Iterable[str] = (),
    meta: Mapping[str, object] | None = None,
    comments: Iterable[str] = (),
    **fields: object,
) -> str:
    """`fields` are such as status="draft", post_type="page" or post_password="x"."""
    usual = {"post_id": id, "post_date": "2020-03-01 09:30:00", "post_date_gmt": "2020-03-01 08:30:00"}
    usual |= {"status": "publish", "post_parent": 0, "post_type": "post", "post_password": ""}
    pairs = (_wp(meta_key=key, meta_value=value) for key, value in (meta or {}).items())
    return (
        f"<item>\n<title>{cdata(f'Post {id}' if title is None else title)}</title>\n"
        f"<link>{escape(f'{site}/post-{id}/' if link is None else link)}</link>\n"
        f"<dc:creator>{cdata(creator)}</dc:creator>\n"
        f'<guid isPermaLink="false">{site}/?p={id}</guid>\n'
        f"<content:encoded>{cdata(body)}</content:encoded>\n"
        f"<excerpt:encoded>{cdata(excerpt)}</excerpt:encoded>\n{_wp(**usual | fields)}"
        + "".join(f'<category domain="post_tag">{cdata(tag)}</category>\n' for tag in tags)
        + "".join(f"<wp:postmeta>\n{pair}</wp:postmeta>\n" for pair in pairs)
        + f"{''.join(comments)}</item>\n"
    )


def wxr(*items: str, site: str = SITE, title: str = "Tides", author: str = "Ada Marsh") -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8" ?>\n'
        '<rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/"\n'
        ' xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/"\n'
        ' xmlns:wp="http://wordpress.org/export/1.2/">\n'
        f"<channel>\n<title>{escape(title)}</title>\n<link>{site}</link>\n<language>en-GB</language>\n"
        f"<wp:wxr_version>1.2</wp:wxr_version>\n<wp:base_blog_url>{site}</wp:base_blog_url>\n"
        f"<wp:author>{_wp(author_login='ada-login', author_email=EMAIL, author_display_name=author)}"
        f"</wp:author>\n{''.join(items)}</channel>\n</rss>\n"
    )


def attachment(id: int, name: str, *, caption: str = "", **fields: object) -> str:
    usual = {"post_type": "attachment", "status": "inherit", "attachment_url": f"{SITE}/files/{name}"}
    return wxr_item(id, "", excerpt=caption, **usual | fields)


_BLOG = "tag:blogger.com,1999:blog-7"


def _entry(id: object, title: str, body: str, author: str, published: str, rest: str) -> str:
    return (
        f"<entry><id>{_BLOG}.{id}</id><published>{published}</published><title>{escape(title)}</title>"
        f"<content type='html'>{escape(body)}</content>"
        f"<author><name>{author}</name><email>{EMAIL}</email></author>{rest}</entry>\n"
    )


def blogger_entry(
    id: int | str,
    kind: str = "post",
    body: str = "The tide came in.",
    *,
    author: str = "Ada Marsh",
    is_draft: bool = False,
    on: int | None = None,
    answers: int | None = None,
    rest: str = "",
) -> str:
    """An entry of the old export. A comment is `on` a post, and perhaps `answers` another."""
    rest += (
        "<category scheme='http://schemas.google.com/g/2005#kind'"
        f" term='http://schemas.google.com/blogger/2008/kind#{kind}'/>"
    )
    if is_draft:
        rest += "<app:control xmlns:app='http://purl.org/atom/app#'><app:draft>yes</app:draft></app:control>"
    else:
        rest += f"<link rel='alternate' href='{SITE}/2020/03/{id}.html'/>"
    if on:
        rest += f"<thr:in-reply-to ref='{_BLOG}.post-{on}'/>"
    if answers:
        rest += (
            f"<link rel='related' href='https://www.blogger.com/feeds/7/{on}/comments/default/{answers}'/>"
        )
    name = f"settings.{id}" if kind == "settings" else f"post-{id}"
    return _entry(name, f"Post {id}", body, author, "2020-03-01T09:30:00.002+01:00", rest)


def blogger(*entries: str, id: str = f"{_BLOG}.archive") -> str:
    return (
        "<?xml version='1.0' encoding='UTF-8'?><feed xmlns='http://www.w3.org/2005/Atom'"
        f" xmlns:thr='http://purl.org/syndication/thread/1.0'><id>{id}</id><title>Tides</title>"
        f"<link rel='alternate' href='{SITE}/'/>{''.join(entries)}</feed>"
    )


def takeout_entry(id: int, kind: str = "POST", body: str = "The tide came in.", **fields: object) -> str:
    """`fields` are such as status="DRAFT". `parent` and `inReplyTo` are other entries' numbers."""
    fields = {"type": kind, "status": "LIVE", "filename": f"/2020/03/{id}.html", "trashed": ""} | fields
    fields |= {name: f"{_BLOG}.post-{fields[name]}" for name in ("parent", "inReplyTo") if name in fields}
    rest = "".join(f"<blogger:{name}>{value}</blogger:{name}>" for name, value in fields.items())
    return _entry(f"post-{id}", f"Post {id}", body, "Ada Marsh", "2020-03-01T23:30:00.001Z", rest)


def takeout(*entries: str) -> str:
    return (
        "<?xml version='1.0' encoding='UTF-8'?>\n<feed xmlns='http://www.w3.org/2005/Atom'"
        f" xmlns:blogger='http://schemas.google.com/blogger/2018'>\n<id>{_BLOG}</id><title>Tides</title>\n"
        f"{''.join(entries)}</feed>\n"
    )


def disqus_thread(id: int, link: str, *, title: str = "A post", is_deleted: bool = False) -> str:
    return (
        f'<thread dsq:id="{id}"><id /><category dsq:id="1" /><link>{escape(link)}</link>'
        f"<title>{escape(title)}</title><isDeleted>{str(is_deleted).lower()}</isDeleted></thread>\n"
    )


def disqus_post(
    id: int,
    thread: int,
    html: str = "<p>Well said.</p>",
    *,
    author: str = "Ben",
    parent: int = 0,
    flag: str = "",
) -> str:
    """`flag` is isSpam or isDeleted."""
    flags = "".join(f"<{name}>{str(name == flag).lower()}</{name}>" for name in ("isSpam", "isDeleted"))
    return (
        f'<post dsq:id="{id}"><message>{cdata(html)}</message><createdAt>2020-03-02T09:00:00Z</createdAt>'
        f"{flags}<author><email>{EMAIL}</email><name>{author}</name></author><ipAddress>{IP}</ipAddress>"
        f'<thread dsq:id="{thread}" />' + f'<parent dsq:id="{parent}" />' * bool(parent) + "</post>\n"
    )


def disqus(*elements: str) -> str:
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        '<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">\n'
        f"{''.join(elements)}</disqus>\n"
    )


def member_of(content: str | bytes, name: str = "export.xml", **beside: str) -> Member:
    """`beside` has other files, with _ for the dot in their names."""
    data = content.encode() if isinstance(content, str) else content

    def other(path: str) -> Member | None:
        return member_of(beside[key], path) if (key := path.replace(".", "_")) in beside else None

    return Member(name, lambda: BytesIO(data), other)


class Read:
    """All that an export's reader gives, by kind."""

    def __init__(self, content: str | bytes, name: str = "export.xml", **beside: str) -> None:
        member = member_of(content, name, **beside)
        export = recognised(member)
        assert export
        self.parts = list(export.read(member))
        self.site = self.parts[0]
        self.posts = [each for each in self.parts if isinstance(each, ExportedPost)]
        self.threads = [each for each in self.parts if isinstance(each, ExportedThread)]
        self.damage = [each.cause for each in self.parts if isinstance(each, Damage)]
        self.left_out = Counter((each.what, each.reason) for each in self.parts if isinstance(each, LeftOut))

    def holds(self, *words: str) -> list[str]:
        return [word for word in words if word in repr(self.parts)]
