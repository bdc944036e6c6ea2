"""Removing the passwords that an earlier release stored with URLs."""

import json
from contextlib import suppress

import orjson

from ...core.errors import UsageError
from ...core.files import write_whole
from ...core.folder import Folder
from ...core.locks import locked
from ...core.privacy.redaction import without_passwords
from ...core.settings.file import update_settings
from ...store.privacy.passwords import may_hold_passwords, remove_passwords


def remove_stored_passwords(folder: Folder) -> None:
    """Needs the collection lock."""
    if not may_hold_passwords(folder):
        return
    with suppress(UsageError):  # every command names a fault in the settings
        update_settings(folder, {})
    with locked(folder.staging / "decisions.lock"):
        lines = folder.decisions.read_bytes().split(b"\n") if folder.decisions.exists() else []
        if (clean := list(map(_line_without_passwords, lines))) != lines:
            write_whole(folder.decisions, b"\n".join(clean))
    remove_passwords(folder)


def _line_without_passwords(line: bytes) -> bytes:
    try:
        entry = json.loads(line)
    except ValueError:
        return line
    return line if (clean := without_passwords(entry)) == entry else orjson.dumps(clean)
