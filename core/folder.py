"""Where each part of a collection lives."""

import os
from dataclasses import dataclass
from pathlib import Path


def prefect_home() -> Path:
    """The one folder outside a collection that its runs write to."""
    return Path(os.environ.get("PREFECT_HOME") or "~/.prefect").expanduser()


class _Part:
    """An attribute of `Folder` that gives a path below its root."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, folder: "Folder | None", _owner: type) -> Path:
        return folder.root / self._name if folder else Path(self._name)


@dataclass(frozen=True, slots=True)
class Folder:
    root: Path

    settings = _Part("collection.toml")
    database = _Part("collection.duckdb")
    decisions = _Part("decisions.jsonl")
    format = _Part("format.txt")
    salt = _Part("salt.txt")
    notifications = _Part("notifications.json")
    manifest = _Part("manifest.sha256")
    damaged = _Part("damaged")
    repairs = _Part("damaged/repairs.log")
    notebook_cache = _Part("__marimo__")  # what the cells of the curator's own notebook showed
    social = _Part("social")
    warc = _Part("warc")
    index = _Part("index")
    rules = _Part("rules")
    background = _Part("background")
    staging = _Part("staging")
    work_lock = _Part("staging/work.lock")  # held by the running stage, so that stages take turns

    @property
    def _subfolders(self) -> tuple[Path, ...]:
        return self.social, self.warc, self.index, self.rules, self.background, self.staging

    def create(self) -> None:
        for part in self._subfolders:
            part.mkdir(parents=True, exist_ok=True)

    def owns(self, path: Path) -> bool:
        parts = (self.settings, self.database, self.decisions, self.format, self.manifest, self.damaged)
        parts += (self.salt, self.notifications, *self._subfolders)
        return any(path.resolve().is_relative_to(part.resolve()) for part in parts)
