"""Looking at pages that must not enter the collection, such as a parker's."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from ..archive.writer import WarcWriter
from ..core.folder import Folder
from ..core.scratch import scratch_folder
from ..core.settings import FetchSettings
from ..fetch.client import run_to_end
from ..fetch.fetcher import Fetcher
from ..fetch.live import LiveFetcher
from ..fetch.session import Session
from ..store.privacy.withholdings import withheld
from .job import jar_of, stand_in_of

T = TypeVar("T")


def look_unrecorded(folder: Folder, settings: FetchSettings, look: Callable[[Fetcher], Awaitable[T]]) -> T:
    """Run `look` with a fetcher like a job's, whose records are thrown away afterwards."""
    held = withheld(folder)
    make = stand_in.fetcher if (stand_in := stand_in_of(settings)) else LiveFetcher

    async def run(scratch: Folder) -> T:
        writer = WarcWriter(scratch, "look", {}, lambda _file: None)
        client = Session(settings, folder.staging, jar_of(settings))
        try:
            return await look(make(scratch, settings, client, writer, {}, lambda _row: None, withheld=held))
        finally:
            writer.abandon()
            await client.close()

    with scratch_folder() as root:
        (scratch := Folder(root)).create()
        return run_to_end(run(scratch))
