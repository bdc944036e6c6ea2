"""A Prefect server of our own, which lives no longer than the process that started it.

Prefect's temporary server will not do: it loses task runs when it stops, and outlives a killed
parent. This module imports no Prefect, so that the server can start while the caller imports it.
"""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import UUID

from ..core.errors import SeedloftError, StorageError, UsageError
from ..core.files import OWNER_ONLY, keep_secret
from .environment import NO_TELEMETRY, loopback_unproxied

STOP_SECONDS = 30

_SETTINGS = {
    "PREFECT_SERVER_API_BASE_PATH": "/api",
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "true",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
}
_FOR_ONE_RUN = {
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    # Or Prefect would note the blocks as registered, and `prefect server start` would skip them too.
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
    "PREFECT_SERVER_SERVICES_TRIGGERS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "false",
}
_WITH_UI = {
    "PREFECT_SERVER_UI_API_URL": "/api",  # so that it works through a tunnel, on any port
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


class LocalServer:
    """The parent's end of the pipes to `server_process`."""

    def __init__(self, process: "subprocess.Popen[str]", log: IO[bytes], password: str) -> None:
        assert process.stdin and process.stdout
        self._orders, self._answers, self._log = process.stdin, process.stdout, log
        self._process = process
        self.client_variables = {
            "PREFECT_API_URL": self._answer(),
            "PREFECT_API_AUTH_STRING": password,
            "PREFECT_CLIENT_MAX_RETRIES": "2",  # if it has died, it will not come back
        }

    def wait_until_ready(self) -> None:
        self._answer()

    def guard(self, flow_run: UUID) -> None:
        """Have the run recorded as crashed should this process die before it ends."""
        print(flow_run, file=self._orders, flush=True)

    def check_alive(self) -> None:
        if self._process.poll() is not None:
            raise SeedloftError("The Prefect server has stopped. No work is lost: run the command again.")

    def _answer(self) -> str:
        if line := self._answers.readline().strip():
            return line
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        raise _start_failure(lines[-1] if lines else "it was stopped")


@contextmanager
def local_server(port: int = 0) -> Iterator[LocalServer]:
    """Start a server on loopback, without waiting for it to be ready.

    With a `port` it has the UI and the scheduler. Without, it takes any free port and serves for one run.
    """
    try:
        _home().mkdir(mode=0o700, parents=True, exist_ok=True)
        # The history may hold the user's Secret blocks, and any program on the machine can reach loopback.
        password = standing_password() if port else _new_password()
    except OSError as error:
        raise _start_failure(error.strerror or str(error)) from None
    variables = {**os.environ, **NO_TELEMETRY, **loopback_unproxied(), **_SETTINGS}
    variables |= _WITH_UI if port else _FOR_ONE_RUN
    if port:
        _check_free(port)
        # Prefect would unpack the UI among the installed packages, which may be read-only.
        variables.setdefault("PREFECT_SERVER_UI_STATIC_DIRECTORY", str(_home() / "seedloft-ui"))
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.server_process", str(port)],
            env={**variables, "PREFECT_SERVER_API_AUTH_STRING": password},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
            start_new_session=True,  # Ctrl-C must not reach it before it has recorded the interruption
        )
        try:
            yield LocalServer(process, log, password)
        finally:
            _stop(process)


def password_file() -> Path:
    return _home() / "seedloft-password"


def standing_password() -> str:
    """The same from one start to the next, so that a browser stays signed in."""
    keep_secret(password_file())
    descriptor = os.open(password_file(), os.O_RDWR | os.O_CREAT, OWNER_ONLY)
    with os.fdopen(descriptor, "r+", encoding="utf-8") as file:
        if not (password := file.read().strip()):
            file.write((password := _new_password()) + "\n")
    return password


def _new_password() -> str:
    return f"seedloft:{secrets.token_hex(16)}"


def _check_free(port: int) -> None:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise UsageError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0).lower()}). Choose another with "
            f"--port. If a Prefect server is there, join it: set PREFECT_API_URL=http://127.0.0.1:{port}/api"
        ) from None


def _stop(process: "subprocess.Popen[str]") -> None:
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=STOP_SECONDS)  # closes its input, which is the order to stop
    process.kill()
    process.wait()


def _home() -> Path:
    return Path(os.environ.get("PREFECT_HOME") or "~/.prefect").expanduser()


def _start_failure(cause: str) -> StorageError:
    return StorageError(
        f"The Prefect server did not start: {cause.rstrip('.')}. It keeps the run history in {_home()}; "
        "set PREFECT_HOME to use another folder."
    )
