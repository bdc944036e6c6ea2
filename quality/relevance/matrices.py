"""Sparse feature matrices with a row for each seed, so that a large collection is quick to score."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from itertools import count
from operator import add
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...core.models.seeds import Candidate, Share
from .terms import read_page_term, read_run, url_text, without_urls

Numbers = NDArray[Any]
Reader = Callable[[str], list[tuple[str, str, float]]]

_CHARACTERS_READ = 1_000
_SHARES_READ = 20
_LEADING_TERMS = 10


class Vocabulary:
    """Gives each term a column as it is met, and keeps its commonest spelling."""

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.spellings: list[str] = []
        self._uses: list[float] = []

    def table(self, texts: Iterable[str], read: Reader = read_run) -> csr_array:
        """Each term's weight in each text, at most 1. The table is as wide as the vocabulary so far."""
        # Most space-separated tokens recur, so each is read once and a matrix product does the rest.
        runs, runs_by_text = _incidence(map(str.split, texts))
        weights, columns, ends = array("f"), array("i"), array("i", [0])
        for run, uses in zip(runs, np.bincount(runs_by_text.indices).tolist(), strict=True):
            for term, spelling, weight in read(run):
                columns.append(self._column(term, spelling, uses))
                weights.append(weight)
            ends.append(len(columns))
        terms_by_run = csr_array((weights, columns, ends), shape=(len(runs), len(self.columns)))
        table = csr_array(runs_by_text @ terms_by_run)
        table.data = np.minimum(table.data, 1)
        return table

    def known(self, rows: Iterable[Iterable[tuple[str, float]]]) -> csr_array:
        """A table of weighted terms, without those that no seed uses."""
        kept = [{self.columns[term]: weight for term, weight in row if term in self.columns} for row in rows]
        weights = np.array([weight for row in kept for weight in row.values()], np.float32)
        columns = np.array([column for row in kept for column in row], np.int32)
        ends = np.cumsum([0, *map(len, kept)])
        return csr_array((weights, columns, ends), shape=(len(kept), len(self.columns)))

    def fields(self, seeds: Sequence[Candidate], names: Iterable[str]) -> dict[str, csr_array]:
        """A table of each named field, all of one width."""
        tables = {name: self.table(map(_FIELDS[name], seeds), _READERS.get(name, read_run)) for name in names}
        for table in tables.values():
            table.resize((len(seeds), len(self.columns)))
        return tables

    def _column(self, term: str, spelling: str, uses: float) -> int:
        column = self.columns.setdefault(term, len(self.spellings))
        if column == len(self.spellings):
            self.spellings.append(spelling)
            self._uses.append(uses)
        elif uses > self._uses[column]:
            self.spellings[column], self._uses[column] = spelling, uses
        return column


def unit_vectors(tables: Mapping[str, csr_array], weights: Mapping[str, float]) -> tuple[csr_array, Numbers]:
    """The fields together as TF-IDF vectors of length 1, and each term's IDF ("rarity")."""
    smallest_first = sorted(tables, key=lambda name: tables[name].nnz)
    vectors = csr_array(reduce(add, (weights[name] * tables[name] for name in smallest_first)))
    seen = np.zeros(width(vectors), int)
    np.add.at(seen, vectors.indices, 1)  # `bincount` would first copy them at twice the size
    rarity = np.log1p((len(vectors.indptr) - 1) / np.maximum(seen, 1)).astype(np.float32)
    vectors.data *= rarity[vectors.indices]
    return unit_rows(vectors), rarity


def unit_rows(table: csr_array) -> csr_array:
    """Scale each row to length 1, in place."""
    squares = csr_array((np.square(table.data), table.indices, table.indptr), shape=table.shape).sum(axis=1)
    table.data /= np.repeat(np.sqrt(squares), np.diff(table.indptr))
    return table


def width(table: csr_array) -> int:
    return cast("tuple[int, int]", table.shape)[1]


def memberships(seeds: Sequence[Candidate], kind: str) -> csr_array:
    """Seeds by the groups of one kind in `_GROUPS`, with a 1 for each group that a seed is in."""
    _, table = _incidence(map(_GROUPS[kind], seeds))
    table.sum_duplicates()
    table.data[:] = 1
    return table


def strongest(table: csr_array, weights: Numbers, most: int) -> list[list[int]]:
    """For each row, the columns that add most to `table @ weights`, strongest first."""
    columns = np.flatnonzero(weights > 0)
    part = table[:, columns]
    gains = part.data * weights[columns][part.indices]
    sizes = np.diff(part.indptr)
    filled = np.flatnonzero(sizes)
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    found = np.zeros((len(sizes), most), int)
    for place in range(most if len(filled) else 0):
        best = np.repeat(np.maximum.reduceat(gains, part.indptr[filled]), sizes[filled])
        tied = np.flatnonzero(gains == best)
        first = tied[np.diff(rows[tied], prepend=-1) > 0]
        found[filled, place] = columns[part.indices[first]]
        gains[first] = -1
    return [row[:size] for row, size in zip(found.tolist(), sizes.tolist(), strict=True)]


def field_of(seed: Candidate, name: str) -> str:
    return _FIELDS[name](seed)


def _real_shares(seed: Candidate) -> list[Share]:
    """The shares without noise links: a GIF or a bot's footer is unrelated to the text around it."""
    return [share for share in seed.shares if not share.furniture]


def _host(seed: Candidate) -> str:
    return seed.seed.partition("/")[0].partition("?")[0]


def _incidence(rows: Iterable[Iterable[str]]) -> tuple[list[str], csr_array]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    columns, ends = array("i"), array("i", [0])
    for row in rows:
        columns.fromlist(list(map(numbers.__getitem__, row)))
        ends.append(len(columns))
    ones = np.ones(len(columns), np.float32)
    return list(numbers), csr_array((ones, columns, ends), shape=(len(ends) - 1, len(numbers)))


def _prose(text: str | None) -> str:
    return without_urls(text[:_CHARACTERS_READ]) if text else ""


def _joined(texts: list[str]) -> str:
    return " ".join(map(_prose, sorted(set(texts))[:_SHARES_READ]))


_GROUPS: dict[str, Callable[[Candidate], list[str]]] = {
    "host": lambda seed: [_host(seed)],
    "site": lambda seed: [seed.site or _host(seed)],
    "thread": lambda seed: [share.thread_id for share in _real_shares(seed)],
    "post": lambda seed: [share.post_id for share in _real_shares(seed)],
    "author": lambda seed: [f"{s.platform} {s.author}" for s in _real_shares(seed) if s.author],
}
_FIELDS: dict[str, Callable[[Candidate], str]] = {
    "title": lambda seed: _prose(seed.title),
    "description": lambda seed: _prose(seed.description),
    "text": lambda seed: seed.terms or "",
    "leading terms": lambda seed: " ".join(
        (seed.terms or "").split(maxsplit=_LEADING_TERMS)[:_LEADING_TERMS]
    ),
    "URL": lambda seed: url_text(seed.url[:_CHARACTERS_READ]),
    "link text": lambda seed: _joined([share.anchor for share in _real_shares(seed)]),
    "surrounding text": lambda seed: _joined([share.context for share in _real_shares(seed)]),
    "thread's title": lambda seed: _joined([share.thread_title or "" for share in _real_shares(seed)]),
}
_READERS: dict[str, Reader] = {"text": read_page_term, "leading terms": read_page_term}
