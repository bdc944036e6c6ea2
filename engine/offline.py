"""Reading again from the WARCs, with no network."""

import pickle
from collections.abc import Callable, Sequence
from functools import partial

from ..core.folder import Folder
from ..core.models.captures import History
from ..core.models.harvests import PostReading
from ..core.models.seeds import SeedPage
from ..core.progress import Progress
from ..core.settings import FetchSettings
from ..fetch.client import run_to_end
from ..fetch.offline import StoredFetcher
from ..store.batches import BatchWriter
from .job import Task
from .loader import BatchLoader
from .pool import Pool, side_by_side


def worker_count(settings: FetchSettings, worth_adding: int) -> int:
    """One, and as many more as the work is worth and the settings allow."""
    from loky import cpu_count

    return min(settings.workers or cpu_count(), 1 + worth_adding)


def run_offline(
    folder: Folder, tasks: Sequence[Task], earlier: dict[str, History], progress: Progress
) -> None:
    """Each task has a process of its own, unless it is the only one. It is answered from `earlier` alone."""
    intake = BatchLoader(folder, progress)
    if len(tasks) == 1:
        _read(folder, tasks[0], earlier, intake.look)
    elif tasks:
        pool = Pool(len(tasks))  # the standard pickler is many times faster than its own
        steps = [partial(pool.run, _read_pickled, pickle.dumps((folder, task, earlier))) for task in tasks]
        side_by_side(pool, steps, intake.look)
    intake.look(load_now=True)


def _read_pickled(pickled: bytes) -> None:
    _read(*pickle.loads(pickled))


def _read(
    folder: Folder, task: Task, earlier: dict[str, History], after_batch: Callable[[], None] = lambda: None
) -> None:
    batch = BatchWriter(folder, counts=lambda row: isinstance(row, PostReading | SeedPage), after=after_batch)

    async def run() -> None:
        await task(StoredFetcher(folder, earlier), batch.add)
        batch.flush()

    run_to_end(run())
