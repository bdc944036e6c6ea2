"""Finding the blogs in imported WARC files."""

from collections.abc import Iterable, Mapping, Sequence

from ...core.errors import StorageError
from ...core.folder import Folder
from ...core.models.captures import Fetch, History
from ...core.progress import Progress
from ...core.urls import bare_host
from ...fetch.client import run_to_end
from ...fetch.offline import StoredFetcher
from ...sources.blogs.discovery import find_blogs


def imported_blogs(
    folder: Folder,
    pages: Mapping[str, Sequence[Fetch]],
    earlier: dict[str, History],
    known: Iterable[str],
    progress: Progress,
) -> list[str]:
    """Addresses of blogs other than the `known` ones.

    They stay out of the setting `blogs`, which the address guard trusts and a schedule would harvest.
    """
    found: list[str] = []
    fetcher, known = StoredFetcher(folder, earlier), list(known)

    async def look() -> None:
        for captures in pages.values():
            try:
                found.extend(await find_blogs(fetcher, captures, known))
            except (StorageError, OSError):
                raise
            except Exception as error:  # one odd site must not hide the others
                progress.say(f"Could not look for blogs at {bare_host(captures[0].url)} ({error!r}).")

    if pages:
        run_to_end(look())
    return found
