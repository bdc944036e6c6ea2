"""One search of Reddit's archives, and an account of how much of its window was read."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import replace
from datetime import timedelta

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from .....core.wording import listed
from .....fetch.client import all_of
from ...base import Session
from ...dumps.prefilter import Matcher, Prefilter
from . import subreddits, threads
from .archives import Archive, ArchiveError, ArcticShift, PullPush, times
from .posts import Row
from .threads import Hits
from .urls import Query

MOST_LISTED = 10_000  # posts that are read by date, in equal shares for the subreddits of a search
LEAST_SHARE = 1_000
_ALL = "all"  # Reddit's own name for all subreddits together
_LEAST_COST = 25  # what a smaller page counts for, so that requests are bounded too


class ArchiveSearch:
    """Only PullPush searches all of Reddit, and it is seldom up to date. Arctic Shift searches one subreddit.

    So a search that names none asks PullPush for what it has, and Arctic Shift in the topic's subreddits.
    """

    def __init__(
        self,
        session: Session,
        arctic: ArcticShift | None,
        pullpush: PullPush | None,
        query: Query,
        window: Window,
        note: Callable[[str], None],
    ) -> None:
        self._session, self._coverage, self._note = session, session.coverage, note
        self._arctic, self._pullpush = arctic, pullpush
        self._query, self._window = query, window
        self._searched = frozenset(session.coverage.communities)  # by earlier runs
        self._failures: list[str] = []
        self._is_pullpush_searched = False  # in all of Reddit
        self._has_arctic_answered = False

    async def hits(self) -> AsyncIterator[Post]:
        hits, names = Hits(self._window), self._query.subreddits
        archives = filter(None, (self._arctic, None if names else self._pullpush))
        await all_of(archive.learn_reach(names) for archive in archives)
        async for post in hits.in_turn(self._in_each(names)) if names else self._everywhere(hits):
            yield post

    async def _everywhere(self, hits: Hits) -> AsyncIterator[Post]:
        session, arctic, pullpush = self._session, self._arctic, self._pullpush
        sample = await self._sample(pullpush) if pullpush else []
        is_new = pullpush and pullpush.newest and self._choose([_ALL])
        lists = [self._all_of_reddit(pullpush)] if pullpush and is_new and self._is_pullpush_searched else []
        names: Sequence[str] = ()
        if arctic:
            names = await subreddits.find(session, arctic, self._query.words, sample)
            await arctic.learn_reach([*names, *subreddits.general(session, names)])
        elif pullpush and self._is_pullpush_searched:
            self._read_by(pullpush)
        async for post in hits.in_turn([*lists, *self._in_found(names)]):
            yield post
        has_home = names and (hits or session.settings.subreddits or session.communities())
        if arctic and not (has_home or self._pullpush_holds()):
            async for post in hits.in_turn(self._in_found(subreddits.general(session, names))):
                yield post
            if self._has_arctic_answered:
                self._note(
                    f"No subreddit was found for “{self._query.words}”. Name some in collect.subreddits."
                )
        if not (hits or self._searched or self._has_arctic_answered or self._pullpush_holds()):
            raise SourceError(
                ", and ".join(dict.fromkeys(self._failures)) or "no subreddit is left to search"
            )

    def _choose(self, names: Sequence[str]) -> list[str]:
        """Those that have not been searched. A mark names them, so that one found later is read whole."""
        self._coverage.communities.update(name.lower() for name in names)
        return [name for name in names if name.lower() not in self._searched]

    def _in_found(self, names: Sequence[str]) -> list[AsyncIterator[Post]]:
        if names := self._choose(names):
            looked = "looked for older posts" if self._searched else "looked"
            self._coverage.remark(f"{looked} in {listed([f'r/{name}' for name in names])}")
        return self._in_each(names)

    async def _sample(self, pullpush: PullPush) -> list[Row]:
        """PullPush's newest hits of any date. Even old ones show where the topic is discussed."""
        try:
            rows = await anext(pullpush.pages(None, self._query.words, Window(until=self._window.until)))
        except SourceError as error:
            rows, cause = [], str(error)
        else:
            self._is_pullpush_searched = Window(since=self._window.since).holds(pullpush.newest)
            self._say_reach(pullpush)
            cause = None if pullpush.reaches(self._window.until) else _reach(pullpush)
        if cause:
            self._failures.append(cause)
            if self._arctic:
                self._note(
                    f"{cause}, so Reddit is searched by subreddit, at Arctic Shift. "
                    'To add a subreddit, put "NAME" in collect.subreddits; to leave one out, put "-NAME".'
                )
        return rows

    async def _all_of_reddit(self, pullpush: PullPush) -> AsyncIterator[Post]:
        try:
            async for page in pullpush.pages(None, self._query.words, self._window):
                for post in _posts(page):
                    yield post
        except SourceError as error:
            self._is_pullpush_searched = False
            self._failures.append(str(error))
            self._coverage.missed(f"the search of all Reddit broke off: {error}")

    def _pullpush_holds(self) -> bool:
        pullpush = self._pullpush
        return bool(pullpush and self._is_pullpush_searched and pullpush.reaches(self._window.until))

    def _in_each(self, names: Sequence[str]) -> list[AsyncIterator[Post]]:
        return [self._within(name, max(LEAST_SHARE, MOST_LISTED // len(names))) for name in names]

    async def _within(self, name: str, most_listed: int) -> AsyncIterator[Post]:
        """One subreddit's hits. Then what neither archive read is reported."""
        arctic, reading = self._arctic, _Reading(name, self._query.words, self._window)
        if self._is_pullpush_searched:
            reading.also = self._pullpush
        pullpush = self._pullpush if self._query.subreddits else None
        if pullpush and await self._is_ahead(pullpush):
            self._read_by(pullpush)
            async for post in reading.at_pullpush(pullpush):
                yield post
            pullpush = None
        if arctic:
            if arctic.newest:
                self._read_by(arctic, reading.also)
            most_listed = 0 if reading.is_held_by_pullpush else most_listed
            async for post in reading.at_arctic(arctic, most_listed, self._note):
                yield post
            self._has_arctic_answered |= reading.is_begun
        if pullpush and not reading.is_done:
            await pullpush.learn_reach()
            self._read_by(arctic if reading.is_begun else None, pullpush)
            async for post in reading.at_pullpush(pullpush):
                yield post
        if reading.is_done or reading.is_held_by_pullpush or (reading.also and not arctic):
            self._read_by(arctic if reading.is_begun else None, reading.also)
        else:
            self._report_unread(reading)

    async def _is_ahead(self, pullpush: PullPush) -> bool:
        """Whether PullPush may have a part of the window that Arctic Shift lacks."""
        arctic = self._arctic
        if arctic and (not arctic.newest or arctic.reaches(self._window.until)):
            return False
        await pullpush.learn_reach()
        return not arctic or bool(arctic.newest and pullpush.newest and pullpush.newest > arctic.newest)

    def _report_unread(self, reading: "_Reading") -> None:
        until, cause = reading.unread.until, ", and ".join(dict.fromkeys(reading.causes))
        if reading.is_begun and until:
            day = f"{until:%Y-%m-%d}"
            self._coverage.missed(f"r/{reading.name} was read back to {day} only (--until {day} reads on)")
        else:
            self._coverage.missed(f"r/{reading.name} could not be searched")
        if not cause:
            return
        if self._query.subreddits:
            raise SourceError(f"{cause}; a shorter span of --since and --until may help")
        self._failures.append(cause)
        self._note(f"A subreddit was not read whole, since {cause}.")

    def _read_by(self, *readers: Archive | None) -> None:
        """Say how far these archives reach, and end the window there if none of them is up to date."""
        archives = [archive for archive in readers if archive and (archive.newest or not archive.outage)]
        for archive in archives:
            self._say_reach(archive)
        if not archives or any(archive.reaches(self._window.until) for archive in archives):
            return
        if newest := max((archive.newest for archive in archives if archive.newest), default=None):
            self._coverage.ends_at(newest)
        else:
            self._coverage.missed(_reach(archives[0]))

    def _say_reach(self, archive: Archive) -> None:
        self._coverage.remark(_reach(archive))


class _Reading:
    """The search of one subreddit, from the end of the window backwards."""

    def __init__(self, name: str, words: str, window: Window) -> None:
        self.name, self._words = name, words
        self.unread = window  # at Arctic Shift
        self.is_begun = self.is_done = False
        self.also: PullPush | None = None  # if it has been searched too
        self.causes: list[str] = []  # of the failures that left some of it unread

    @property
    def is_held_by_pullpush(self) -> bool:
        return bool(self.also and self.also.reaches(self.unread.until))

    async def at_pullpush(self, pullpush: PullPush) -> AsyncIterator[Post]:
        try:
            async for page in pullpush.pages(self.name, self._words, self.unread):
                for post in _posts(page):
                    yield post
            self.also = pullpush
        except SourceError as error:
            self.causes.append(str(error))

    async def at_arctic(
        self, arctic: ArcticShift, most_listed: int, note: Callable[[str], None]
    ) -> AsyncIterator[Post]:
        try:
            async for page in self._pages(arctic, self._words):
                for post in _posts(page):
                    yield post
            return
        except SourceError as error:
            if not (self._words and most_listed and isinstance(error, ArchiveError)) or error.is_refusal:
                self.causes.append(str(error))
                return
            cause = str(error)
        matcher, count = Matcher(Prefilter(match=subreddits.phrases(self._words))), 0
        try:
            async for page in self._pages(arctic, ""):
                note(f"In a keyword search, {cause}, so posts are listed by date and matched here.")
                for post in filter(matcher.matches, _posts(page)):
                    yield post
                if (count := count + max(len(page), _LEAST_COST)) >= most_listed:
                    return
        except SourceError as error:
            self.causes.append(str(error))

    async def _pages(self, arctic: ArcticShift, words: str) -> AsyncIterator[list[Row]]:
        async for page in arctic.pages(self.name, words, self.unread):
            self.is_begun = True
            if oldest := min(times(page), default=None):
                self.unread = replace(self.unread, until=oldest + timedelta(seconds=1))
            yield page
        self.is_done = True


def _posts(rows: Sequence[Row]) -> list[Post]:
    return [post for row in rows if (post := threads.submission(row))]


def _reach(archive: Archive) -> str:
    if archive.newest:
        return f"{archive.name} has posts up to {archive.newest:%Y-%m-%d}"
    return f"{archive.name} sent no posts"
