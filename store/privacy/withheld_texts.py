"""Reading withheld posts in order to find them in scripts' data. They are never shown."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ..database import TEXTS, Row, json_list, query, stream

_POSTS = """SELECT DISTINCT blog, coalesce(post.title, '') AS title, coalesce(post.text, '') AS text
            FROM post_readings JOIN placed_readings placed USING (blog, page_key, digest)"""
_IS_WITHHELD = "(is_withheld(page_key) OR is_withheld(placed.post_key))"


def withheld_posts(folder: Folder) -> list[Row]:
    """The blog, title and text of every version of each."""
    return query(folder, f"{_POSTS} WHERE {_IS_WITHHELD}")


def visible_posts(folder: Folder, blogs: Iterable[str]) -> Iterator[Row]:
    sql = f"{_POSTS} WHERE NOT {_IS_WITHHELD} AND blog IN {TEXTS.format('$blogs')}"
    return stream(folder, sql, blogs=json_list(blogs))
