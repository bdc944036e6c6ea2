"""Rows in a scratch file, by key, so that a worker reads only those that it needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import orjson

T = TypeVar("T")


class SpillFile(Mapping[str, list[T]]):
    """It holds no row in memory, and can be handed to any process that sees its folder."""

    def __init__(self, scratch: Path, rows: Iterable[tuple[str, Any]], read: Callable[[Any], T]) -> None:
        """`rows` are (key, row) pairs. Reading is fastest if the rows of one key come together."""
        self.sizes: Counter[str] = Counter()
        self._path, self._read = scratch / f"{uuid4().hex}.jsonl", read
        self._spans: dict[str, list[tuple[int, int]]] = {}
        with self._path.open("wb") as file:
            for key, run in groupby(rows, lambda row: row[0]):
                start, count = file.tell(), 0
                for _, row in run:
                    file.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
                    count += 1
                self._spans.setdefault(key, []).append((start, count))
                self.sizes[key] += count

    def rows(self, key: str) -> Iterator[T]:
        for start, count in self._spans.get(key, ()):
            with self._path.open("rb") as file:
                file.seek(start)
                for _ in range(count):
                    yield self._read(orjson.loads(file.readline()))

    def __getitem__(self, key: str) -> list[T]:
        if key not in self._spans:
            raise KeyError(key)
        return list(self.rows(key))

    def __iter__(self) -> Iterator[str]:
        return iter(self._spans)

    def __len__(self) -> int:
        return len(self._spans)
