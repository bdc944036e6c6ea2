"""What a first pass over an export keeps for the second, such as comments by their post."""

import pickle
import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")


class Spill(Generic[T]):
    """Lists by key. Past a few megabytes they go to a temporary file with no name, which no crash leaves."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript("CREATE TABLE kept (key, value); CREATE INDEX by_key ON kept (key)")

    def add(self, key: str, value: T) -> None:
        self._database.execute("INSERT INTO kept VALUES (?, ?)", (key, pickle.dumps(value)))

    def get(self, key: str) -> list[T]:
        rows = self._database.execute("SELECT value FROM kept WHERE key = ? ORDER BY rowid", (key,))
        return [pickle.loads(value) for (value,) in rows]

    def pop(self, key: str) -> list[T]:
        if values := self.get(key):
            self._database.execute("DELETE FROM kept WHERE key = ?", (key,))
        return values

    def pop_all(self) -> Iterator[tuple[str, list[T]]]:
        while row := self._database.execute("SELECT key FROM kept ORDER BY rowid LIMIT 1").fetchone():
            yield row[0], self.pop(row[0])

    def close(self) -> None:
        self._database.close()
