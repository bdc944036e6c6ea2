"""Comparing each WARC file with the manifest, its index and the tables. Nothing is changed."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...archive.cdxj import cdxj
from ...archive.files import finished_warcs, index_path
from ...archive.manifest import checksum, read_manifest, unreadable_lines
from ...archive.reader import read_fetches
from ...archive.scan import RecordRange, record_ranges
from ...core.folder import Folder
from ...core.models.captures import Fetch, Purpose
from ...core.progress import Progress
from ...core.wording import counted
from ...store import consistency

Known = dict[int, tuple[int, str]]  # by offset, the length and URL that a record is said to have


@dataclass(slots=True)
class Findings:
    problems: list[str] = field(default_factory=list)
    records: int = 0
    whole: dict[str, str] = field(default_factory=dict)  # WARCs in which all is well, with their checksums
    misdescribed: dict[str, str] = field(
        default_factory=dict
    )  # whole, but not as manifest, index or rows say
    broken: dict[str, list[RecordRange]] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)


def inspect(folder: Folder, progress: Progress, *, tables: bool, skip: Collection[str] = ()) -> Findings:
    """Without `tables` the database is not consulted."""
    found, manifest = Findings(), read_manifest(folder)
    recorded = consistency.recorded_checksums(folder) if tables else {}
    present = {path.name for path in finished_warcs(folder)}
    found.problems += [f"{folder.manifest}, line {n}, cannot be read." for n in unreadable_lines(folder)]
    names = (present | manifest.keys() | recorded.keys()) - {*skip}
    progress.begin("Checking WARC files", len(names))
    for name, rows in _with_rows(folder, names, tables):
        path, before = folder.warc / name, len(found.problems)
        if name in skip:
            continue
        if name not in present:
            found.missing.append(name)
            found.problems.append(
                f"{path} is missing, with {counted(len(_known(folder, name, rows)), 'capture')}."
            )
        elif sha := _if_whole(folder, path, rows, {manifest.get(name), recorded.get(name)} - {None}, found):
            fetches = list(read_fetches(path))
            found.problems += _against_manifest(path, sha, manifest.get(name))
            found.problems += _against_index(index_path(folder, name), fetches)
            if tables:
                found.problems += _against_rows(folder, path, fetches, rows, recorded.get(name) == sha)
            (found.whole if len(found.problems) == before else found.misdescribed)[name] = sha
        progress.advance()
    found.problems += [
        f"{path} is the index of no WARC file." for path in stray_indexes(folder, found.missing)
    ]
    if tables:
        found.problems += [
            f"{row['url']}, in {row['place']}, rests on the record {row['record_id']}, which is not held."
            for row in consistency.unresolved_rows(folder)
        ]
    return found


def stray_indexes(folder: Folder, excused: Collection[str] = ()) -> list[Path]:
    names = (*excused, *(path.name for path in finished_warcs(folder)))
    return sorted({*folder.index.glob("[!.]*.cdxj")} - {index_path(folder, name) for name in names})


def _with_rows(folder: Folder, names: set[str], tables: bool) -> Iterator[tuple[str, list[Fetch]]]:
    """One file's rows at a time, so that memory does not grow with the collection."""
    left = set(names)
    for name, rows in consistency.fetches_by_file(folder) if tables else ():
        left.discard(name)
        yield name, rows
    yield from ((name, []) for name in sorted(left))


def _if_whole(
    folder: Folder, path: Path, rows: Sequence[Fetch], vouched: Collection[str | None], found: Findings
) -> str | None:
    """The file's checksum, unless it is damaged. Other crawlers' digests were judged when they came in."""
    sha, known = checksum(path), _known(folder, path.name, rows)
    lengths = {offset: length for offset, (length, _) in known.items()}
    parts = list(record_ranges(path, digests=not path.name.startswith(f"{Purpose.IMPORT}-"), lengths=lengths))
    found.records += sum(not part.fault for part in parts)
    faults = [_damage(path, part, known) for part in parts if part.fault]
    if not faults and (sha in vouched or not vouched):
        return sha
    found.broken[path.name] = parts
    found.problems += faults or [f"{path} has changed since it was written: its checksum is different."]
    seen = {part.url for part in parts}
    found.problems += [
        f"{path}, offset {offset}: the record of {url} is gone."
        for offset, (_, url) in sorted(known.items())
        if url not in seen and not any(offset in _span(part) for part in parts if part.fault)
    ]
    return None


def _span(part: RecordRange) -> range:
    return range(part.offset, part.offset + part.length)


def _damage(path: Path, part: RecordRange, known: Known) -> str:
    urls = [url for offset, (_, url) in sorted(known.items()) if offset in _span(part)]
    first = known[part.offset][1] if part.offset in known else part.url
    others = [url for url in dict.fromkeys(urls) if url != first]
    record = f"the record of {first}" if first else "a record"
    further = f" The damage also covers {', '.join(others)}." if others else ""
    return f"{path}, offset {part.offset}: {record} is damaged ({part.fault}).{further}"


def _known(folder: Folder, name: str, rows: Sequence[Fetch]) -> Known:
    known: Known = {}
    for line in _index_lines(index_path(folder, name)) if not rows else ():
        with suppress(ValueError, KeyError, TypeError):
            entry = json.loads(line[line.index(b" {") :])
            known[int(entry["offset"])] = int(entry["length"]), str(entry["url"])
    return known | {row.warc_offset: (row.warc_length, row.url) for row in rows}


def _index_lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines() if path.exists() else []


def _against_manifest(path: Path, sha: str, listed: str | None) -> list[str]:
    if listed == sha:
        return []
    return [f"{path} is whole, but {'has a wrong checksum' if listed else 'is not'} in the manifest."]


def _against_index(path: Path, fetches: Sequence[Fetch]) -> list[str]:
    if not path.exists():
        return [f"{path} is missing."]
    return (
        [] if _index_lines(path) == cdxj(fetches).splitlines() else [f"{path} does not match its WARC file."]
    )


def _against_rows(
    folder: Folder, path: Path, fetches: Sequence[Fetch], rows: Sequence[Fetch], is_recorded: bool
) -> list[str]:
    if not is_recorded:
        return [f"{path} is whole, but the tables do not have it as it is."]
    real, tabled = set(map(_place, fetches)), {row.record_id for row in rows}
    problems = [
        f"{path}, offset {row.warc_offset}: the tables put {row.url} here, but it is not."
        for row in rows
        if _place(row) not in real
    ]
    # A record may be in two files and have one row, and a revisit whose original is lost has none.
    if unlisted := [fetch for fetch in fetches if fetch.record_id not in tabled]:
        ids = (each for fetch in unlisted for each in (fetch.record_id, fetch.refers_to) if each)
        held = consistency.held_records(folder, ids)
        problems += [
            f"{path}, offset {fetch.warc_offset}: the tables have no row for {fetch.url}."
            for fetch in unlisted
            if fetch.record_id not in held and (fetch.record_type != "revisit" or fetch.refers_to in held)
        ]
    return problems


def _place(fetch: Fetch) -> tuple[object, ...]:
    return (
        fetch.record_id,
        fetch.url,
        fetch.warc_offset,
        fetch.warc_length,
        fetch.status,
        fetch.payload_digest,
    )
