"""The files of an export, however it was delivered."""

from functools import partial
from pathlib import Path

from .base import Member


def on_disk(path: Path) -> Member:
    def beside(name: str) -> Member | None:
        return on_disk(other) if (other := path.parent / name).is_file() else None

    return Member(path.name, partial(path.open, "rb"), beside)
