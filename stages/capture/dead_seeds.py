"""Recovering chosen seeds that are dead, from a web archive's copies."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from ...core.folder import Folder
from ...core.models.captures import SEEDS, Provenance, Purpose, Requisites
from ...core.models.seeds import Liveness
from ...core.progress import Progress
from ...core.settings import FetchSettings
from ...core.urls import fetchable
from ...engine.job import Job, Save, unreadable
from ...engine.run import run_job
from ...fetch.fetcher import Fetcher, if_held
from ...sources.pages import document_of, get_page
from ...sources.rendering.renderer import Renderer
from ...sources.requisites import requisites_of
from ...sources.requisites.fetching import RequisiteFetching
from ...sources.requisites.needs import Need
from ...sources.web_archives.addresses import Archive
from ...sources.web_archives.client import ArchiveStop
from ...sources.web_archives.fetcher import ArchiveFetcher
from ...sources.web_archives.gaps import GapRecovery
from ..steps.seed_pages import fault_in_copy, read_recovered_seeds, verdict_on
from ..steps.web_archive import settings_for_recovery

_DEAD = (Liveness.DEAD, Liveness.SOFT_404, Liveness.PARKED)
_MOST_REQUISITES = 200  # for one page; each costs the archive a request or two


def recover_dead(
    folder: Folder, settings: FetchSettings, archive: str, missed: Sequence[Provenance], progress: Progress
) -> None:
    dead: dict[Provenance, str] = {}
    run_job(Job(folder, Purpose.CAPTURE, partial(_find_dead, missed, dead), settings))
    if dead:
        progress.begin("Recovering dead seeds", len(dead))
        copying = settings_for_recovery(settings, GapRecovery(Archive(archive)))
        run_job(Job(folder, Purpose.RECOVER, partial(_recover_all, dead), copying, Requisites), progress)
        read_recovered_seeds(folder)


async def _find_dead(
    missed: Sequence[Provenance], dead: dict[Provenance, str], fetcher: Fetcher, _save: Save
) -> None:
    """Puts each dead seed in `dead`, with the sign of that."""
    for why in missed:
        try:
            page = await get_page(fetcher, fetchable(why.seed) or why.seed, lambda _history: True)
            verdict = verdict_on(why.seed, *page)
        except Exception as error:  # its capture has already said so
            unreadable(error)
            continue
        if verdict.liveness in _DEAD:
            dead[why] = verdict.detail


async def _recover_all(dead: Mapping[Provenance, str], fetcher: Fetcher, save: Save) -> None:
    assert isinstance(fetcher, ArchiveFetcher)
    for why, sign in dead.items():
        try:
            problem = await _recover(why, fetcher, save)
        except ArchiveStop as stop:  # from now on it is raised with no request
            problem = str(stop)
        except Exception as error:
            problem = unreadable(error, "its copy")
        if problem:
            save(Requisites(owner=SEEDS, url=why.seed, needs=(), problem=f"{sign}; {problem}"))


async def _recover(why: Provenance, fetcher: ArchiveFetcher, save: Save) -> str | None:
    """Take the page as those who shared it saw it. Returns what went wrong, if anything."""
    url = fetchable(why.seed) or why.seed
    copy = await fetcher.copy_of(url, why.first_shared_at, fault_in_copy)
    if not copy.ok or copy.record.truncated:
        return copy.problem
    shown = await Renderer(fetcher).show(copy.url, copy, document_of(copy), if_held)
    row = requisites_of(SEEDS, why.seed, shown.document)
    needs = [Need(SEEDS, need, copy.url, copy.url, row.roles.get(need)) for need in row.needs]
    await RequisiteFetching(fetcher, save, {SEEDS: math.inf}, (), None).run(needs[:_MOST_REQUISITES])
    fetcher.note_provenance(copy.record, why)
    if shown.rendering:
        save(replace(shown.rendering, url=why.seed))
    save(row)  # the seed counts as captured only now, so a run that is cut short is made good
    return None
