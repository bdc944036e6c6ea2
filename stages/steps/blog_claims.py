"""Which URL first led to each blog in a harvest, so that a blog with two URLs is harvested once."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

Claim = tuple[str, str]  # the URL, and the name that it gave the blog


class BlogClaims:
    """The claims of one worker."""

    def __init__(self) -> None:
        self._claims: dict[str, Claim] = {}

    def claim(self, keys: Sequence[str], url: str, name: str) -> Claim:
        """The claim that stands for a blog that goes by any of `keys`."""
        first = next(filter(None, map(self._read, keys)), (url, name))
        for key in keys:
            self._write(key, first)
        return first

    def _read(self, key: str) -> Claim | None:
        return self._claims.get(key)

    def _write(self, key: str, claim: Claim) -> None:
        self._claims[key] = claim


class SharedClaims(BlogClaims):
    """The claims of all workers, since a redirect can lead to another worker's blog."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch

    def claim(self, keys: Sequence[str], url: str, name: str) -> Claim:
        with FileLock(self._scratch / "claims.lock"):
            return super().claim(list(dict.fromkeys(keys)), url, name)

    def _read(self, key: str) -> Claim | None:
        return tuple(json.loads(path.read_bytes())) if (path := self._path(key)).exists() else None

    def _write(self, key: str, claim: Claim) -> None:
        (part := self._scratch / "claim.part").write_text(json.dumps(claim))
        part.replace(self._path(key))

    def _path(self, key: str) -> Path:
        return self._scratch / f"{hashlib.sha256(key.encode()).hexdigest()}.claim"
