"""Exports of the made-up blog, and what a collection holds of it."""

from seedloft.stages.importing import import_archives
from support.collections import sql
from support.text_exports import ghost, ghost_post
from support.xml_exports import wxr, wxr_comment, wxr_item

HOME = "http://weir.example/"


def item_of(blog, entry, site=HOME, **changes):
    """Its comments have the ids and times that the blog's page gives them."""
    comments = [
        wxr_comment(
            int(f"{entry.number}{n}"),
            text,
            author=author,
            date=f"2024-03-0{n + 1} 10:00:00",
            date_gmt=f"2024-03-0{n + 1} 09:00:00",
            parent=int(f"{entry.number}0") if n else 0,
        )
        for n, (author, text) in enumerate(entry.comments)
    ]
    usual = {
        "title": entry.title,
        "link": blog.url(entry).replace(blog.home, site),
        "site": site.rstrip("/"),
        "tags": ["rivers"],
        "comments": comments,
        "post_date": f"{entry.day} 09:00:00",
        "post_date_gmt": f"{entry.day} 08:00:00",
    }
    return wxr_item(entry.number + 1, changes.pop("body", entry.body), **usual | changes)


def take_in(collection, text, name="export.xml", **options):
    (path := collection.parent / name).write_text(text, encoding="utf-8")
    return import_archives(collection, [path], **options)


def import_items(collection, *items, site=HOME, name="export.xml"):
    return take_in(collection, wxr(*items, site=site.rstrip("/"), author="Ines Marlow"), name)


def ghost_export(blog, paid):
    """It does not know that the blog's URLs have dates."""
    posts = [
        ghost_post(
            entry.number,
            title=entry.title,
            slug=entry.slug,
            html=entry.body,
            visibility="paid" if entry is paid else "public",
            published_at=f"{entry.day}T08:00:00.000Z",
        )
        for entry in blog.entries
    ]
    return ghost(*posts)


def disqus(threads):
    """`threads` has each URL's comments, as (id, author, text)."""
    parts = []
    for number, (url, comments) in enumerate(threads.items()):
        parts.append(f'<thread dsq:id="{number + 1}"><link>{url}</link><title>Thread</title></thread>')
        parts += [
            f'<post dsq:id="{id}"><message><![CDATA[<p>{text}</p>]]></message>'
            f"<createdAt>2024-05-01T10:{id % 60:02}:00Z</createdAt><isDeleted>false</isDeleted>"
            f"<isSpam>false</isSpam><author><name>{author}</name></author>"
            f'<thread dsq:id="{number + 1}"/></post>'
            for id, author, text in comments
        ]
    names = 'xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals"'
    return f'<?xml version="1.0" encoding="utf-8"?><disqus {names}>{"".join(parts)}</disqus>'


def public_rows(collection):
    """All but when and from which of equal captures a row was read."""
    times = "fetched_at, warc_file, warc_offset, record_id"
    queries = {
        "blog_posts": f"* EXCLUDE ({times}, markup)",
        "blog_post_versions": f"* EXCLUDE ({times}, first_fetched_at)",
        "blog_standing_pages": f"* EXCLUDE ({times})",
        "blog_comments": "* EXCLUDE (warc_file, warc_offset, record_id, published_at)",
        "blog_misses": "*",
        "blogs": "* EXCLUDE (harvested_at)",
    }
    return {
        table: sorted(map(repr, sql(collection, f"SELECT {columns} FROM {table}")))
        for table, columns in queries.items()
    }
