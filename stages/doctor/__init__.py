"""Finding out what works from this machine, and what to do about the rest. Nothing is changed."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from ...core.errors import SeedloftError
from ...core.privacy.redaction import redact
from ...core.progress import SILENT, Outcome, Progress
from ...fetch.client import run_to_end
from ...sources.social.registry import live_platforms
from ..collection import disk_errors_explained, find_collection
from ..events.doctor import DoctorEvent, State
from . import machine
from .asking import ask_services
from .findings import Finding, finding
from .network import diagnose
from .proxy import passwords_in
from .report import Report
from .services import judge_all
from .trials import Trial

SECONDS_IN_ALL = 40
_SERVICES = "Services"
_SHORTEST_SECRET = 6  # hiding a shorter one would garble ordinary words


def doctor(
    directory: str | Path | None = None, *, send_test: bool = False, progress: Progress = SILENT
) -> Outcome:
    """`failures` has what keeps Seedloft from collecting, and `warnings` the other faults."""
    return examine(directory, send_test=send_test, progress=progress).outcome()


def examine(directory: str | Path | None, *, send_test: bool = False, progress: Progress = SILENT) -> Report:
    folder = None if directory is None else find_collection(directory)
    settings, here = machine.checked_settings(folder)
    trials: list[Trial] = []
    progress.begin("Checking this machine and asking the services, for up to a minute")
    checks = {
        machine.DISK: partial(machine.check_disk, folder),
        machine.BROWSER: partial(machine.check_browser, settings.fetch),
        machine.COOKIES: partial(machine.check_cookies, folder, settings.fetch),
        machine.NOTIFICATIONS: partial(machine.check_notifications, folder, send_test),
        _SERVICES: lambda: run_to_end(ask_services(settings, trials)) or [],
    }
    started = {name: _in_background(name, check) for name, check in checks.items()}
    wait(started.values(), SECONDS_IN_ALL)
    for name, check in started.items():
        if check.done():
            here += check.result()
        elif not (name == _SERVICES and trials):
            kind = DoctorEvent.BROWSER_HUNG if name == machine.BROWSER else DoctorEvent.HUNG
            here.append(finding(kind, name, seconds=SECONDS_IN_ALL))
    network, faults = diagnose(trials, os.environ)
    services, sources = judge_all(trials, faults, datetime.now(UTC))
    here, network, services = (_without_secrets(found) for found in (here, network, services))
    needed = {machine.SETTINGS, _SERVICES, *([machine.DISK] if folder else [])}
    needed |= set() if sources else {fault.finding.name for fault in faults}
    failed = [each for each in (*here, *network) if each.state == State.FAILED]
    return Report(
        {"machine": here, "network": network, "services": services},
        sources,
        obstacles=[each for each in failed if each.name in needed],
        unmet=[each for each in failed if send_test and each.name == machine.NOTIFICATIONS],
    )


def _in_background(name: str, check: Callable[[], list[Finding]]) -> Future[list[Finding]]:
    """A stuck disk, browser or DNS look-up cannot be cancelled, but a daemon thread can be left behind."""
    result: Future[list[Finding]] = Future()

    def run() -> None:
        try:
            with disk_errors_explained():
                result.set_result(check())
        except SeedloftError as error:
            result.set_result([finding(DoctorEvent.MISTAKE, name, cause=error)])
        except Exception as error:
            result.set_result(
                [finding(DoctorEvent.OWN_FAULT, name, cause=f"{type(error).__name__}: {error}")]
            )

    threading.Thread(target=run, daemon=True).start()
    return result


def _without_secrets(findings: Iterable[Finding]) -> list[Finding]:
    """A service, or a filter's page, may quote what it was sent."""
    logins = (item for platform in live_platforms() for item in platform.secrets_in(os.environ).items())
    secrets = {value for name, value in logins if not name.endswith("_HOST")} | passwords_in(os.environ)

    def hidden(text: str) -> str:
        for secret in sorted(secrets, key=len, reverse=True):
            text = text.replace(secret, "...") if len(secret) >= _SHORTEST_SECRET else text
        return redact(text)

    return [replace(each, detail=hidden(each.detail)) for each in findings]
