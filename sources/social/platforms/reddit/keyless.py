"""Reddit without keys: which archive to ask for a thread or a link, and what to do when one fails."""

from collections.abc import AsyncIterator, Iterator
from functools import partial
from urllib.parse import urlsplit

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from ...base import Session, Thread, Unusable
from ...checks import Answer, Check
from . import threads
from .archives import Archive, ArcticShift, PullPush
from .posts import short_id
from .search import ArchiveSearch
from .threads import Tree
from .urls import Live, Query, Share, Submission, Wiki

KEYS = "REDDIT_CLIENT_ID and REDDIT_CLIENT_SECRET"


class KeysRefused(Exception):
    """Reddit does not take the keys. It is no SourceError, so that it passes what handles a failed page."""

    def __init__(self, status: int) -> None:
        super().__init__(f"Reddit refused the keys (HTTP {status})")


class Keyless:
    """Reads Reddit's archives. They may lack comments, so no thread from here is marked `whole`."""

    def __init__(self, session: Session) -> None:
        self._session, settings = session, session.settings
        self._arctic = ArcticShift(session, settings.arctic_shift) if settings.arctic_shift else None
        self._pullpush = PullPush(session, settings.pullpush) if settings.pullpush else None
        self._hits: dict[str, Post] = {}  # by short id; one archive may have comments on a post that it lacks
        self._said: set[str] = set()

    async def resolve(self, share: Share) -> Submission:
        return await self._only_arctic("share links").resolve(share)

    async def wiki(self, wiki: Wiki) -> Thread:
        return Thread([await self._only_arctic("wiki pages").wiki(wiki)])

    async def live(self, live: Live) -> Thread:
        raise Unusable(f"no archive keeps live threads, so they need {KEYS}")

    async def submission(self, asked: Submission) -> Thread:
        failures: list[str] = []
        trees: list[Tree] = []
        root = self._hits.get(asked.id)
        for archive in self._in_turn(failures):
            try:
                root = root or await archive.submission(asked)
            except SourceError as error:
                failures.append(str(error))
                continue
            trees.append(tree := Tree(root))
            try:
                await archive.add_comments(tree)
            except SourceError as error:
                tree.stop(str(error))
                failures.append(str(error))
                continue
            # An archive that lacks the thread sends no comments, as it does for a thread that has none.
            if tree.comments or not (root.replies or failures):
                break
        if not trees:
            raise SourceError(", and ".join(failures))
        best = max(trees, key=lambda tree: len(tree.comments))
        if best.failure:
            self._session.note(f"{best.root.url} is partial: {best.failure}")
        return Thread(best.posts())

    async def search(self, query: Query, window: Window) -> AsyncIterator[Post]:
        self.archives()
        search = ArchiveSearch(self._session, self._arctic, self._pullpush, query, window, self._say_once)
        async for post in search.hits():
            self._hits[short_id(post.id)] = post
            yield post

    async def posts_linking(self, url: str) -> AsyncIterator[Post]:
        failures: list[str] = []
        for archive in self._in_turn(failures):
            try:
                async for post in _linking(archive, url):
                    self._hits[short_id(post.id)] = post
                    yield post
            except SourceError as error:
                failures.append(str(error))
                continue
            if failures:
                await archive.learn_reach()
                if not archive.reaches(None):
                    raise SourceError(f"{failures[0]}, and {archive.name} is not up to date")
            return
        raise SourceError(", and ".join(failures))

    def checks(self) -> list[Check]:
        archives = filter(None, (self._arctic, self._pullpush))
        return [Check(archive.name, partial(self._check, archive), archive.setting) for archive in archives]

    def archives(self) -> list[Archive]:
        """Those that are switched on, the better one first. Raises Unusable if there is none."""
        if archives := [archive for archive in (self._arctic, self._pullpush) if archive]:
            return list(archives)
        raise Unusable(f"Reddit needs collect.arctic_shift, collect.pullpush, or {KEYS}")

    async def _check(self, archive: Archive) -> Answer:
        newest = await archive.newest_post()
        if isinstance(archive, ArcticShift):
            try:
                await archive.try_keywords()
            except SourceError as error:
                self._session.note(f"in a keyword search, {error}; `collect` then lists posts by date")
        return Answer(newest=newest)

    def _only_arctic(self, things: str) -> ArcticShift:
        if not self._arctic:
            raise Unusable(f"{things} need collect.arctic_shift, or {KEYS}")
        return self._arctic

    def _in_turn(self, failures: list[str]) -> Iterator[Archive]:
        """Each archive. If the caller has added to `failures`, the curator is told once of the fallback."""
        for archive in self.archives():
            if failures and not archive.outage:
                self._say_once(f"{failures[-1]}, so {archive.name} is asked instead")
            yield archive

    def _say_once(self, note: str) -> None:
        if note not in self._said:
            self._said.add(note)
            self._session.note(note)


async def _linking(archive: Archive, url: str) -> AsyncIterator[Post]:
    """Archives compare URLs letter by letter, so both schemes are tried."""
    parts = urlsplit(url)
    is_home_page = not (parts.path.strip("/") or parts.query)  # as a prefix, it would match the whole site
    rest = url.partition("://")[2].partition("#")[0].rstrip("/")
    for scheme in (parts.scheme, "http" if parts.scheme == "https" else "https"):
        for spelling in (f"{rest}/", rest) if is_home_page else (rest,):
            for row in await archive.linking(f"{scheme}://{spelling}", exact=is_home_page):
                # `/story/1` is also a prefix of `/story/12`, and PullPush may ignore the URL.
                post = threads.submission(row)
                if post and any(_continues(link.url, rest) for link in post.links):
                    yield post


def _continues(url: str, start: str) -> bool:
    _, found, rest = url.lower().partition(start.lower().removeprefix("www."))
    return bool(found) and not rest[:1].isalnum()
