"""A collection's health, as `status` words it."""

from datetime import datetime, timedelta
from pathlib import Path

from ...core.wording import counted, for_shell, listed, size
from ...store.queries.gaps import Tally
from ..steps.completeness import describe_gaps
from .health import Finding, Health, StageHealth

_MOST_SHOWN = 20


def describe_health(found: Health, gaps: Tally, directory: str | Path) -> dict[str, list[str]]:
    """Lines by heading."""
    disk, now = found.disk, found.checked_at
    failures = [f"{fault.stage}, since {_at(fault.since)}: {fault.message}" for fault in found.failing]
    due = [counted(count, kind.removesuffix("s")) for kind, count in found.due.items() if count]
    serving = {
        True: ["`seedloft serve` is running"],
        False: [f"`seedloft serve {for_shell(directory)}` would keep to this; it is not running"],
    }
    return {
        "Last runs": [f"{name:8} {_last_run(stage, now)}" for name, stage in found.stages.items()],
        "Schedule": [
            *(f"{name:8} {_next_run(stage, now)}" for name, stage in found.stages.items() if stage.schedule),
            *([] if found.served is None else serving[found.served]),
        ],
        "Due": [f"{listed(due)} to visit" if due else "no blog or seed"],
        "Failing": _first(failures) or ([] if gaps.causes else ["nothing"]),
        "Gaps": list(describe_gaps(gaps.causes)) if gaps.causes else [],
        "To check": _first([_finding(one) for one in found.findings]),
        "Disk": [
            f"{size(disk['total'])} (WARCs {size(disk['warc'])}, tables {size(disk['database'])}, "
            f"index {size(disk['index'])}, other {size(disk['other'])}); {size(disk['free'])} free"
        ],
    }


def _finding(one: Finding) -> str:
    since = f" since {_at(one.since)}" if one.since else ""
    return f"{one.url}  {one.flag or 'not reached'}{since}: {one.problem}"


def _first(lines: list[str]) -> list[str]:
    more = len(lines) - _MOST_SHOWN
    return [*lines[:_MOST_SHOWN], f"and {more:,} more, which --json lists"] if more > 0 else lines


def _last_run(stage: StageHealth, now: datetime) -> str:
    if not stage.started_at:
        return "not yet"
    if stage.status == "running":
        return f"{_at(stage.started_at)}  running for {_span(now - stage.started_at)}"
    took = f" after {_span(stage.finished_at - stage.started_at)}" if stage.finished_at else ""
    return f"{_at(stage.started_at)}  {stage.status}{took}"


def _next_run(stage: StageHealth, now: datetime) -> str:
    if not stage.due_at:
        return "never"
    if stage.due_at > now:
        return f"{stage.schedule}; next at {_at(stage.due_at)}"
    return f"{stage.schedule}; " + (f"overdue by {_span(now - stage.due_at)}" if stage.overdue else "due now")


def _at(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def _span(length: timedelta) -> str:
    for unit, seconds in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if length.total_seconds() >= 2 * seconds:
            return counted(round(length.total_seconds() / seconds), unit)
    return counted(max(1, round(length.total_seconds())), "second")
