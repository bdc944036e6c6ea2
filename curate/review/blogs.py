"""The tab of harvested blogs."""

from ...core.folder import Folder
from ..markup import render
from ..panels import blogs
from .tab import Fields, Reply, Tab

_VIEWS = {"completeness": "Completeness", "posts": "Posts and comments", "tags": "Tags"}


def show(folder: Folder, fields: Fields) -> Reply:
    view, blog, search = (
        fields.get("view", "completeness"),
        fields.get("blog") or None,
        fields.get("search", ""),
    )
    page, pages = int(fields.get("page", 1)), 1
    if view == "posts":
        pages = blogs.page_count(folder, blog, search)
        panel = blogs.posts_panel(folder, blog, search, page)
    elif view == "tags":
        panel = blogs.tag_graph(folder, blog)
    else:
        panel = blogs.completeness_panel(folder)
    chosen = {"view": view, "blog": blog, "search": search, "page": page, "pages": pages}
    return Reply(
        render("review/blogs.html", views=_VIEWS, blogs=blogs.blog_choices(folder), panel=panel, **chosen)
    )


def search(folder: Folder, fields: Fields) -> Reply:
    return show(folder, {**fields, "view": "posts"})


TAB = Tab({"show": show, "search": search})
