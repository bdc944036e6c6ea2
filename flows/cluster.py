"""Running batches on a Dask cluster.

A batch's task stays in the flow's process, and sends only its job to the cluster. A task that ran on a worker
would need the Prefect server, which may listen on loopback only, and would carry its password there.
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

WORKER_WAIT_SECONDS = 60


class ClusterPool(Pool):
    is_local = False

    def __init__(self, address: str) -> None:
        self._address, self._stack = address, ExitStack()
        runner = DaskTaskRunner(address=address)
        try:
            self._client = self._stack.enter_context(runner).client
            self._client.wait_for_workers(1, WORKER_WAIT_SECONDS)
        except (OSError, ValueError) as error:
            self._stack.close()
            raise UsageError(
                f"No Dask cluster with a worker responds at {address} ({str(error).rstrip('.')}). "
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
                f"The Dask scheduler at {self._address} stopped responding. Run the flow again to carry on."
            ) from None

    def close(self) -> None:
        self._stack.close()
