"""What a blog platform may do its own way. Every hook is optional."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from ....core.models.blogs import Feed
from ....fetch.fetcher import Fetcher
from ..locate import Located


@dataclass(frozen=True, slots=True)
class FeedPosition:
    """How far a walk back through a feed's pages has come."""

    first: Feed
    latest: Feed
    pages: int  # read so far
    entries: int  # received so far


# Pages of (post's URL, time of its last edit). The latest edits come first, unless the flag asks for all.
ListPosts = Callable[[Fetcher, Located, bool], AsyncIterator[list[tuple[str, str]]]]


@dataclass(frozen=True, slots=True, kw_only=True)
class BlogPlatform:
    """A hook that returns None leaves the matter to the next platform, and then to the general rules."""

    # Whether a site runs on this platform. The next three hooks are used only if it does.
    runs: Callable[[Located], bool] = lambda _site: False
    # The URL of the feed's next older page.
    next_feed_page: Callable[[Located, FeedPosition], str | None] = lambda _site, _position: None
    # The URL of the feed of all comments, given the one that the home page advertises.
    comment_feed: Callable[[Located, str | None], str | None] = lambda _site, _advertised: None
    # The posts that the platform's API lists.
    list_posts: ListPosts | None = None

    # The rest are asked of every site, since many sites hide what they run on.
    # Whether a feed looks enough like this platform's to try `next_feed_page`.
    may_be_its_feed: Callable[[Feed], bool] = lambda _feed: False
    # The post's URL, given that of a further page of its comments. Such pages are read with the post.
    post_of_comment_page: Callable[[str], str | None] = lambda _url: None
    # The post's URL, given a link to one of its comments. Such links are not fetched.
    post_of_comment_link: Callable[[str], str | None] = lambda _url: None
