"""Reading a seeds CSV that was edited in a spreadsheet back as decisions."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..core.errors import UsageError
from ..core.models.decisions import Marks
from ..core.models.sheets import edits
from ..core.progress import SILENT, Outcome, Progress
from ..core.wording import counted
from ..sources.lists.decision_sheets import read_sheet
from ..store.curation.marks import lines_about
from ..store.database import Row
from .decide import Recorded, deciding, named_seeds, record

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
    problems: list[tuple[int, str]] = []
    assumed: list[str] = []
    rows = list(read_sheet(file, content, lambda line, what: problems.append((line, what)), assumed.append))
    outcome, changes = Recorded(counts={"rows": len(rows)}, warnings=assumed), dict[str, Marks]()
    with deciding(directory) as collection:
        seeds = named_seeds(collection, [row.url for row in rows])
        history = lines_about(collection.folder, (seed["seed"] for seed in seeds.values() if seed))
        first, outdated = dict[str, Row](), 0
        for row in rows:
            if (seed := seeds[row.url]) is None:
                problems.append((row.line, f"{row.url[:200]} is not a seed of this collection."))
                continue
            edited = edits(row, history[seed["seed"]])
            outdated += edited.is_outdated
            seed = first.setdefault(seed["seed"], seed)
            url = seed["url"]
            for name, value in edited.cells.items():
                if name in edited.newer and not overwrite:
                    problems.append((row.line, _overruled(row.url, name, edited.newer[name])))
                elif changes.setdefault(url, {"merged": seed["merged"]}).setdefault(name, value) != value:
                    problems.append(
                        (row.line, f"an earlier row gives {row.url} another {name}, which was kept.")
                    )
        outcome.summary.append(
            f"Read {counted(len(rows), 'row')}{'.' if changes else '; nothing was changed.'}"
        )
        record(collection, changes, curator, outcome)
    if outdated:
        outcome.warnings.append(
            f"The collection has newer decisions than {counted(outdated, 'row')} of {file}. "
            "They were kept: export again to see or change them."
        )
    outcome.counts["problems"] = len(problems)
    outcome.failures = [f"{file}, line {line}: {what}" for line, what in sorted(problems)[:_PROBLEMS_NAMED]]
    if more := problems[_PROBLEMS_NAMED:]:
        outcome.failures.append(
            f"{file} has {counted(len(more), 'more problem')}. Mend these and read it again."
        )
    return outcome


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(
            f"Cannot read {path}: {error.strerror}. Name the CSV file that you edited."
        ) from None


def _overruled(url: str, name: str, line: Mapping[str, Any]) -> str:
    return (
        f"{line['curator'] or 'someone'} set the {name} of {url} at {line['decided_at'][:16]} UTC, "
        "which this row does not know of. That was kept; --overwrite puts the sheet first."
    )
