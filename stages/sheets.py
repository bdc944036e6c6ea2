"""Reading a seeds CSV that was edited in a spreadsheet back as decisions."""

from operator import itemgetter
from pathlib import Path
from typing import Any

from ..core.errors import UsageError
from ..core.events import Event, first_few, present
from ..core.models.decisions import Marks, edits
from ..core.progress import SILENT, Outcome, Progress
from ..sources.lists.decision_sheets import read_sheet
from ..store.curation.marks import lines_about
from ..store.database import Row
from .decide import Recorded, deciding, named_seeds, record
from .events.curation import SheetEvent

_PROBLEMS_NAMED = 50


def decide_from(
    directory: str | Path,
    file: str | Path,
    *,
    overwrite: bool = False,
    curator: str | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Record the cells that were edited, as one action. With `overwrite` they overrule newer decisions."""
    content = _content(Path(file).expanduser())
    return decide_from_content(directory, str(file), content, overwrite=overwrite, curator=curator)


def decide_from_content(
    directory: str | Path, file: str, content: bytes, *, overwrite: bool = False, curator: str | None = None
) -> Outcome:
    outcome, changes, problems = Recorded(), dict[str, Marks](), list[tuple[int, Event]]()

    def note(line: int, kind: SheetEvent, **values: Any) -> None:
        problems.append((line, present(kind, file, line=line, **values)))

    def unreadable(line: int, problem: str) -> None:
        note(line, SheetEvent.UNREADABLE, problem=problem)

    rows = list(read_sheet(file, content, unreadable, outcome.warn))
    outcome.counts["rows"] = len(rows)
    with deciding(directory) as collection:
        seeds = named_seeds(collection, [row.url for row in rows])
        history = lines_about(collection.folder, (seed["seed"] for seed in seeds.values() if seed))
        first, outdated = dict[str, Row](), 0
        for row in rows:
            if (seed := seeds[row.url]) is None:
                note(row.line, SheetEvent.NOT_A_SEED, url=row.url)
                continue
            edited = edits(row, history[seed["seed"]])
            outdated += edited.is_outdated
            seed = first.setdefault(seed["seed"], seed)
            url = seed["url"]
            for name, value in edited.cells.items():
                if name in edited.newer and not overwrite:
                    who, at = edited.newer[name]["curator"] or "someone", edited.newer[name]["decided_at"]
                    note(row.line, SheetEvent.OVERRULED, url=row.url, name=name, curator=who, at=at)
                elif changes.setdefault(url, {"merged": seed["merged"]}).setdefault(name, value) != value:
                    note(row.line, SheetEvent.REPEATED, url=row.url, name=name)
        outcome.add(SheetEvent.READ if changes else SheetEvent.READ_UNCHANGED, count=len(rows))
        record(collection, changes, curator, outcome)
    if outdated:
        outcome.add(SheetEvent.OUTDATED, file, count=outdated)
    outcome.counts["problems"] = len(problems)
    in_order = [event for _, event in sorted(problems, key=itemgetter(0))]
    return outcome.extend(first_few(in_order, _PROBLEMS_NAMED, SheetEvent.MORE, file))


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(
            f"Cannot read {path}: {error.strerror}. Name the CSV file that you edited."
        ) from None
