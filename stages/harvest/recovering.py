"""Recovering dead blogs: telling them from live ones, and preparing the harvest of their copies."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from ...core.errors import SourceError
from ...core.folder import Folder
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...core.urls import typed_url
from ...engine.job import through
from ...engine.unrecorded import look_unrecorded
from ...fetch.fetcher import Fetcher
from ...quality.pages.spam import FLAGGED, spam
from ...sources.blogs.scope import scope_of
from ...sources.web_archives.addresses import Archive
from ...sources.web_archives.client import ArchiveStop
from ...sources.web_archives.fetcher import ArchiveFetcher, Recovery
from ...sources.web_archives.holdings import Holdings, Period
from ...sources.web_archives.survey import Found, Survey
from ..events.blogs import FillingEvent, RecoveryEvent
from .archive_options import ArchiveOptions


@dataclass(slots=True)
class Triage:
    """The blogs that were to be recovered, by what was found."""

    live: dict[str, Holdings] = field(default_factory=dict)
    dead: dict[str, Holdings] = field(default_factory=dict)
    unarchived: list[str] = field(default_factory=list)  # dead, and reported, since the archive lacks them


def is_spam(title: str, text: str) -> bool:
    return (spam(title, text).value or 0) >= FLAGGED


def settings_for_recovery(fetching: FetchSettings, recovery: Recovery) -> FetchSettings:
    return through(fetching, recovery, recovery.archive.base)


@contextmanager
def asking_archive(folder: Folder, archive: Archive, outcome: Outcome) -> Iterator[None]:
    """Ends the block, and says why, if the archive wants no more requests."""
    try:
        yield
    except ArchiveStop as stop:
        outcome.add(RecoveryEvent.STOPPED, archive.name, cause=str(stop), until=stop.until)


def triage(
    folder: Folder,
    fetching: FetchSettings,
    options: ArchiveOptions,
    urls: Sequence[str],
    outcome: Outcome,
    progress: Progress,
) -> Triage:
    blogs, archive = Triage(), options.archive
    asking = settings_for_recovery(fetching, Recovery(archive))
    progress.begin(f"Looking in {archive.name}", len(urls))
    for url in urls:
        survey = Survey(typed_url(url) or url, is_spam, options.pasted.get(url), options.as_of)
        try:
            found = look_unrecorded(folder, asking, survey.in_archive)
        except SourceError as error:
            found = Found(survey.url, None, str(error))
        now = look_unrecorded(folder, fetching, partial(survey.on_the_web, found))
        if now is None:
            blogs.live[url] = _holdings_of_live(folder, asking, found, options, outcome)
        elif found.lifetime is None:
            outcome.add(RecoveryEvent.FAILED, url, problem=found.problem)
            blogs.unarchived.append(url)
        else:
            period = replace(found.lifetime.period, until=options.as_of or found.lifetime.period.until)
            blogs.dead[url] = holdings = Holdings(found.home, period)
            look_unrecorded(folder, asking, partial(_list, holdings))
        progress.advance()
    return blogs


def _holdings_of_live(
    folder: Folder, asking: FetchSettings, found: Found, options: ArchiveOptions, outcome: Outcome
) -> Holdings:
    """Copies from before its time, such as those of the domain's earlier owner, are left out."""
    home = found.home if found.lifetime else scope_of(found.home, [], None).home
    holdings = Holdings(home, Period(found.lifetime and found.lifetime.period.since, options.as_of))
    try:
        look_unrecorded(folder, asking, partial(_list, holdings))
    except SourceError as error:
        holdings.is_cut = True
        outcome.add(FillingEvent.NOT_LISTED, home, problem=error)
    return holdings


async def _list(holdings: Holdings, fetcher: Fetcher) -> None:
    assert isinstance(fetcher, ArchiveFetcher)
    async for page in fetcher.archive.beneath(holdings.prefix, holdings.period.until):
        holdings.add(page.copies)
