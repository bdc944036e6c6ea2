"""The pause that an archive has asked for, kept in a file so that later jobs and runs obey it too."""

from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from ...core.files import write_whole
from ...core.urls import host
from .addresses import Archive


def note_pause(scratch: Path, archive: Archive, until: datetime) -> None:
    write_whole(_path(scratch, archive), until.isoformat().encode())


def paused_until(scratch: Path, archive: Archive) -> datetime | None:
    try:
        until = datetime.fromisoformat(_path(scratch, archive).read_text(encoding="ascii"))
        return until if until > datetime.now(UTC) else None
    except (FileNotFoundError, ValueError, TypeError):
        return None


def _path(scratch: Path, archive: Archive) -> Path:
    return scratch / f"archive-{sha256(host(f'{archive.base}/').encode()).hexdigest()[:16]}.pause"
