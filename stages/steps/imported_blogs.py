"""Finding the blogs in imported WARC files."""

from collections.abc import Iterable, Mapping, Sequence

from ...core.events import present
from ...core.folder import Folder
from ...core.models.captures import Fetch, History, Purpose
from ...core.progress import Progress, say
from ...engine.job import Job, Save, unreadable
from ...engine.run import run_job
from ...fetch.fetcher import Fetcher
from ...sources.blogs.discovery import find_blogs
from ..events.blogs import ImportEvent


def imported_blogs(
    folder: Folder,
    pages: Mapping[str, Sequence[Fetch]],
    earlier: dict[str, History],
    known: Iterable[str],
    progress: Progress,
) -> list[str]:
    """The URLs of the blogs in `pages`, other than the `known` ones.

    They stay out of the setting `blogs`, which the SSRF guard trusts and a schedule would harvest.
    """
    found: list[str] = []
    known = list(known)

    async def look(fetcher: Fetcher, _save: Save) -> None:
        for host, captures in pages.items():
            try:
                found.extend(await find_blogs(fetcher, captures, known))
            except Exception as error:
                say(progress, present(ImportEvent.SEARCH_FAILED, host, problem=unreadable(error)))

    if pages:
        run_job(Job(folder, Purpose.IMPORT, look, offline=True, captures=earlier))
    return found
