"""A local Prefect server that lives no longer than the process that started it.

Prefect's temporary server will not do: it loses task runs when it stops, and outlives a killed
parent. This module imports no Prefect, so that the server can start while the caller imports it.
"""

import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from uuid import UUID

from ..core.errors import SeedloftError, StorageError, UsageError
from ..core.files import keep_secret, write_whole
from ..core.folder import prefect_home
from .server_process import HOST, is_listening

STOP_SECONDS = 60

_SETTINGS = {
    "PREFECT_SERVER_API_BASE_PATH": "/api",
    "PREFECT_SERVER_DATABASE_MIGRATE_ON_START": "true",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
}
# These services would act on the user's other deployments and runs, which share the database.
_IDLE_SERVICES = "SCHEDULER LATE_RUNS TRIGGERS FOREMAN PAUSE_EXPIRATIONS CANCELLATION_CLEANUP DB_VACUUM"
_FOR_ONE_RUN = {
    **{f"PREFECT_SERVER_SERVICES_{service}_ENABLED": "false" for service in _IDLE_SERVICES.split()},
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    # Otherwise Prefect notes the blocks as registered, and a server with a UI skips them too.
    "PREFECT_SERVER_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
}
_WITH_UI = {
    "PREFECT_SERVER_UI_API_URL": "/api",  # so that it works through a tunnel, on any port
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}


@dataclass(frozen=True, slots=True)
class LocalServer:
    port: int
    password: str
    process: "subprocess.Popen[str]"
    log: IO[bytes]

    @property
    def client_variables(self) -> dict[str, str]:
        return {
            "PREFECT_API_URL": f"http://{HOST}:{self.port}/api",
            "PREFECT_API_AUTH_STRING": self.password,
            "PREFECT_CLIENT_MAX_RETRIES": "2",  # if this server has died, it will not come back
        }

    def wait_until_ready(self) -> None:
        while self.process.poll() is None:
            if is_listening(self.port):
                return
            time.sleep(0.05)
        self.log.seek(0)
        raise _start_failure(last_error(self.log.read().decode(errors="replace")))

    def guard(self, flow_run: UUID) -> None:
        """Have the server record the run as crashed if this process dies before the run ends."""
        print(flow_run, file=self.process.stdin, flush=True)

    def check_alive(self) -> None:
        if self.process.poll() is not None:
            raise SeedloftError("The Prefect server has stopped. No work is lost: run the command again.")


@contextmanager
def local_server(port: int = 0) -> Iterator[LocalServer]:
    """Start a server on loopback, without waiting for it to be ready.

    With a `port` it has the UI and the scheduler. Without, it takes any free port and records one run.
    """
    try:
        prefect_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        # The database may hold the user's Secret blocks, and any program on the machine can reach loopback.
        password = _saved_password() if port else _new_password()
    except OSError as error:
        raise _start_failure(error.strerror or str(error)) from None
    variables = {
        # By default Prefect unpacks the UI among the installed packages, which may be read-only.
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(prefect_home() / "seedloft-ui"),
        **os.environ,
        **_SETTINGS,
        **(_WITH_UI if port else _FOR_ONE_RUN),
        "PREFECT_SERVER_API_AUTH_STRING": password,
    }
    port = _free_port(port)
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.server_process", str(port)],
            env=variables,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            text=True,
            # Ctrl-C must not reach the server, which has yet to record the interruption.
            start_new_session=True,
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP if sys.platform == "win32" else 0,
        )
        try:
            yield LocalServer(port, password, process, log)
        finally:
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=STOP_SECONDS)  # closing its input tells it to stop
            process.kill()
            process.wait()


def password_file() -> Path:
    return prefect_home() / "seedloft-password"


def last_error(log: str) -> str:
    """The message that ends the last traceback in a Python program's output, or else the last line."""
    messages = re.findall(r"^ .*\n[\w.]+: (.+)", log, re.MULTILINE) or log.strip().splitlines()
    return messages[-1].strip() if messages else "it was stopped"


def _saved_password() -> str:
    """The same from one start to the next, so that a browser stays signed in."""
    path = password_file()
    keep_secret(path)
    if not (password := path.exists() and path.read_text(encoding="utf-8").strip()):
        write_whole(path, f"{(password := _new_password())}\n".encode(), secret=True)
    return password


def _new_password() -> str:
    return f"seedloft:{secrets.token_hex(16)}"


def _free_port(port: int) -> int:
    try:
        with socket.create_server((HOST, port)) as listener:
            return listener.getsockname()[1]
    except OSError as error:
        raise UsageError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0).lower()}). Choose another with "
            f"--port. If a Prefect server is there, join it: set PREFECT_API_URL=http://{HOST}:{port}/api"
        ) from None


def _start_failure(cause: str) -> StorageError:
    return StorageError(
        f"The Prefect server did not start: {cause.rstrip('.')}. It keeps the run history in "
        f"{prefect_home()}; set PREFECT_HOME to use another folder."
    )
