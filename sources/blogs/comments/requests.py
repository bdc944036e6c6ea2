"""Asking comment services, and leaving alone those that are down or have set a limit."""

from collections import Counter
from collections.abc import Callable, Container
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeVar

from ....core.models.captures import Failure
from ....core.urls import fetchable, hostname
from ....fetch.fetcher import Fetcher, never
from ....fetch.responses import Response

T = TypeVar("T")

_FAULTS_BEFORE_GIVING_UP = 3
_ABSENCES_BEFORE_GIVING_UP = 20  # an archive may have the threads of only some posts
_REFUSALS = (401, 402, 403)


class Cause(StrEnum):
    """Why comments were not read. The values are stored, and are keys of the view gap_causes."""

    FAILED = "comments-failed"
    UNASKED = "comments-unasked"
    LIMITED = "comments-limited"
    ROBOTS = "comments-robots"
    EXCLUDED = "comments-excluded"
    GATED = "comments-gated"
    PARTIAL = "comments-partial"
    NOT_ARCHIVED = "comments-not-archived"


class Unread(Exception):
    def __init__(self, cause: Cause, detail: str = "", status: int | None = None) -> None:
        super().__init__(detail)
        self.cause, self.detail, self.status = cause, detail, status


class Requests:
    """One blog's requests. `urls` and `times` are those of the thread that was last begun."""

    def __init__(self, fetcher: Fetcher, excluded: Container[str] = ()) -> None:
        self._fetcher, self._excluded = fetcher, excluded
        # By host and kind of request, since GitHub limits each kind separately.
        self._faults: Counter[tuple[str, Any]] = Counter()
        self._closed: dict[tuple[str, Any], tuple[Cause, str]] = {}
        self.begin(is_gated=False)

    def begin(self, *, is_gated: bool) -> None:
        self.urls: list[str] = []
        self.times: list[datetime] = []
        self._is_gated = is_gated

    async def get(self, url: str, parse: Callable[[Response], T | None]) -> tuple[T, str]:
        """What `parse` makes of the response, and the id of its record. Raises Unread if that is None."""
        url = fetchable(url) or ""
        if not url or url in self._excluded:
            raise Unread(Cause.EXCLUDED) if url else Unread(Cause.FAILED, "the page names no usable URL")
        if closed := self._closed.get(kind := (hostname(url), parse)):
            raise Unread(*closed)
        response = await self._fetcher.get(url, never, follow=lambda to: to not in self._excluded)
        if not response.record.record_id:  # it is withheld, or the WARCs are being read and lack it
            raise Unread(Cause.UNASKED, response.problem)
        self.urls += [*response.hops, response.url]
        self.times.append(response.record.fetched_at)
        is_readable = not (response.failure or response.record.truncated)
        if is_readable and (data := parse(response)) is not None:
            self._faults[kind] = 0
            return data, response.record.record_id
        unread = self._why(response)
        self._faults[kind] += unread.cause in (Cause.FAILED, Cause.NOT_ARCHIVED)
        if unread.cause == Cause.LIMITED:
            self._closed[kind] = unread.cause, unread.detail
        elif unread.cause == Cause.NOT_ARCHIVED:
            if self._faults[kind] >= _ABSENCES_BEFORE_GIVING_UP:
                self._closed[kind] = (
                    unread.cause,
                    "the archive was not asked, as it lacked those of many posts",
                )
        elif self._faults[kind] >= _FAULTS_BEFORE_GIVING_UP:
            self._closed[kind] = Cause.FAILED, f"it was not asked, as it had failed on others ({unread})"
        raise unread

    def _why(self, response: Response) -> Unread:
        status = response.status
        if response.failure in (Failure.ROBOTS, Failure.NOARCHIVE):
            return Unread(Cause.ROBOTS, hostname(response.url))
        if response.failure == Failure.NOT_ARCHIVED:
            return Unread(Cause.NOT_ARCHIVED, response.problem)
        if status == 429 or (status == 403 and self._is_over_limit(response)):
            return Unread(Cause.LIMITED, f"HTTP {status}")
        if self._is_gated and status in _REFUSALS:
            return Unread(Cause.GATED)
        if response.ok and not response.record.truncated:
            return Unread(Cause.FAILED, "its response is not in the form expected")
        return Unread(Cause.FAILED, response.problem, status)

    def _is_over_limit(self, response: Response) -> bool:
        head = self._fetcher.head_of(response.record)
        return head.get("X-RateLimit-Remaining") == "0" or head.get("Retry-After") is not None
