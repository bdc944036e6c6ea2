"""What every stage that takes copies from a web archive needs."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...core.progress import Outcome
from ...core.settings import FetchSettings
from ...engine.job import through
from ...quality.pages.spam import FLAGGED, spam
from ...sources.web_archives.addresses import Archive
from ...sources.web_archives.client import ArchiveStop
from ...sources.web_archives.fetcher import Recovery
from ..events.blogs import RecoveryEvent


def settings_for_recovery(fetching: FetchSettings, recovery: Recovery) -> FetchSettings:
    """With these, any job is answered by the archive."""
    return through(fetching, recovery, recovery.archive.base)


@contextmanager
def asking_archive(archive: Archive, outcome: Outcome) -> Iterator[None]:
    """Ends the block, and says why, if the archive wants no more requests."""
    try:
        yield
    except ArchiveStop as stop:
        outcome.add(
            RecoveryEvent.STOPPED, archive.name, cause=str(stop), until=stop.until, is_mistake=stop.is_mistake
        )


def was_stopped(outcome: Outcome) -> bool:
    return bool(outcome.of(RecoveryEvent.STOPPED))


def is_spam(title: str, text: str) -> bool:
    return (spam(title, text).value or 0) >= FLAGGED
