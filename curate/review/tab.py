"""What a tab is: functions that the page may call by name, and the scripts that call them."""

import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from filelock import FileLock, Timeout

from ...core.errors import SeedloftError, UsageError
from ...core.folder import Folder
from ...core.progress import Outcome
from ...stages.collection import disk_errors_explained
from ...stages.decide import Recorded
from ...stages.events.curation import DecisionEvent

Fields = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Reply:
    """`html` comes from an escaping template. The page shows everything else as text."""

    html: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
    message: str = ""
    problem: str = ""
    file: bytes | None = None  # to download, under the name data["filename"]
    action: str | None = None  # the id of what the call added to decisions.jsonl

    def with_outcome(self, outcome: Outcome) -> Self:
        # A stage's advice on which command to run next is for the terminal.
        shown = Outcome().extend(e for e in outcome.events if e.kind is not DecisionEvent.TO_RERANK)
        message = " ".join([*shown.summary, *shown.warnings])
        action = outcome.action if isinstance(outcome, Recorded) else None
        return replace(self, message=message, problem=" ".join(outcome.failures), action=action)


@dataclass(frozen=True, slots=True)
class Tab:
    """With forms.js, `show` draws the tab, and a button's `data-call` names what gets its form's fields."""

    calls: Mapping[str, Callable[[Folder, Fields], Reply]]
    scripts: tuple[str, ...] = ("forms.js",)

    def answer(self, folder: Folder, call: str, fields: Fields) -> Reply:
        """Never raises, since the page waits for each reply before it makes its next call."""
        try:
            with disk_errors_explained():
                return self.calls[call](folder, fields)
        except SeedloftError as error:
            return Reply(problem=str(error))
        except Exception as error:
            traceback.print_exc()
            return Reply(problem=f"Seedloft met a fault of its own ({type(error).__name__}: {error}).")


def refuse_to_wait(folder: Folder, remedy: str) -> None:
    """Fail at once if the collection is locked. While a call waits, the page can save no decision."""
    try:
        with FileLock(folder.work_lock, timeout=0):
            pass
    except Timeout:
        raise UsageError(f"Another command is at work on this collection. {remedy}") from None
