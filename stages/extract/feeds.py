"""The part of `extract` that reads feeds again, for the posts and comments that no page holds."""

from collections.abc import Mapping

from ...core.models.blogs import Comment
from ...core.models.captures import History
from ...core.models.harvests import Blog, FeedComment
from ...engine.job import Save
from ...fetch.fetcher import Fetcher
from ...fetch.responses import stored_response
from ...sources.blogs.feeds.rereading import comments_in, posts_in, read_anew
from ...sources.blogs.locate import Located, feed_of
from ...sources.blogs.readings import PostReader
from ...store.database import Row
from ...store.rereading import KeptFromFeed
from ..steps.rule_files import load_rules
from .worker import as_last_seen


async def reread_feeds(
    fetcher: Fetcher, blogs: Mapping[str, Blog], kept: list[KeptFromFeed], save: Save
) -> list[Row]:
    """Returns the keys of the comments that were saved under another id."""
    sites: dict[str, tuple[Located, PostReader]] = {}
    renamed = []
    for blog, capture, posts, comments in kept:
        if not (feed := feed_of(stored_response(fetcher.folder, History(capture)))):
            continue
        if blog not in sites:
            site = await as_last_seen(fetcher, blogs[blog])
            sites[blog] = site, PostReader(blog, site.scope, load_rules(fetcher.folder, blog))
        site, reader = sites[blog]
        for reading in posts_in(site, reader, feed, capture, posts) if posts else ():
            save(reading)
        today = comments_in(site, feed) if comments else {}
        for row in comments:
            earlier = Comment(**row["comment"])
            if comment := read_anew(earlier, today.get(row["post_key"], ())):
                key = row["id"].replace(earlier.id, comment.id, 1)  # that of an earlier text has more to it
                save(FeedComment(blog, row["post_key"], key, comment, capture.record_id))
                renamed += [row] if key != row["id"] else []
    return renamed
