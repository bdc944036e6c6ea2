"""Running batches on a Dask cluster.

Their tasks stay in the flow's process, beside the loader, so the cluster needs no way to the Prefect server.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import ExitStack
from typing import Any, TypeVar

from distributed import KilledWorker
from prefect import get_run_logger
from prefect_dask.task_runners import DaskTaskRunner

from ..core.errors import SeedloftError, UsageError
from ..core.wording import counted
from ..engine.pool import Pool, WorkerLost

T = TypeVar("T")

PATIENCE_SECONDS = 60


class ClusterPool(Pool):
    is_local = False

    def __init__(self, address: str) -> None:
        self._address, self._stack = address, ExitStack()
        runner = DaskTaskRunner(address=address, client_kwargs={"set_as_default": False})
        try:
            self._client = self._stack.enter_context(runner).client
            self._client.wait_for_workers(1, PATIENCE_SECONDS)
        except (OSError, ValueError) as error:
            self._stack.close()
            raise UsageError(
                f"No Dask cluster with a worker answers at {address} ({str(error).rstrip('.')}). "
                "Start it, or correct or remove fetch.cluster."
            ) from None
        threads: Any = self._client.nthreads()
        super().__init__(max(1, sum(threads.values())))
        get_run_logger().info(f"Working on {counted(len(threads), 'Dask worker')} at {address}")

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return self._client.submit(function, *arguments, pure=False).result()  # pyright: ignore
        except KilledWorker:
            raise WorkerLost("A worker of the cluster was lost. Run the flow again to carry on.") from None
        except CancelledError:
            raise SeedloftError(
                f"The Dask scheduler at {self._address} stopped answering. Run the flow again to carry on."
            ) from None

    def close(self) -> None:
        self._stack.close()
