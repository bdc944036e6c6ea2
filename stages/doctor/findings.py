"""One line of the report."""

from dataclasses import dataclass
from typing import Any

from ...core.events import present
from ...core.text import one_line
from ..events.doctor import DoctorEvent, State


@dataclass(frozen=True, slots=True)
class Finding:
    name: str  # of what was checked
    kind: DoctorEvent
    detail: str
    remedy: str

    @property
    def state(self) -> State:
        return self.kind.state


def finding(kind: DoctorEvent, subject: str, /, **values: Any) -> Finding:
    detail, _, remedy = present(kind, subject, **values).lines[0].rpartition("\n")
    return Finding(subject, kind, one_line(detail), remedy)
