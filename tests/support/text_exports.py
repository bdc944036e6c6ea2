"""Exports as Movable Type, Ghost, Substack and Medium write them."""

import csv
import io
import json
from html import escape

from seedloft.core.models.blog_exports import ExportedPost
from seedloft.extract.html.render import render_html
from seedloft.sources.blog_exports import recognised
from seedloft.sources.blog_exports.base import Member

ADDRESS, IP = "ada@private.example", "192.0.2.44"


def member(data, name="export", beside=None):
    data = data.encode() if isinstance(data, str) else data
    others = {path: member(text, path) for path, text in (beside or {}).items()}
    return Member(name, lambda: io.BytesIO(data), others.get)


def parts_of(data, name="export", beside=None):
    file = member(data, name, beside)
    return list(recognised(file).read(file))


def posts_in(parts):
    return [part for part in parts if isinstance(part, ExportedPost)]


def shown(post, home="https://weir.example/log/"):
    return render_html(post.html, home + post.url)


def mt_entry(title="High water", body="The weir held.", *sections, **fields):
    """`CONVERT_BREAKS="0"` gives that field, a list repeats one, and None leaves one out."""
    usual = {"AUTHOR": "Ada", "AUTHOR_EMAIL": ADDRESS, "TITLE": title, "STATUS": "Publish"}
    fields = usual | {"CONVERT_BREAKS": "__default__", "DATE": "03/04/2005 06:07:08 PM"} | fields
    lines = "".join(
        f"{name.replace('_', ' ')}: {value}\n"
        for name, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    )
    return "".join(f"{each}\n-----\n" for each in (lines[:-1], f"BODY:\n{body}", *sections)) + "--------\n"


def mt_comment(text, author="Bo", date="03/05/2005 09:00:00 AM"):
    return f"COMMENT:\nAUTHOR: {author}\nEMAIL: {ADDRESS}\nIP: {IP}\nURL: \nDATE: {date}\n{text}"


def ghost_post(number, **columns):
    usual = {"id": f"p{number}", "title": f"Post {number}", "slug": f"post-{number}", "mobiledoc": None}
    usual |= {"html": f"<p>Text {number}</p>", "type": "post", "status": "published", "visibility": "public"}
    return usual | {"published_at": "2020-06-30T23:30:00.000Z", "codeinjection_head": "SECRET"} | columns


def ghost(*posts, settings=None, **tables):
    settings = {"title": "Weir", "ghost_private_key": "SECRET"} | (settings or {})
    data = {"posts": posts, **tables, "settings": [{"key": k, "value": v} for k, v in settings.items()]}
    export = {"db": [{"meta": {"exported_on": 1600000000000, "version": "5.0.0"}, "data": data}]}
    return json.dumps(export, ensure_ascii=False)


def substack_list(*rows, separator=","):
    usual = {"post_id": "", "post_date": "2021-02-03T04:05:06.789Z", "is_published": "true"}
    usual |= {
        "type": "newsletter",
        "audience": "everyone",
        "title": "Flood",
        "subtitle": "",
        "podcast_url": "",
    }
    writer = csv.DictWriter(text := io.StringIO(), list(usual), delimiter=separator, lineterminator="\n")
    writer.writeheader()
    writer.writerows(usual | row for row in rows)
    return text.getvalue()


def medium_story(title, body, subtitle="", author="Ada", is_draft=False):
    footer = '<p><a href="https://medium.com/p/0a1b2c3d4e5f">View original.</a></p>'
    if not is_draft:
        footer = (
            f'<p>By <a href="https://medium.com/@ada" class="p-author h-card">{author}</a> on '
            '<a href="https://medium.com/p/0a1b2c3d4e5f">'
            '<time class="dt-published" datetime="2019-08-07T06:05:04.321Z">August 7, 2019</time></a>.</p>'
            '<p><a href="https://medium.com/rivers/flood-0a1b2c3d4e5f" class="p-canonical">Link</a></p>'
        )
    summary = f'<section data-field="subtitle" class="p-summary">\n{subtitle}\n</section>' if subtitle else ""
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"></head><body><article class="h-entry">'
        f'<header><h1 class="p-name">{escape(title)}</h1></header>{summary}'
        '<section data-field="body" class="e-content"><section class="section section--first">'
        f'<div class="section-divider"><hr></div><div class="section-content">{body}</div></section>'
        f"</section><footer>{footer}</footer></article></body></html>"
    )
