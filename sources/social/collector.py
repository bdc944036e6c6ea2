"""Collecting from one live source: hits are expanded to threads, links followed, and threads revisited."""

import hashlib
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from ...core.errors import SourceError
from ...core.models.social import Post, SourceMark, ThreadVisit
from ...core.urls import hostname, origin, web_url
from ...core.urls.identity import page_key
from ...core.wording import counted
from ...fetch.api import ApiError
from .base import Gone, Source, Thread, Unusable

_FAILURES_IN_A_ROW = 3
_MOST_LOOK_UPS = 20  # for one reading of a thread
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(slots=True)
class Deferred:
    """Deletions that were noticed while collecting. They are applied once the posts are stored."""

    whole: dict[str, set[str]] = field(default_factory=dict)  # thread -> every post that it has
    deleted: set[str] = field(default_factory=set)
    deleted_urls: set[str] = field(default_factory=set)


@dataclass
class Collector:
    name: str  # the platform's
    source: Source
    deferred: Deferred
    save: Callable[[Any], None]
    held: Callable[[str], Mapping[str, str]]  # the URLs of a thread's stored posts, by id
    _seen: set[str] = field(default_factory=set)  # the ids and page keys of this run's posts and threads
    _links: dict[str, str] = field(default_factory=dict)
    _failures: int = 0  # of threads in a row, on the service's own server
    _has_responded: bool = False
    _given_up: set[str] = field(default_factory=set)  # federated servers that have failed in this run

    async def thread(self, url: str) -> int:
        self.source.chosen.add(origin(url))
        try:
            thread = await self.source.thread(url)
        except Gone:
            self.deferred.deleted_urls.add(url)
            raise
        await self._keep(thread, followed=False)
        return len(thread.posts)

    def has_read(self, post: Post) -> bool:
        """Whether a thread of this run held the post."""
        return post.id in self._seen

    async def take(self, found: AsyncIterator[Post], quiet: Collection[str], limit: int | None = None) -> int:
        """Collect hits with their threads, and count them. `quiet` threads are not fetched again."""
        hits = self._failures = 0
        async for hit in found:
            hits += 1
            self.save(hit)
            if hit.url and not ({hit.id, hit.thread_id} & self._seen) and hit.thread_id not in quiet:
                # Record the thread before fetching it, so that the next run tries again if the fetch fails.
                self.save(ThreadVisit(hit.thread_id, self.name, _NEVER, followed=False))
                copy = self.source.copies.get(hit.id)
                self._note_copy(hit.thread_id, copy)
                if not await self._try(hit.url, hit.id, followed=False, copy=copy):
                    self.save(replace(hit, hides_replies=True))
            if hits == limit:
                break
        self._has_responded = True
        return hits

    async def revisit(self, threads: Sequence[Mapping[str, Any]], marks: Mapping[str, SourceMark]) -> None:
        """Fetch threads again. A failed visit is recorded too, or a lost thread would be tried for ever."""
        self._failures, has_failed = 0, False
        for thread in threads:
            if {thread["thread_id"], thread["post_id"]} & self._seen:
                continue
            mark = marks.get(_copy_mark(thread["thread_id"]))
            copy = mark.fingerprint if mark else None
            if not await self._try(thread["url"], thread["post_id"], followed=thread["followed"], copy=copy):
                has_failed |= not thread["followed"]
            if thread["post_id"] not in self.deferred.deleted:  # else the next run uses another post's URL
                self._visited(thread["thread_id"], followed=thread["followed"])
        if has_failed and not self._has_responded:
            raise SourceError("none could be read")

    async def follow_links(self, marked: Collection[str], limit: int) -> None:
        """Collect the threads that this run's threads link to, but not those that they link to in turn."""
        links = [
            (mark, url)
            for key, url in self._links.items()
            if key not in self._seen and (mark := _mark(key)) not in marked
        ]
        for mark, url in links[:limit]:
            if page_key(url) in self._seen or await self._try(url, None, followed=True):
                self.save(SourceMark(mark, datetime.now(UTC)))
        if len(links) > limit:
            more = counted(len(links) - limit, "more link")
            note = f"{self.name}: {more} to other posts were not followed; collect.limit allows {limit}."
            self.source.note(note)

    async def _try(self, url: str, post_id: str | None, *, followed: bool, copy: str | None = None) -> bool:
        """Collect a thread, and return whether it worked.

        Several failures in a row raise, but not those of a third party's server.
        """
        try:
            thread = await self._read(url, copy)
        except Gone:
            self.deferred.deleted.update([post_id] if post_id else [])
        except SourceError as error:
            if not (followed or isinstance(error, Unusable)):
                # With a copy, the last to be asked was the searched server.
                is_searched = copy and (origin(copy) == origin(url) or _is_outage(error))
                self._failures += bool(is_searched or not self.source.is_federated)
                if self._failures == _FAILURES_IN_A_ROW:
                    raise
            self.source.note(f"Could not read the thread of {url}: {error}")
            return False
        else:
            await self._keep(thread, followed=followed)
            for thread_id in {post.thread_id for post in thread.posts}:
                self._note_copy(thread_id, copy)
        self._failures, self._has_responded = 0, True
        return True

    async def _read(self, url: str, copy: str | None) -> Thread:
        """The thread from its own server, or else its copy on the server where a search found it."""
        if not copy or origin(copy) == origin(url):
            return await self.source.thread(url)
        if (host := hostname(url)) not in self._given_up:
            try:
                thread = await self.source.thread(url)
            except Gone:
                raise
            except SourceError as error:
                self._given_up.add(host)
                self.source.note(f"Threads on {host} are read from {hostname(copy)} instead: {error}.")
            else:
                if not thread.is_interrupted:
                    return thread
                with suppress(SourceError):
                    return max(thread, await self._copy(copy, host), key=lambda each: len(each.posts))
                return thread
        return await self._copy(copy, host)

    async def _copy(self, copy: str, host: str) -> Thread:
        """What a copy lacks is not deleted. It may never have arrived, or have been dropped."""
        try:
            return replace(await self.source.thread(copy), whole=False)
        except Gone:
            raise SourceError(f"{host} cannot be read, and {hostname(copy)} has no copy") from None

    def _note_copy(self, thread_id: str, copy: str | None) -> None:
        if copy:
            self.save(SourceMark(_copy_mark(thread_id), datetime.now(UTC), copy))

    async def _keep(self, thread: Thread, *, followed: bool) -> None:
        self._has_responded = True
        for post in thread.posts:
            self.save(replace(post, hides_replies=bool(post.hides_replies)))
            self._seen.update((post.id, page_key(post.url or post.id)))
            for link in () if followed or post.deleted or post.boilerplate else post.links:
                if link.on_platform and (url := web_url(link.url)) and self.source.is_post(url):
                    self._links.setdefault(page_key(url), url)
        for thread_id in {post.thread_id for post in thread.posts}:
            self._seen.add(thread_id)
            self._visited(thread_id, followed=followed)
            if thread.whole:
                self.deferred.whole[thread_id] = {post.id for post in thread.posts}
            elif thread.look_up:
                await self._find_deleted(thread_id, thread.look_up)

    def _visited(self, thread_id: str, *, followed: bool) -> None:
        self.save(ThreadVisit(thread_id, self.name, datetime.now(UTC), followed))

    async def _find_deleted(self, thread_id: str, look_up: Callable[[str], Awaitable[object]]) -> None:
        """Look up stored posts that the thread lacked. They are sampled at random, so each gets a turn."""
        absent = [(id_, url) for id_, url in self.held(thread_id).items() if id_ not in self._seen]
        for post_id, url in random.sample(absent, min(len(absent), _MOST_LOOK_UPS)):
            try:
                if hostname(url) not in self._given_up:
                    await look_up(url)
            except Gone:
                self.deferred.deleted.add(post_id)
            except SourceError as error:
                if self.source.is_federated and _is_outage(error):
                    self._given_up.add(hostname(url))
                self.source.note(f"Could not tell whether a post in {thread_id} has been deleted: {error}")


def _is_outage(error: SourceError) -> bool:
    """Whether a failure is of the whole server, and not of one post."""
    return isinstance(error, ApiError) and (error.status in (None, 429) or (error.status or 0) > 500)


def _copy_mark(thread_id: str) -> str:
    return f"copy of {thread_id}"


def _mark(key: str) -> str:
    """The stored name of a followed link. It is hashed, since a post's URL may name its author."""
    return hashlib.sha256(f"followed {key}".encode()).hexdigest()
