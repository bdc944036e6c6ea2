"""The findings as a table, as JSON and as an outcome."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...core.events import Message, present
from ...core.progress import Outcome
from ..events.doctor import DoctorSummary, State
from .findings import Finding

_HEADINGS = {"machine": "This machine", "network": "The way to the internet", "services": "Services"}


@dataclass(frozen=True, slots=True)
class Report:
    groups: Mapping[str, Sequence[Finding]]
    sources: Sequence[str]  # the services that can be collected from
    obstacles: Sequence[Finding]  # what keeps Seedloft from collecting
    unmet: Sequence[Finding] = ()  # why a test message that was asked for was not sent

    @property
    def is_usable(self) -> bool:
        return bool(self.sources) and not self.obstacles

    @property
    def is_failure(self) -> bool:
        return not self.is_usable or bool(self.unmet)

    def lines(self, width: int | None = None) -> Iterator[str]:
        """The table, wrapped if a `width` is given."""
        longest = max(len(each.name) for found in self.groups.values() for each in found)
        for group, found in self.groups.items():
            if found:
                yield _HEADINGS[group]
                for each in found:
                    state = each.state.upper() if each.state == State.FAILED else each.state
                    start = f"  {state:9}{each.name:{longest}}  "
                    yield from _wrapped(start, each.detail, width)
                    if each.remedy:
                        label = "Tip:  " if each.state in (State.OK, State.OFF) else "To do:  "
                        yield from _wrapped(label.rjust(len(start)), each.remedy, width)
                yield ""
        yield from _wrapped("", self._verdict(), width)

    def figures(self) -> dict[str, Any]:
        """What `doctor --json` prints."""
        findings = [
            {"group": group, "name": each.name, "state": each.state.value, "code": each.kind.name.lower()}
            | {"detail": each.detail, "remedy": each.remedy or None}
            for group, found in self.groups.items()
            for each in found
        ]
        return {"usable": self.is_usable, "sources": list(self.sources), "findings": findings}

    def outcome(self) -> Outcome:
        everything = [each for found in self.groups.values() for each in found]
        counts = Counter(each.state for each in everything)
        outcome = Outcome(counts={state.value: counts[state] for state in State})
        outcome.add(Message.TABLE, lines=self.lines())
        for each in everything:
            if each.state in (State.LIMITED, State.FAILED):
                kind = Message.ERROR if each in (*self.obstacles, *self.unmet) else Message.NOTE
                outcome.add(kind, each.name, text=f"{each.name}: {each.detail} {each.remedy}".strip())
        return outcome if self.sources or self.obstacles else outcome.add(Message.ERROR, text=self._verdict())

    def _verdict(self) -> str:
        if self.is_usable:
            return present(DoctorSummary.USABLE, names=self.sources).lines[0]
        kind = DoctorSummary.UNUSABLE if self.obstacles else DoctorSummary.NOTHING_ON
        return present(kind, names=[each.name for each in self.obstacles]).lines[0]


def _wrapped(start: str, text: str, width: int | None) -> list[str]:
    if width is None or width < 2 * len(start):
        return [start + text]
    wrapper = textwrap.TextWrapper(
        width, start, " " * len(start), break_long_words=False, break_on_hyphens=False
    )
    return wrapper.wrap(text)
