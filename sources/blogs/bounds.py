"""The curator's bounds on a harvest: URLs to leave out, and a span of dates."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from ...core.models.harvests import BlogPage
from ...core.patterns import is_in_address
from ...core.settings import HarvestSettings
from ...core.urls import path_of

EXCLUDED = "excluded by harvest.exclude"
OUT_OF_SPAN = "outside the dates asked for"
_DATED = re.compile(r"/((?:19|20)\d\d)[/-](0[1-9]|1[0-2])[/-]")


class Exclusions:
    def __init__(self, patterns: Sequence[str]) -> None:
        self._patterns = patterns

    def __contains__(self, url: str) -> bool:
        return any(is_in_address(pattern, form) for pattern in self._patterns for form in {url, unquote(url)})


class Bounds:
    def __init__(self, settings: HarvestSettings) -> None:
        self.excluded = Exclusions(settings.exclude)
        self._since = settings.since.isoformat() if settings.since else "0000-00-00"
        self._until = settings.until.isoformat() if settings.until else "9999-99-99"

    def spans(self, published: str | None) -> bool:
        """Whether a day or a month overlaps the span of dates. A post with no date is kept."""
        when = (published or "")[:10]
        return self._since[: len(when)] <= when <= self._until[: len(when)]

    def refusal(self, page: BlogPage) -> str | None:
        """The reason not to fetch a page, judged by its URL and its feed entry. None if it may be fetched."""
        if page.url in self.excluded:
            return EXCLUDED
        dated = _DATED.search(path_of(page.url)) if page.post_shaped else None
        published = (page.entry and page.entry.published) or (dated and f"{dated[1]}-{dated[2]}")
        return None if self.spans(published) else OUT_OF_SPAN
