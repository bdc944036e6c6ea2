"""Telling each target of each change once, and trying again what was not delivered."""

import logging
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from ...core.events import Event, Message, present
from ...core.folder import Folder, prefect_home
from ...core.privacy.redaction import redact
from ...core.progress import Outcome
from ...core.urls.identity import page_key
from ...store.privacy.withholdings import withheld, withheld_urls
from ..collection import folder_at
from ..events.notify import NotifyEvent
from .changes import STARTING, failure_of, stage_of
from .messages import Notification, as_sent, message_of
from .state import LONGEST_KEPT, Outbox, State, read_state, save_state, spare_file
from .targets import Target, named_targets, send

_MOST_WAITING = 20

_log = logging.getLogger(__name__)


def notify(directory: str | Path, outcomes: Mapping[str, Outcome]) -> Outcome:
    """Tell of what has changed, given the outcome of each stage that has just run.

    It also sends what earlier runs could not. It raises nothing, and its own outcome has no failures.
    """
    folder, told = folder_at(directory), Outcome()
    try:
        if targets := named_targets(folder)[0]:
            from .survey import find_changes  # slow to import, and most runs have no target

            with _taking_turns(folder):
                state, now, held = read_state(folder), datetime.now(UTC), _withheld(folder)
                message = message_of(find_changes(folder, state, outcomes, now), folder, held or (), now)
                state.outboxes = _outboxes(state.outboxes, targets, message, now)
                save_state(folder, state)
                for target in targets:
                    told.extend(_deliver(folder, state, target, held))
    except Exception as error:  # its text could quote a target
        told.add(NotifyEvent.BROKEN, fault=type(error).__name__)
    return told


def run_and_notify(directory: str | Path, job: str, run: Callable[[], Outcome]) -> Outcome:
    """Run one stage outside a flow. A mistaken target is noted, and does not hold up the work."""
    earlier = notify_of_killed(directory, [job])
    with failure_told(directory, job=job):
        outcome = run()
    for mistake in named_targets(folder_at(directory))[1]:
        outcome.add(Message.NOTE, text=mistake)
    return outcome.extend(earlier.of(NotifyEvent.SENT)).extend(notify(directory, {job: outcome}).events)


@contextmanager
def failure_told(*directories: str | Path, job: str = STARTING) -> Iterator[None]:
    """An error in this block is a failure of `job` in each of these collections."""
    try:
        yield
    except Exception as error:
        for directory in directories:
            for line in notify(directory, {job: failure_of(error)}).warnings:
                _log.warning(line)
        raise


def notify_of_killed(directory: str | Path, jobs: Iterable[str]) -> Outcome:
    """A killed process can tell no one, so the next one does."""
    folder = folder_at(directory)
    if not named_targets(folder)[0]:
        return Outcome()
    from .survey import killed_stages

    stages = killed_stages(folder)
    killed = {job: Outcome().add(NotifyEvent.KILLED) for job in jobs if stage_of(job) in stages}
    return notify(directory, killed) if killed else Outcome()


def _taking_turns(folder: Folder) -> ExitStack:
    stack = ExitStack()
    with suppress(OSError):
        prefect_home().mkdir(mode=0o700, parents=True, exist_ok=True)
        stack.enter_context(FileLock(spare_file(folder).with_suffix(".lock")))
    return stack


def _outboxes(
    before: Mapping[str, Outbox], targets: list[Target], message: Notification | None, now: datetime
) -> dict[str, Outbox]:
    """A new target takes the messages of one that is named no more, since it may be that one corrected."""
    keys = {target.key for target in targets}
    gone = [outbox for key, outbox in before.items() if key not in keys]
    orphaned = max((outbox.waiting for outbox in gone), key=len, default=[])
    after = {}
    for target in targets:
        earlier = before[target.key].waiting if target.key in before else orphaned
        waiting = [each for each in (*earlier, message) if each and now - each.made_at < LONGEST_KEPT]
        after[target.key] = Outbox(label=target.label, waiting=waiting[-_MOST_WAITING:])
    return after


def _deliver(folder: Folder, state: State, target: Target, held: Container[str] | None) -> Iterator[Event]:
    outbox, sent = state.outboxes[target.key], 0
    while outbox.waiting and not outbox.problem:
        outbox.problem = send(target, as_sent(outbox.waiting[0], held)) or ""
        if not outbox.problem:
            outbox.waiting, sent = outbox.waiting[1:], sent + 1
        save_state(folder, state)
    if sent:
        yield present(NotifyEvent.SENT, target.label, count=sent)
    if outbox.waiting:
        yield outbox.as_event()


class _Withheld:
    """A waiting message has its URLs with their tokens masked, so that spelling counts too."""

    def __init__(self, folder: Folder) -> None:
        self._held, self._masked = withheld(folder), {page_key(redact(url)) for url in withheld_urls(folder)}

    def __contains__(self, url: object) -> bool:
        return str(url) in self._held or page_key(str(url)) in self._masked


def _withheld(folder: Folder) -> Container[str] | None:
    """None if the takedowns cannot be read."""
    with suppress(Exception):  # `find_changes` meets the same fault, and tells of it
        return _Withheld(folder) if folder.database.exists() else None
    return None
