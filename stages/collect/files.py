"""Collecting from saved files."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from ...core.errors import SourceError
from ...core.folder import Folder
from ...core.models.social import SourceMark
from ...core.progress import Outcome, Progress
from ...core.settings import SourceSpec
from ...core.wording import counted
from ...engine.runner import current_runner
from ...sources.social.dumps.prefilter import Prefilter
from ...sources.social.dumps.read import read_files
from ...store.queries.collect_runs import thread_ids
from ..collection.posts import PostIntake


def collect_files(
    folder: Folder,
    files: Sequence[tuple[SourceSpec, Path]],
    marks: Mapping[str, SourceMark],
    intake: PostIntake,
    readable: Callable[[SourceSpec], None],
    outcome: Outcome,
    progress: Progress,
) -> None:
    """Files with the same filters are read together, so that submissions meet their comments."""
    groups: defaultdict[Prefilter, dict[Path, SourceSpec]] = defaultdict(dict)
    for spec, path in files:
        groups[Prefilter(match=spec.match, subreddits=spec.subreddits, window=spec.window())][path] = spec
    for prefilter, specs in groups.items():
        states = {path: _fingerprint(path) for path in specs}
        changed = [
            path for path, spec in specs.items() if not _is_as_marked(marks.get(spec.key), states[path])
        ]
        if not changed:
            continue
        is_filtered = any(spec.is_filtered for spec in specs.values())
        paths = list(specs) if is_filtered else changed
        name = paths[0].name if len(paths) == 1 else counted(len(paths), "file")
        progress.begin(f"Reading {name}")
        chosen = {path: specs[path] for path in paths}
        known = thread_ids(folder) if is_filtered else ()
        read = current_runner().files(
            f"Read {name}", partial(_read, chosen, prefilter, known, states, intake, readable)
        )
        outcome.warnings += read.warnings
        outcome.failures += read.failures


def _read(
    specs: Mapping[Path, SourceSpec],
    prefilter: Prefilter,
    known: Collection[str],
    states: Mapping[Path, str | None],
    intake: PostIntake,
    readable: Callable[[SourceSpec], None],
) -> Outcome:
    outcome, begun, failed = Outcome(), set(), set()
    for path, item in read_files(list(specs), prefilter, known, outcome.warnings.append):
        if isinstance(item, SourceError):
            outcome.failures.append(str(item))
            failed.add(path)
            continue
        if path not in begun:
            begun.add(path)
            readable(specs[path])
        intake.save(item)
    for path in (path for path in specs if path not in failed):
        readable(specs[path])
        intake.save(SourceMark(specs[path].key, datetime.now(UTC), states[path]))
    if any(spec.is_filtered for spec in specs.values()) and not begun and not failed:
        outcome.warnings.append(f"No post in {', '.join(path.name for path in specs)} passed the filters.")
    intake.flush()
    return outcome


def _fingerprint(path: Path) -> str | None:
    return f"{(stat := path.stat()).st_size} {stat.st_mtime_ns}" if path.is_file() else None


def _is_as_marked(mark: SourceMark | None, fingerprint: str | None) -> bool:
    return mark is not None and fingerprint is not None and mark.fingerprint == fingerprint
