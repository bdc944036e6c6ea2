"""Reddit without keys: which archive to ask, and what to do when it fails."""

from collections.abc import AsyncIterator

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Session, Thread, Unusable
from . import urls
from .archives import Archive, ArcticShift, PullPush
from .hits import Hits
from .threads import Tree
from .urls import Live, Query, Share, Submission, Wiki

KEYS = "REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET"


class Keyless:
    """Reads Reddit's archives. They may lack comments, so no thread from here is marked `whole`."""

    def __init__(self, session: Session) -> None:
        self._session, settings = session, session.settings
        self._arctic = ArcticShift(session, settings.arctic_shift) if settings.arctic_shift else None
        self._pullpush = PullPush(session, settings.pullpush) if settings.pullpush else None
        self._said: set[str] = set()

    async def resolve(self, share: Share) -> Submission:
        return await self._only_arctic("share links").resolve(share)

    async def wiki(self, wiki: Wiki) -> Thread:
        return Thread([await self._only_arctic("wiki pages").wiki(wiki)])

    async def live(self, live: Live) -> Thread:
        raise Unusable(f"no archive keeps live threads, so they need {KEYS}")

    async def submission(self, asked: Submission) -> Thread:
        failures: list[str] = []
        partial: list[Tree] = []
        for archive in self._archives():
            self._note_fallback(failures, archive)
            try:
                tree = await archive.tree(asked)
            except SourceError as error:
                failures.append(str(error))
                continue
            if not tree.failure:
                return Thread(tree.posts())
            failures.append(tree.failure)
            partial.append(tree)
        if not partial:
            raise SourceError(", and ".join(failures))
        best = max(partial, key=lambda tree: len(tree.comments))
        self._session.note(f"{best.root.url} is partial: {best.failure}")
        return Thread(best.posts())

    def check_searchable(self, words: str) -> None:
        self._archives()
        if not self._pullpush and not self._session.settings.subreddits:
            raise Unusable(_no_wide_search("collect.pullpush is switched off", words))

    def search(self, query: Query, window: Window) -> AsyncIterator[Post]:
        hits = Hits(window)
        if not query.subreddits:
            return self._everywhere(query.words, hits)
        return hits.in_turn(self._within(name, query.words, window) for name in query.subreddits)

    async def _within(self, subreddit: str, words: str, window: Window) -> AsyncIterator[Post]:
        failures: list[str] = []
        for archive in self._archives():
            self._note_fallback(failures, archive)
            try:
                async for post in archive.submissions(subreddit, words, window):
                    yield post
                return
            except SourceError as error:
                failures.append(str(error))
        raise SourceError(f"{', and '.join(failures)}; a shorter span of --since and --until may help")

    async def _everywhere(self, words: str, hits: Hits) -> AsyncIterator[Post]:
        self.check_searchable(words)
        cause = "collect.pullpush is switched off"
        if self._pullpush:
            try:
                async for post in hits.in_turn([self._pullpush.submissions(None, words, hits.window)]):
                    yield post
                return
            except SourceError as error:
                cause = str(error)
        names = [urls.subreddit(name) for name in self._session.settings.subreddits]
        if not (arctic := self._arctic):
            raise SourceError(cause)
        if not names:
            raise SourceError(_no_wide_search(cause, words))
        self._session.note(f"{cause}, so {arctic.name} is searched in r/{', r/'.join(names)} only")
        async for post in hits.in_turn(arctic.submissions(name, words, hits.window) for name in names):
            yield post

    def _archives(self) -> list[Archive]:
        if archives := [archive for archive in (self._arctic, self._pullpush) if archive]:
            return list(archives)
        raise Unusable(f"Reddit needs collect.arctic_shift, collect.pullpush, or {KEYS}")

    def _only_arctic(self, things: str) -> ArcticShift:
        if not self._arctic:
            raise Unusable(f"{things} need collect.arctic_shift, or {KEYS}")
        return self._arctic

    def _note_fallback(self, failures: list[str], archive: Archive) -> None:
        if failures and failures[-1] not in self._said:
            self._said.add(failures[-1])
            self._session.note(f"{failures[-1]}, so {archive.name} is asked instead")


def _no_wide_search(cause: str, words: str) -> str:
    return (
        f"{cause}, and without keys only PullPush can search all of Reddit; "
        f'try "reddit:r/NAME {words}", or list some subreddits in collect.subreddits'
    )
