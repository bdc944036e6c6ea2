"""Every platform. A new one is a module, and a line here for its files, its live source or both."""

from .base import Platform, Source
from .platforms import bluesky, hn, lemmy, mastodon, twitter, wikipedia
from .platforms.bluesky_api import Bluesky
from .platforms.lemmy_api import Lemmy
from .platforms.mastodon_api import Mastodon
from .platforms.reddit import shapes
from .platforms.reddit.source import Reddit

# Asked in turn what a saved JSON value is. Reddit takes the most for its own, so it comes last.
PLATFORMS: list[Platform] = [wikipedia, hn, bluesky, mastodon, lemmy, twitter, shapes]

SOURCES: list[type[Source]] = [Reddit, wikipedia.Wikipedia, hn.HackerNews, Bluesky, Mastodon, Lemmy]
