"""Which address first led to each blog in a harvest, so that two that lead to one blog harvest it once."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

Claim = tuple[str, str]  # the address, and the name that it gave the blog


class BlogClaims:
    """Those of one worker."""

    def __init__(self) -> None:
        self._claims: dict[str, Claim] = {}

    def claim(self, keys: Sequence[str], address: str, name: str) -> Claim:
        """The claim that stands for a blog that goes by any of `keys`."""
        first = next(filter(None, map(self._read, keys)), (address, name))
        for key in keys:
            self._write(key, first)
        return first

    def _read(self, key: str) -> Claim | None:
        return self._claims.get(key)

    def _write(self, key: str, claim: Claim) -> None:
        self._claims[key] = claim


class SharedClaims(BlogClaims):
    """Those of all workers, since a redirect can lead to another worker's blog."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch

    def claim(self, keys: Sequence[str], address: str, name: str) -> Claim:
        with FileLock(self._scratch / "claims.lock"):
            return super().claim(list(dict.fromkeys(keys)), address, name)

    def _read(self, key: str) -> Claim | None:
        return tuple(json.loads(path.read_bytes())) if (path := self._path(key)).exists() else None

    def _write(self, key: str, claim: Claim) -> None:
        (part := self._scratch / "claim.part").write_text(json.dumps(claim))
        part.replace(self._path(key))

    def _path(self, key: str) -> Path:
        return self._scratch / f"{hashlib.sha256(key.encode()).hexdigest()}.claim"
