"""Exports as WordPress, Blogger and Disqus write them, with the private fields that real ones have."""

from collections.abc import Iterable, Mapping
from html import escape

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
