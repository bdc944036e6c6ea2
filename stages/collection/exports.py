"""Joining the rows of owners' exports to those of harvests, whichever came first."""

from collections.abc import Iterable, Iterator, Sequence

from ...core.folder import Folder
from ...core.models.blogs import Comment
from ...core.urls import typed_url
from ...core.urls.identity import page_key
from ...quality.pages.comments import Copy, Source, join_comments
from ...quality.pages.exports import KnownPost, place_posts
from ...store.database import Row
from ...store.exported import comments, joining
from ...store.exported.records import exported_sites

_SOURCES = {None: Source.HARVEST, "": Source.BLOG_EXPORT}  # by service


class BlogNames:
    """The name of each exported site's blog: that of its harvest, or else its first export's home page."""

    def __init__(self, folder: Folder, sites: Iterable[str]) -> None:
        self._by_key: dict[str, str] = {}
        for home, blog in joining.harvested_homes(folder):
            self._by_key.setdefault(page_key(typed_url(home) or home), blog)
        for site, blog in joining.blogs_with_same_posts(folder).items() if self._by_key else ():
            self._by_key.setdefault(page_key(site), blog)
        for site in sites:
            self.of(site)

    def of(self, site: str) -> str:
        return self._by_key.setdefault(page_key(site), site)


def join_exports(folder: Folder) -> None:
    if not (sites := exported_sites(folder)):
        return
    names = BlogNames(folder, (site for site, _ in sites))
    for site, blog in sites:
        if names.of(site) != blog:
            joining.rename_blog(folder, site, blog, names.of(site))
    for blog in (placed := joining.blogs_to_place(folder)):
        _place(folder, blog)
    joining.add_to_frontier(folder)
    if placed:
        joining.fill_holes(folder)
    joining.pass_lone_readings(folder)


def _place(folder: Folder, blog: str) -> None:
    exported, captured, before = list[KnownPost](), list[KnownPost](), list[tuple[str, tuple[str, str]]]()
    for row in joining.known_posts(folder, blog):
        url, post = row.pop("shown_url"), KnownPost(**row)
        (exported if post.imported else captured).append(post)
        before += [(post.page_key, (post.post_key, url))] if post.imported else []
    places = place_posts(exported, captured, joining.moves(folder, blog))
    if moved := {key: places[key] for key, place in before if places[key] != place}:
        joining.save_places(folder, blog, moved)


def join_exported_comments(folder: Folder) -> None:
    """Call once posts have been placed and standing pages checked."""
    if not comments.has_exported_comments(folder):
        return
    comments.place_threads(folder)
    for posts in comments.unjoined_comments(folder):
        comments.save_joined_comments(folder, [row for copies in posts for row in _joined(copies)])


def _joined(rows: Sequence[Row]) -> Iterator[Row]:
    copies = [
        Copy(_SOURCES.get(row["service"], Source.SERVICE_EXPORT), Comment(**row["comment"]), row["instant"])
        for row in rows
    ]
    for place, joined in enumerate(join_comments(copies)):
        if exported := [at for at in joined.copies if copies[at].source != Source.HARVEST]:
            yield {
                **{
                    name: rows[exported[0]][name]
                    for name in ("blog", "post_key", "checksum", "record_id", "digest")
                },
                **{name: getattr(joined.comment, name) for name in ("id", "parent", "author", "published")},
                "is_harvested": exported[0] != joined.copies[0],
                "place": place,
            }
