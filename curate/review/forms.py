"""The small tabs, each a plain form: Add seeds, Charts, Blogs and History."""

from ...core.folder import Folder
from ...stages import decide
from ...store.database import visit
from ..markup import render
from ..panels import blogs
from ..panels.charts import collection_charts
from ..panels.overview import completeness_panel
from .seeds import SCOPE_LABELS
from .tab import Fields, Reply, Tab

_BLOG_VIEWS = {"completeness": "Completeness", "posts": "Posts and comments", "tags": "Tags"}
_MOST_ACTIONS = 100


def _show_adding(_folder: Folder, _fields: Fields) -> Reply:
    return Reply(render("review/adding.html", scopes=SCOPE_LABELS))


def _add(folder: Folder, fields: Fields) -> Reply:
    outcome = decide.add_seeds(
        folder.root, fields["urls"], note=fields["note"], tags=fields["tags"], scope=fields["scope"]
    )
    # Clear the form only if all was saved, so that the curator can correct what they typed.
    form = Reply() if outcome.failures or outcome.refused else _show_adding(folder, {})
    return form.with_outcome(outcome)


def _show_charts(folder: Folder, _fields: Fields) -> Reply:
    return Reply(render("review/charts.html", charts=collection_charts(folder)))


def _show_blogs(folder: Folder, fields: Fields) -> Reply:
    view, search = fields.get("view", "completeness"), fields.get("search", "")
    blog, page, pages = fields.get("blog") or None, int(fields.get("page", 1)), 1
    with visit(folder):
        if view == "posts":
            pages = blogs.page_count(folder, blog, search)
            panel = blogs.posts_panel(folder, blog, search, page)
        elif view == "tags":
            panel = blogs.tag_graph(folder, blog)
        else:
            panel = completeness_panel(folder)
        choices = {"views": _BLOG_VIEWS, "blogs": blogs.blog_choices(folder)}
    chosen = {"view": view, "blog": blog, "search": search, "page": page, "pages": pages}
    return Reply(render("review/blogs.html", panel=panel, **choices, **chosen))


def _search_blogs(folder: Folder, fields: Fields) -> Reply:
    return _show_blogs(folder, {**fields, "view": "posts"})


def _show_history(folder: Folder, _fields: Fields) -> Reply:
    return Reply(render("review/history.html", actions=decide.recent_actions(folder.root, _MOST_ACTIONS)))


def _undo(folder: Folder, fields: Fields) -> Reply:
    outcome = decide.undo(folder.root, fields["action"])
    return _show_history(folder, {}).with_outcome(outcome)


ADDING = Tab({"show": _show_adding, "add": _add})
CHARTS = Tab({"show": _show_charts})
BLOGS = Tab({"show": _show_blogs, "search": _search_blogs})
HISTORY = Tab({"show": _show_history, "undo": _undo})
