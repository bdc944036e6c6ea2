"""What has been told, and what is still to be delivered.

It is a file and no table, because a database that cannot be opened is one of the things to tell of.
"""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...core.events import Event, present
from ...core.files import write_whole
from ...core.folder import Folder, prefect_home
from ..collection.schedule import path_mark
from ..events.notify import NotifyEvent
from .changes import NEVER, Failing
from .messages import Notification

LONGEST_KEPT = timedelta(days=30)


class Outbox(BaseModel):
    """The messages that one target has not taken, oldest first."""

    label: str
    waiting: list[Notification] = []
    problem: str = ""

    def as_event(self) -> Event:
        return present(NotifyEvent.UNDELIVERED, self.label, count=len(self.waiting), problem=self.problem)


class State(BaseModel):
    failing: Failing = {}
    dead: list[str] = []
    checked_at: datetime | None = None  # when the collection was last read
    cut_off_at: datetime = NEVER  # when the network was last down; silence until then proves no death
    outboxes: dict[str, Outbox] = {}  # by the target's key


def spare_file(folder: Folder) -> Path:
    """Stands in while the collection's own folder is missing, read-only or full."""
    return prefect_home() / "seedloft-notifications" / f"{path_mark(folder)}.json"


def read_state(folder: Folder) -> State:
    own, spare = _read(folder.notifications), _read(spare_file(folder))
    for key in own.outboxes.keys() & spare.outboxes.keys() if not spare.checked_at else ():
        # The spare was begun without sight of the folder.
        both = (*own.outboxes[key].waiting, *spare.outboxes[key].waiting)
        spare.outboxes[key].waiting = list(dict.fromkeys(both))
    merged = {"failing": own.failing | spare.failing, "outboxes": own.outboxes | spare.outboxes}
    return (spare if spare.checked_at else own).model_copy(update=merged)


def _read(path: Path) -> State:
    with suppress(OSError, ValidationError):
        return State.model_validate_json(path.read_bytes())
    return State()


def save_state(folder: Folder, state: State) -> None:
    """If it can be saved nowhere, the next run tells of the same changes, which is better than silence."""
    data, spare = state.model_dump_json(indent=2).encode(), spare_file(folder)
    with suppress(OSError):
        if folder.settings.exists():
            write_whole(folder.notifications, data, like=[folder.settings], secret=True)
            spare.unlink(missing_ok=True)
            return
    with suppress(OSError):
        write_whole(spare, data, secret=True)


def undelivered(folder: Folder, now: datetime) -> list[Outbox]:
    outboxes = read_state(folder).outboxes.values()
    return [box for box in outboxes if box.problem and now - box.waiting[-1].made_at < LONGEST_KEPT]
