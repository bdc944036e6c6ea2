"""Jobs: what a stage asks `run_job` to do."""

import logging
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from traceback import format_tb
from types import UnionType
from typing import Any, TypeVar, get_args

from pydantic import Field, InstanceOf

from ..core.errors import StorageError, UsageError
from ..core.folder import Folder
from ..core.models.captures import Fetch, History, Purpose
from ..core.progress import Outcome
from ..core.settings import FetchSettings, RenderMode, Settings
from ..fetch.cookies.jar import CookieJar
from ..fetch.fetcher import Fetcher
from ..fetch.live import StandIn, is_outdated
from ..fetch.robots import RobotsExemptions
from ..store.capture_index import CaptureIndex
from .planner import HOSTS_A_BATCH

T = TypeVar("T")
Save = Callable[[Any], None]  # hands a row to the loader
Task = Callable[[Fetcher, Save], Awaitable[None]]

_log = logging.getLogger(__name__)


class RunSettings(FetchSettings):
    """The settings of one run. Its jobs share the jar, which lasts no longer than this and its copies."""

    jar: InstanceOf[CookieJar] = Field(default_factory=CookieJar, exclude=True, repr=False)
    retries_after_429: bool = True
    stand_in: InstanceOf[StandIn] | None = Field(None, exclude=True, repr=False)


def through(settings: FetchSettings, stand_in: StandIn, url: str) -> RunSettings:
    """Settings with which every job asks the web archive at `url`, from one process and with no login."""
    changes = {"stand_in": stand_in, "jar": CookieJar(), "cookies": None, "workers": 1}
    return RunSettings.model_construct(**dict(settings.allowing(url)) | changes)


def stand_in_of(settings: FetchSettings) -> StandIn | None:
    return settings.stand_in if isinstance(settings, RunSettings) else None


def jar_of(settings: FetchSettings) -> CookieJar:
    """A job with plain settings has cookies of its own."""
    return settings.jar if isinstance(settings, RunSettings) else CookieJar()


def outdated_by(settings: FetchSettings) -> Callable[[Fetch], bool]:
    """For planners: tells the attempts that the fetcher will make again, for a login or a permission."""
    if stand_in := stand_in_of(settings):
        return stand_in.is_outdated
    return partial(is_outdated, exempt=RobotsExemptions(settings), cookies=jar_of(settings))


@dataclass
class Planning:
    """What a planner is given."""

    job: "Job"
    scratch: Path  # a folder that every worker sees, and that lasts as long as the job
    cut_off: datetime | None = None  # when the job began, if it is being planned again

    @cached_property
    def captures(self) -> CaptureIndex:
        job = self.job
        without = () if job.offline or job.writes == Purpose.RECOVER else (Purpose.RECOVER,)
        return CaptureIndex(job.folder, self.scratch, job.writes.reuses, without)


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """The work that is left, in parts. On the web a part is a host, so one worker spaces its requests."""

    sizes: Mapping[str, int]  # each part, and about how many URLs it has
    task: Callable[[Sequence[str]], Task]  # for some of the parts. The task must pickle
    extra_workers: int  # how many processes beyond the first would repay their start
    cut_off: datetime | None = None  # URLs that have been fetched since then are not requested again
    hosts_a_batch: int = HOSTS_A_BATCH

    @staticmethod
    def of(
        items: Sequence[T], part: Callable[[T], str], task: Callable[[list[T]], Task], each: int
    ) -> "Plan":
        """For work that is a list. A further process is worth starting for `each` items."""
        groups = grouped(items, part)
        return Plan(
            sizes={name: len(group) for name, group in groups.items()},
            task=lambda names: task([item for name in names for item in groups[name]]),
            extra_workers=len(items) // each,
        )


@dataclass(frozen=True, slots=True)
class Split:
    """Work that can be shared among processes. It is planned again when a worker is lost or overloaded."""

    plan: Callable[[Planning], Plan]
    title: str = "Read"  # begins the name of each batch
    report: Callable[[Sequence[str]], Outcome] = lambda _parts: Outcome()  # on a finished batch


@dataclass(frozen=True, slots=True)
class Job:
    """A plain task runs in this process, so it may be a closure."""

    folder: Folder
    purpose: Purpose
    task: Task | Split
    settings: FetchSettings = field(default_factory=lambda: FetchSettings.model_validate({}))
    unit: type | UnionType = Fetch  # the kind of row by which progress is counted
    offline: bool = False  # requests are served from the WARCs
    captures: Mapping[str, History] | None = None  # for an offline job, in place of its purpose's index

    @property
    def writes(self) -> Purpose:
        """The purpose that its WARCs are named for."""
        return Purpose.RECOVER if stand_in_of(self.settings) else self.purpose


def grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def unreadable(error: Exception, what: str = "it") -> str:
    """The reason to store when one page raises `error`, which must not end the job. Disk errors do end it."""
    if isinstance(error, StorageError | OSError):
        raise error
    # The error's own message stays out of the log, since it may name a withheld page.
    _log.debug("A page raised %s at:\n%s", type(error).__name__, "".join(format_tb(error.__traceback__)))
    return f"{what} could not be read ({error!r})"


def fetch_settings(
    settings: Settings, delay: float | None, render: str | None = None, cookies: str | Path | None = None
) -> RunSettings:
    """The settings for a new run, with a command's options in place of some."""
    if delay is not None and not 0 <= delay < float("inf"):
        raise UsageError(f"The delay cannot be {delay}: give the seconds to pause, 0 or more.")
    if render is not None and render not in get_args(RenderMode):
        raise UsageError(f"--render cannot be “{render}”: give auto, always or never.")
    options = {
        "delay": delay,
        "render": render,
        "cookies": cookies and os.path.abspath(os.path.expanduser(cookies)),  # noqa: PTH100, PTH111
    }
    given = {name: value for name, value in options.items() if value is not None}
    return RunSettings.model_construct(**dict(settings.fetch.allowing(*settings.blogs)) | given)
