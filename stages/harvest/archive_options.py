"""What `--recover`, `--recover-from`, `--as-of` and a pasted URL of a web archive ask for. No I/O."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time

from ...core.errors import UsageError
from ...core.settings import parse_day
from ...core.urls import fetchable, origin, typed_url
from ...sources.web_archives.addresses import WAYBACK_MACHINE, Archive, date_of

_FIRST_ARCHIVES = 1990
# pywb's and OpenWayback's URLs. With a whole timestamp and a scheme after it, they can be nothing else.
_IN_ANY_ARCHIVE = re.compile(r"/(?:\d{14}(?:[a-z]{2}_)?|\*)/https?:/")


@dataclass(frozen=True, slots=True)
class ArchiveOptions:
    archive: Archive
    as_of: datetime | None = None
    is_for_all: bool = False  # otherwise only the blogs that were pasted are recovered
    pasted: Mapping[str, datetime | None] = field(default_factory=dict)  # each with its copy's date

    def wanted(self, urls: Sequence[str]) -> list[str]:
        return [url for url in urls if self.is_for_all or url in self.pasted]


def archive_options(
    given: Sequence[str], usual: str, *, recover: bool, recover_from: str | None, as_of: date | str | None
) -> tuple[list[str], ArchiveOptions]:
    """The blogs' own URLs, and how to recover them. `usual` is the archive that the settings name."""
    named = _named_archive(recover_from) if recover_from is not None else None
    urls, pasted, archives = [], {}, []
    for text in given:
        url = typed_url(text) or text
        if found := _pasted(url, [*filter(None, [named]), Archive(usual), Archive(WAYBACK_MACHINE)]):
            archive, text, stamp = found
            pasted[text] = date_of(stamp) if stamp else None
            archives.append(archive)
        urls.append(text)
    if not named and len(set(archives)) > 1:
        raise UsageError("The URLs are from several web archives. Recover from one at a time.")
    is_for_all = recover or (not pasted and (named is not None or as_of is not None))
    archive = named or next(iter(archives), Archive(usual))
    return urls, ArchiveOptions(archive, None if as_of is None else _end_of(as_of), is_for_all, pasted)


def _pasted(url: str, known: Sequence[Archive]) -> tuple[Archive, str, str] | None:
    other = _IN_ANY_ARCHIVE.search(url.partition("?")[0])
    for archive in (*known, *([_named_archive(url)] if other else [])):
        # The Wayback Machine also takes a timestamp with no /web before it.
        rest = f"{archive.base}{url[other.start() :]}" if other and archive == _named_archive(url) else url
        if found := archive.original_of(rest):
            return archive, *found
    if Archive(origin(url)).name.startswith(("web.archive.org", "wayback.archive.org")):
        raise UsageError(
            f"{url} names no page in the Wayback Machine. Give the blog's own URL, with --recover."
        )
    return None


def _named_archive(text: str) -> Archive:
    """People also give the URL of its CDX API, or of one of its copies."""
    if (url := typed_url(text)) is None:
        raise UsageError(
            f"--recover-from cannot be “{text}”: give the URL of a web archive's collection, such as "
            f"{WAYBACK_MACHINE} or http://localhost:8080/my-collection."
        )
    url = url[: copy.start()] if (copy := _IN_ANY_ARCHIVE.search(url)) else url
    archive = Archive((fetchable(url) or url).partition("?")[0].rstrip("/").removesuffix("/cdx"))
    return Archive(f"{origin(f'{archive.base}/')}/web") if archive.is_wayback_machine else archive


def _end_of(as_of: date | str) -> datetime:
    try:
        day = parse_day(as_of, last=True)
    except ValueError:
        day = None
    if day is None or day.year < _FIRST_ARCHIVES:
        raise UsageError(f"--as-of cannot be “{as_of}”: give a date as 2014-03-17, 2014-03 or 2014.")
    return datetime.combine(day, time(23, 59, 59), UTC)
