"""Collecting from saved files."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from ...core.errors import SourceError
from ...core.events import Message
from ...core.models.social import SourceMark
from ...core.progress import Outcome
from ...core.settings import SourceSpec
from ...core.wording import counted
from ...engine.runner import current_runner
from ...sources.social.dumps.prefilter import Prefilter
from ...sources.social.dumps.read import read_files
from ...store.queries.social import thread_ids
from ..events.collect import CollectEvent
from .intake import Intake


def collect_files(
    files: Sequence[tuple[SourceSpec, Path]], marks: Mapping[str, SourceMark], intake: Intake
) -> None:
    """Files with the same filters are read together, so that submissions meet their comments."""
    groups: defaultdict[Prefilter, dict[Path, SourceSpec]] = defaultdict(dict)
    for spec, path in files:
        groups[Prefilter(match=spec.match, subreddits=spec.subreddits, window=spec.window())][path] = spec
    for prefilter, specs in groups.items():
        changed = {path: spec for path, spec in specs.items() if not _is_as_marked(path, marks.get(spec.key))}
        if changed:
            chosen = specs if prefilter else changed
            name = next(iter(chosen)).name if len(chosen) == 1 else counted(len(chosen), "file")
            intake.progress.begin(f"Reading {name}")
            read = current_runner().files(f"Read {name}", partial(_read, chosen, prefilter, intake))
            intake.outcome.extend(read.events)


def _read(specs: Mapping[Path, SourceSpec], prefilter: Prefilter, intake: Intake) -> Outcome:
    outcome, begun, failed = Outcome(), set(), set()
    fingerprints = {path: _fingerprint(path) for path in specs}  # first, since a file may grow as it is read
    known = thread_ids(intake.folder) if prefilter else ()
    for path, item in read_files(list(specs), prefilter, known, outcome.warn):
        if isinstance(item, SourceError):
            outcome.add(Message.ERROR, path, text=item)
            failed.add(path)
            continue
        if path not in begun:
            begun.add(path)
            intake.remember(specs[path])
        intake.save(item)
    for path in (path for path in specs if path not in failed):
        intake.remember(specs[path])
        intake.save(SourceMark(specs[path].key, datetime.now(UTC), fingerprints[path]))
    if prefilter and not begun and not failed:
        outcome.add(CollectEvent.ALL_FILTERED_OUT, files=[path.name for path in specs])
    intake.flush()
    return outcome


def _fingerprint(path: Path) -> str | None:
    return f"{(stat := path.stat()).st_size} {stat.st_mtime_ns}" if path.is_file() else None


def _is_as_marked(path: Path, mark: SourceMark | None) -> bool:
    return mark is not None and path.is_file() and mark.fingerprint == _fingerprint(path)
