"""Where each part of a collection lives."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Folder:
    root: Path

    @property
    def settings(self) -> Path:
        return self.root / "collection.toml"

    @property
    def database(self) -> Path:
        return self.root / "collection.duckdb"

    @property
    def decisions(self) -> Path:
        return self.root / "decisions.jsonl"

    @property
    def format(self) -> Path:
        return self.root / "format.txt"

    @property
    def salt(self) -> Path:
        return self.root / "salt.txt"

    @property
    def manifest(self) -> Path:
        return self.root / "manifest.sha256"

    @property
    def damaged(self) -> Path:
        return self.root / "damaged"

    @property
    def repairs(self) -> Path:
        return self.damaged / "repairs.log"

    @property
    def notebook_cache(self) -> Path:
        """Where marimo keeps what the cells of the curator's own notebook showed."""
        return self.root / "__marimo__"

    @property
    def social(self) -> Path:
        return self.root / "social"

    @property
    def warc(self) -> Path:
        return self.root / "warc"

    @property
    def index(self) -> Path:
        return self.root / "index"

    @property
    def rules(self) -> Path:
        return self.root / "rules"

    @property
    def background(self) -> Path:
        return self.root / "background"

    @property
    def staging(self) -> Path:
        return self.root / "staging"

    @property
    def work_lock(self) -> Path:
        """Held by the stage that is running, so that stages take turns."""
        return self.staging / "work.lock"

    @property
    def _subfolders(self) -> tuple[Path, ...]:
        return self.social, self.warc, self.index, self.rules, self.background, self.staging

    def create(self) -> None:
        for part in self._subfolders:
            part.mkdir(parents=True, exist_ok=True)

    def owns(self, path: Path) -> bool:
        parts = (self.settings, self.database, self.decisions, self.format, self.manifest, self.damaged)
        parts += (self.salt, *self._subfolders)
        return any(path.resolve().is_relative_to(part.resolve()) for part in parts)
