"""Reading withheld posts in order to find them in scripts' data. They are never shown."""

from collections.abc import Container, Iterator

from ...core.folder import Folder
from ...core.urls import bare_host
from ..database import TEXTS, Row, column, json_list, query, stream

_POSTS = """SELECT DISTINCT blog, page_key, coalesce(post.title, '') AS title, coalesce(post.text, '') AS text
            FROM post_readings JOIN placed_readings placed USING (blog, page_key, digest)"""
_IS_WITHHELD = "(is_withheld(page_key) OR is_withheld(placed.post_key))"


def withheld_posts(folder: Folder) -> list[Row]:
    """The blog, page key, title and text of every version of each."""
    return query(folder, f"{_POSTS} WHERE {_IS_WITHHELD}")


def visible_posts(folder: Folder, hosts: Container[str]) -> Iterator[Row]:
    blogs = [
        blog for blog in column(folder, "SELECT DISTINCT blog FROM post_readings") if bare_host(blog) in hosts
    ]
    sql = f"{_POSTS} WHERE NOT {_IS_WITHHELD} AND blog IN {TEXTS.format('$blogs')}"
    return stream(folder, sql, blogs=json_list(blogs))
