"""Reading again the posts and comments that were kept from a feed alone."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from ....core.models.blogs import Comment, Feed
from ....core.models.captures import Fetch
from ....core.models.harvests import PostReading
from ....core.urls.identity import page_key
from ....extract.comments.structured import comments_from_feed
from ..locate import Located
from ..readings import PostReader
from .entries import by_post, sort_entries

_COMPARED = 1000  # characters
_LEAST_LIKENESS = 0.5


def posts_in(
    site: Located, reader: PostReader, feed: Feed, capture: Fetch, held: Iterable[tuple[str, str]]
) -> Iterator[PostReading]:
    """`held` are the page keys and URLs of the posts that were read from this capture.

    A key may be made from an entry's title and text, so a post whose key is not found goes by its URL.
    """
    paired, pageless = sort_entries(site, feed)
    entries = [*((page_key(url), url, entry) for url, entry in paired.items()), *pageless]
    urls, keys = dict(held), {key for key, _, _ in entries}
    unfound = {url for key, url in urls.items() if key not in keys}
    for key, url, entry in entries:
        is_held = key in urls or url in unfound or entry.url in unfound
        if is_held and (reading := reader.of_entry(key, urls.get(key) or url, entry, capture)):
            yield reading


def comments_in(site: Located, feed: Feed) -> dict[str, tuple[Comment, ...]]:
    """By the page key of their post."""
    return {page_key(url): comments_from_feed(entries) for url, entries in by_post(site, feed).items()}


def read_anew(earlier: Comment, comments: Sequence[Comment]) -> Comment | None:
    """The same comment in another reading of one capture. An id made from its text may have changed."""

    def likeness(comment: Comment) -> float:
        texts = SequenceMatcher(None, earlier.text[:_COMPARED], comment.text[:_COMPARED], autojunk=False)
        return texts.ratio() + _LEAST_LIKENESS * (comment.author == earlier.author)

    if same := next((comment for comment in comments if comment.id == earlier.id), None):
        return same
    best = max(comments, key=likeness, default=None)
    return best if best and likeness(best) > _LEAST_LIKENESS else None
