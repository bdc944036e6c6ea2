"""Recovering chosen seeds that are dead, from a web archive's copies."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from ...core.errors import SourceError
from ...core.folder import Folder
from ...core.models.captures import SEEDS, Provenance, Purpose, Requisites
from ...core.models.seeds import Liveness
from ...core.progress import Progress
from ...core.settings import FetchSettings
from ...core.urls import fetchable
from ...engine.job import Job, Save, unreadable
from ...engine.run import run_job
from ...extract.requisites.pages import requisites
from ...fetch.fetcher import Fetcher
from ...sources.pages import document_of, get_page
from ...sources.reference.mementos import Memento, WebArchive
from ...sources.requisites import needs_of_style
from ..steps.archive_lookups import settings_for_archive
from ..steps.seed_pages import read_recovered_seeds, verdict_on

_DEAD = (Liveness.DEAD, Liveness.SOFT_404, Liveness.PARKED)
_BEFORE_ANY_ARCHIVE = datetime(1991, 1, 1, tzinfo=UTC)
_MOST_REQUISITES = 200  # for one page; each costs the archive a request or two


def recover_dead(
    folder: Folder, settings: FetchSettings, archive: str, missed: Sequence[Provenance], progress: Progress
) -> None:
    progress.begin("Recovering dead seeds", len(missed))
    task, settings = partial(_recover, archive, missed), settings_for_archive(settings, archive)
    run_job(Job(folder, Purpose.CAPTURE, task, settings, Requisites), progress)
    read_recovered_seeds(folder)


async def _recover(address: str, missed: Sequence[Provenance], fetcher: Fetcher, save: Save) -> None:
    archive, trouble = WebArchive(fetcher, address), None
    for why in missed:
        url = fetchable(why.seed) or why.seed
        needs: Sequence[str] = ()
        problem = "dead"
        try:
            verdict = verdict_on(why.seed, *await get_page(fetcher, url, lambda _history: True))
            if verdict.liveness not in _DEAD:
                continue
            problem = verdict.detail
            if trouble:  # archives ban those who carry on
                problem += f"; {trouble}"
            elif memento := await _good_copy(archive, url, why.first_shared_at):
                needs = await _recover_needs(archive, memento)
                fetcher.note_provenance(archive.keep(url, memento), why)
                problem = None
            else:
                problem += f"; {archive.name} has no good copy"
        except SourceError as error:
            trouble = str(error)
            problem = f"{problem}; {trouble}"
        except Exception as error:
            problem = f"{problem}; {unreadable(error, 'its copy')}"
        save(Requisites(owner=SEEDS, url=why.seed, needs=tuple(needs), problem=problem))


async def _good_copy(archive: WebArchive, url: str, shared_at: datetime | None) -> Memento | None:
    """The page as those who shared it saw it; or, if it was dead by then, the earliest."""
    today = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    for date in (shared_at or today, _BEFORE_ANY_ARCHIVE):
        if memento := await archive.nearest(url, date):
            verdict = verdict_on(url, memento.response, document_of(memento.response))
            if verdict.liveness == Liveness.LIVE and verdict.same_page:
                return memento
    return None


async def _recover_needs(archive: WebArchive, page: Memento) -> list[str]:
    document = document_of(page.response)
    needs = requisites(document) if document else []
    for asked, url in enumerate(needs):  # style sheets add to the list
        if asked < _MOST_REQUISITES and (memento := await archive.nearest(url, page.date)):
            archive.keep(url, memento)
            if memento.response.record.mime == "text/css":
                needs += [inner for inner in needs_of_style(memento.response) if inner not in needs]
    return needs
