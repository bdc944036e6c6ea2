"""Listing a blog in a web archive, and keeping the list until its recovery has ended."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ...core.files import write_whole
from ...core.folder import Folder
from ...fetch.fetcher import Fetcher
from ...sources.web_archives.fetcher import ArchiveFetcher
from ...sources.web_archives.holdings import Holdings
from ...sources.web_archives.survey import Found
from .archive_options import ArchiveOptions

_LIFETIME = timedelta(days=7)


@dataclass(slots=True)
class Listing:
    """What an archive has told of one blog so far."""

    found: Found | None = None
    holdings: Holdings | None = None
    resume_key: str | None = None
    is_whole: bool = False
    begun: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def finish(self, fetcher: Fetcher) -> None:
        assert isinstance(fetcher, ArchiveFetcher) and self.holdings is not None
        holdings = self.holdings
        async for page in fetcher.archive.beneath(holdings.prefix, holdings.period.until, self.resume_key):
            holdings.add(page.copies)
            holdings.is_cut |= page.may_be_cut
            self.resume_key = page.resume_key or self.resume_key
        self.is_whole = True


_AS_JSON = TypeAdapter(Listing)


@contextmanager
def kept_listing(folder: Folder, options: ArchiveOptions, url: str) -> Iterator[Listing]:
    """Queries are what an archive rations most, so a recovery that was stopped does not repeat them."""
    path = _path(folder, options, url)
    listing = _read(path)
    if datetime.now(UTC) - listing.begun > _LIFETIME:
        listing = Listing()
    try:
        yield listing
    finally:
        if listing.found and listing.found.lifetime:
            write_whole(path, _AS_JSON.dump_json(listing))


def drop_listings(folder: Folder, options: ArchiveOptions, urls: list[str]) -> None:
    """The next recovery lists afresh, since the archive may have gained copies. The lifetime is kept."""
    for url in urls:
        with kept_listing(folder, options, url) as listing:
            listing.holdings, listing.resume_key, listing.is_whole = None, None, False


def found_earlier(folder: Folder, url: str) -> Found | None:
    """The blog as any recovery found it, though that may have stopped before it stored a page."""
    listings = map(_read, folder.staging.glob(f"archive-{_digest(url)}-*.list"))
    return max(listings, key=lambda listing: listing.begun, default=Listing()).found


def _read(path: Path) -> Listing:
    try:
        return _AS_JSON.validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return Listing()


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def _path(folder: Folder, options: ArchiveOptions, url: str) -> Path:
    question = f"{options.archive.base} {options.as_of} {options.pasted.get(url)}"
    return folder.staging / f"archive-{_digest(url)}-{_digest(question)}.list"
