"""Reddit, live: through its own API with keys, and through its archives without."""

from collections.abc import AsyncIterator
from functools import cached_property
from typing import TYPE_CHECKING

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Source, Thread
from . import urls
from .archives import KEYS, Keyless
from .urls import Live, Share, Submission, Wiki

if TYPE_CHECKING:
    from .official import Official


class Reddit(Source):
    @classmethod
    def is_post(cls, url: str) -> bool:
        return urls.parse_url(url) is not None

    async def thread(self, url: str) -> Thread:
        match urls.parse_url(url):
            case Submission() as submission:
                return await self._backend.submission(submission)
            case Share() as share:
                return await self._backend.submission(await self._resolve(share))
            case Wiki() as wiki:
                return await self._backend.wiki(wiki)
            case Live() as live:
                return await self._backend.live(live)
        raise SourceError("it is not the URL of a Reddit thread, wiki page or live thread")

    def search(self, query: str, window: Window) -> AsyncIterator[Post]:
        return self._backend.search(urls.query(query), window)

    def topic_query(self, topic: str) -> str:
        if isinstance(self._backend, Keyless) and not urls.query(topic).subreddits:
            self._backend.check_searchable(topic)
        return topic

    async def _resolve(self, share: Share) -> Submission:
        try:
            return await self._backend.resolve(share)
        except SourceError as error:
            remedy = "open it in a browser and give the URL that it leads to"
            raise SourceError(f"the share link is unresolved: {error}; {remedy}") from None

    @cached_property
    def _backend(self) -> "Official | Keyless":
        client_id, secret = (self.session.secrets[f"REDDIT_CLIENT_{part}"] for part in ("ID", "SECRET"))
        if client_id and secret:
            from .official import Official, Praw  # PRAW is slow to import

            return Official(Praw(client_id, secret, self.session.user_agent), self.note)
        if client_id or secret:
            self.note(f"only one of {KEYS} is set, so Reddit's archives are used")
        return Keyless(self.session)
