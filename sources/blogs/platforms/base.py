"""What a blog platform may do its own way. Every hook is optional."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ....core.models.blogs import Feed
from ....core.models.harvests import Route
from ....extract.html.document import Document
from ....fetch.fetcher import Fetcher
from ..scope import Scope


class Site(Protocol):
    """What a platform may know of a blog."""

    @property
    def scope(self) -> Scope: ...
    @property
    def start(self) -> str: ...
    @property
    def home(self) -> Document | None: ...
    @property
    def feed(self) -> Feed | None: ...


@dataclass(frozen=True, slots=True)
class FeedPosition:
    """How far a walk back through a feed's pages has come."""

    first: Feed
    latest: Feed
    pages: int  # read so far
    entries: int  # received so far


@dataclass(frozen=True, slots=True)
class ListPage:
    """One answer from a platform's list of posts."""

    posts: Sequence[tuple[str, str]]  # each post's URL, and a stamp that changes when the post does
    total: int | None = None  # of the whole list, if the answer states it
    is_newest_first: bool = True  # so that what follows a known post is known too


class ListError(Exception):
    """Why a list of posts could not be read to its end, as a clause."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True, slots=True)
class PostList:
    """`pages` begins with the newest posts or edits, ends where the list does, and may raise `ListError`."""

    pages: Callable[[Fetcher, Site], AsyncIterator[ListPage]]
    route: Route = Route.API
    # Whether sites often turn it off. Its absence is then worth no warning.
    is_optional: Callable[[Site], bool] = lambda _site: False


@dataclass(frozen=True, slots=True, kw_only=True)
class BlogPlatform:
    """A hook that returns None leaves the matter to the next platform, and then to the general rules."""

    name: str = "its platform"
    # Whether the platform made a page, by marks that a post which quotes or embeds it does not have.
    made: Callable[[Document], bool] = lambda _page: False
    # The feed of the blog that holds a page which it made.
    feed_url: Callable[[Document], str | None] = lambda _page: None
    # Whether a page that it made shows only a part of its post, given the text and whether a login was sent.
    is_preview: Callable[[Document, str, bool], bool | None] = lambda _page, _text, _logged_in: None
    # How many comments a page that it made says that its post has.
    comment_count: Callable[[Document], int | None] | None = None

    # Whether a site runs on it although it did not make the front page. The next hooks are used if it does.
    runs: Callable[[Site], bool] = lambda _site: False
    # The blog's folder, if its host has the platform's other blogs too.
    folder_on_shared_host: Callable[[Site], str | None] = lambda _site: None
    # The URL of the feed's next older page.
    next_feed_page: Callable[[Site, FeedPosition], str | None] = lambda _site, _position: None
    # The URL of the feed of all comments, given the one that the home page advertises.
    comment_feed: Callable[[Site, str | None], str | None] = lambda _site, _advertised: None
    # Its lists of all posts. Each is tried if those before it have failed.
    post_lists: Sequence[PostList] = ()
    # Whether it has no list of all posts, and its pages lead only to the newest.
    hides_older_posts: bool = False
    # The paths, with their queries, of its own pages on a blog's host, such as those for signing in.
    furniture: re.Pattern[str] | None = None
    # The parameters that it adds to links, and that leave the page the same.
    needless_parameters: Sequence[str] = ()

    # The rest are asked of every site, since many sites hide what they run on.
    # Whether a feed looks enough like this platform's to try `next_feed_page`.
    may_be_its_feed: Callable[[Feed], bool] = lambda _feed: False
    # The post's URL, given that of a further page of its comments. Such pages are read with the post.
    post_of_comment_page: Callable[[str], str | None] = lambda _url: None
    # The post's URL, given a link to one of its comments. Such links are not fetched.
    post_of_comment_link: Callable[[str], str | None] = lambda _url: None
    # Where the original should be, given the URL of a picture that the platform has resized.
    full_size: Callable[[str], str | None] = lambda _url: None
