"""The environment variables that configure Prefect and HTTP proxies."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

LOOPBACK = ("127.0.0.1", "localhost", "::1")

NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
}
# Prefect reads these when it is first imported. The run's log in its history still gets everything.
QUIET = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "CRITICAL", "PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL"}


def named_server() -> str | None:
    """The URL of the user's own Prefect server, if there is one."""
    return os.environ.get("PREFECT_API_URL", "").strip() or None


def either_case(name: str, value: str) -> dict[str, str]:
    """Libraries disagree on which spelling of a proxy variable wins."""
    return {name.lower(): value, name.upper(): value}


def loopback_unproxied() -> dict[str, str]:
    listed = ",".join(os.environ.get(name, "") for name in ("no_proxy", "NO_PROXY"))
    hosts = [host for entry in listed.split(",") if (host := entry.strip())]
    return either_case("no_proxy", "*" if "*" in hosts else ",".join(dict.fromkeys([*hosts, *LOOPBACK])))


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set variables for the length of a block."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
