"""Reddit, live: through its own API while it takes the keys, and else through its archives."""

from collections.abc import AsyncIterator, Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Session, Source, Thread, Unusable
from ...checks import Answer, Check
from . import urls
from .keyless import KEYS, Keyless, KeysRefused
from .threads import Hits
from .urls import Live, Share, Submission, Wiki

if TYPE_CHECKING:
    from .official import Official

_CLOSING = (
    "It is reported to have stopped taking applications on 2026-10-31, to shut out unregistered apps "
    "from 2027-01-12, and to end all public access in March 2027."
)
_HALF_A_KEY = f"only one of {KEYS} is set"


class Reddit(Source):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._keys = [session.secrets[f"REDDIT_CLIENT_{part}"] for part in ("ID", "SECRET")]
        self._keyless = Keyless(session)

    @classmethod
    def is_post(cls, url: str) -> bool:
        return urls.parse_url(url) is not None

    async def thread(self, url: str) -> Thread:
        try:
            return await _thread(self._backend, url)
        except KeysRefused as refusal:
            self._go_on_without_keys(refusal)
        return await _thread(self._backend, url)

    def search(self, query: str, window: Window) -> AsyncIterator[Post]:
        parsed = urls.query(query)
        return Hits(window).in_turn([self._posts(lambda backend: backend.search(parsed, window))])

    def posts_linking(self, url: str, limit: int) -> AsyncIterator[Post]:
        return Hits(Window(limit=limit)).in_turn([self._posts(lambda backend: backend.posts_linking(url))])

    def topic_query(self, topic: str) -> str:
        if self._backend is self._keyless:
            self._keyless.archives()
        return topic

    def checks(self) -> Sequence[Check]:
        keys = [Check("Reddit keys", self._check_keys, is_login=True)] if any(self._keys) else []
        return [*self._keyless.checks(), *keys]

    async def _check_keys(self) -> Answer:
        if not all(self._keys):
            raise Unusable(_HALF_A_KEY)
        try:
            await self._official().try_keys()
        except KeysRefused as refusal:
            raise Unusable(f"{refusal}. {_CLOSING.removesuffix('.')}") from None
        return Answer()

    async def _posts(self, ask: Callable[["Official | Keyless"], AsyncIterator[Post]]) -> AsyncIterator[Post]:
        try:
            async for post in ask(self._backend):
                yield post
            return
        except KeysRefused as refusal:
            self._go_on_without_keys(refusal)
        async for post in ask(self._backend):
            yield post

    def _go_on_without_keys(self, refusal: KeysRefused) -> None:
        if self._backend is not self._keyless:
            self._backend = self._keyless
            self.note(f"{refusal}, so its archives are used instead. {_CLOSING} Check {KEYS}, or unset them.")

    @cached_property
    def _backend(self) -> "Official | Keyless":
        if all(self._keys):
            return self._official()
        if any(self._keys):
            self.note(f"{_HALF_A_KEY}, so Reddit's archives are used")
        return self._keyless

    def _official(self) -> "Official":
        from .official import Official  # PRAW is slow to import
        from .praw_calls import Praw

        client_id, secret = self._keys
        return Official(Praw(client_id, secret, self.session.user_agent), self.session)


async def _thread(backend: "Official | Keyless", url: str) -> Thread:
    match urls.parse_url(url):
        case Submission() as submission:
            return await backend.submission(submission)
        case Share() as share:
            return await backend.submission(await _resolve(backend, share))
        case Wiki() as wiki:
            return await backend.wiki(wiki)
        case Live() as live:
            return await backend.live(live)
    raise SourceError("it is not the URL of a Reddit thread, wiki page or live thread")


async def _resolve(backend: "Official | Keyless", share: Share) -> Submission:
    try:
        return await backend.resolve(share)
    except SourceError as error:
        remedy = "open it in a browser and give the URL that it leads to"
        raise SourceError(f"the share link is unresolved: {error}; {remedy}") from None
