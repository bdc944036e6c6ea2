"""Noticing that the URLs of many posts serve one notice, or lead to one page. No I/O."""

from collections import defaultdict
from collections.abc import Iterable

from ...core.models.harvests import BlogPage, PageState, Route
from ...core.urls import path_of

NOTICE = "notice"  # stored: the stamp that has what the page showed
_FEWEST = 3  # two URLs may well be those of one post
_HELD = (PageState.POST, PageState.GONE, PageState.PAGE)


class RepeatedNotices:
    def __init__(self, known: Iterable[BlogPage]) -> None:
        known = list(known)
        self._confirmed = {page.stamps[NOTICE] for page in known if NOTICE in page.stamps}
        self._showing: defaultdict[str, list[BlogPage]] = defaultdict(list)
        # What posts have shown; None for those that can be no notice.
        self._of_posts: set[str | None] = {None for page in known if page.state == PageState.POST}

    def note_post(self, shown: str | None) -> None:
        self._of_posts.add(shown)

    def has_other_posts(self, shown: str | None) -> bool:
        return any(other != shown for other in self._of_posts)

    def may_hide_post(self, page: BlogPage) -> bool:
        """On a blog that shows posts, a link that gives a common page is more likely dead than walled."""
        is_likely = page.post_shaped or Route.SITEMAP in page.routes
        return page.state not in _HELD and (page.listed or (is_likely and None not in self._of_posts))

    def hidden_by(self, shown: str, page: BlogPage) -> list[BlogPage]:
        """The pages that are now known to show a notice: none, this one, or this and those before it."""
        alike = self._showing[shown]
        alike.append(page)
        if shown not in self._confirmed and len(set(map(_name, alike))) < _FEWEST:
            return []
        self._confirmed.add(shown)
        return self._showing.pop(shown)


def _name(page: BlogPage) -> str:
    """What tells one post from another. A post's URLs in several folders have it in common."""
    name = path_of(page.url).removesuffix("index.html").rstrip("/").rpartition("/")[2]
    return f"{name}?{page.page_key.partition('?')[2]}" if page.listed or not name else name
