"""The fixity manifest: the SHA-256 of each WARC as it was finished, in the form that `sha256sum -c` reads."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from ..core.decoding import decode_saved
from ..core.files import write_whole
from ..core.folder import Folder
from ..core.locks import locked

_LINE = re.compile(r"([0-9a-fA-F]{64}) [ *](?:\./)?warc/([^/]*[^/\s])\s*")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_manifest(folder: Folder) -> dict[str, str]:
    """Each WARC's name, with its checksum."""
    return {entry[2]: entry[1].lower() for line in _lines(folder) if (entry := _LINE.fullmatch(line))}


def unreadable_lines(folder: Folder) -> list[int]:
    lines = enumerate(_lines(folder), 1)
    return [number for number, line in lines if line and line[0] != "#" and not _LINE.fullmatch(line)]


def update_manifest(folder: Folder, changes: Mapping[str, str | None]) -> None:
    """Set checksums; None removes a file. It rewrites under a lock, since appending is unsafe on NFS."""
    with locked(folder.staging / "manifest.lock"):
        entries = sorted((read_manifest(folder) | dict(changes)).items())
        lines = (f"{sha}  warc/{name}\n" for name, sha in entries if sha)
        write_whole(folder.manifest, "".join(lines).encode())


def _lines(folder: Folder) -> list[str]:
    content = folder.manifest.read_bytes() if folder.manifest.exists() else b""
    return [line.strip() for line in decode_saved(content).split("\n")]
