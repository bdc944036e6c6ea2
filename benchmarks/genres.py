"""Main text by genre against plain trafilatura, on pages whose true text is known.

    python benchmarks/genres.py PAGES.jsonl

A line has a page's "url", its "file", its true "text" and its true "genre". The pages are taken for one
collection's seeds, and genres are worked out as `score` does, so a wrong genre costs what it would there.
Text is scored by F1 over pairs of words, as a mean over sites. It fails if either way of calling plain
trafilatura does better on any genre.
"""

import argparse
import json
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from statistics import mean, mode

import trafilatura

from seedloft.core.models.genres import Genre, Genres, GenreSettings, place_of
from seedloft.extract.genres.assign import SiteTraits, site_genres
from seedloft.extract.genres.signs import stated_genre, traits
from seedloft.extract.html.document import Document
from seedloft.extract.pages.text import read_page
from seedloft.extract.words import words

SETTINGS = GenreSettings()


@dataclass(frozen=True)
class Page:
    url: str
    body: bytes
    text: str
    genre: str

    @property
    def host(self) -> str:
        return place_of(self.url)[0]


def f1(found: str | None, true: str) -> float:
    ours, theirs = (Counter(pairwise(words(text or ""))) for text in (found, true))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def sites_of(pages: list[Page]) -> list[SiteTraits]:
    by_host: defaultdict[str, list[Document]] = defaultdict(list)
    for page in pages:
        by_host[page.host].append(Document(page.url, page.body))
    sites = []
    for host, documents in by_host.items():
        stated = [genre for genre in map(stated_genre, documents) if genre]
        voted = mode(stated) if stated else None
        richest = max((traits(each) for each in documents if stated_genre(each) == voted), key=len)
        sites.append(SiteTraits(host, richest, voted))
    return sites


def genres_of(sites: list[SiteTraits]) -> dict[str, Genre]:
    return {site.host: site.genre for site in site_genres(sites, SETTINGS)}


def report_genres(sites: list[SiteTraits], true: dict[str, str]) -> None:
    def tally(found: dict[str, Genre]) -> str:
        right = sum(genre == true[host] for host, genre in found.items())
        other = sum(genre == Genre.OTHER != true[host] for host, genre in found.items())
        return f"{right} right, {len(found) - right - other} wrong, {other} left as other"

    found = genres_of(sites)
    print("sites that state a genre:", tally({site.host: site.stated for site in sites if site.stated}))
    print("the rest, by cluster:", tally({site.host: found[site.host] for site in sites if not site.stated}))
    hidden = {
        one.host: genres_of([replace(one, stated=None) if site is one else site for site in sites])[one.host]
        for one in sites
    }
    print("each site by cluster, its own statement hidden:", tally(hidden))


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare main text by genre with plain trafilatura's.")
    parser.add_argument("pages", type=Path)
    path = parser.parse_args().pages
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    pages = [Page(r["url"], (path.parent / r["file"]).read_bytes(), r["text"], r["genre"]) for r in rows]
    sites = sites_of(pages)
    report_genres(sites, {page.host: page.genre for page in pages})
    genres = Genres(SETTINGS, genres_of(sites))

    def by_genre(page: Page) -> str | None:
        document = Document(page.url, page.body)
        traits(document)  # unused here, but `score` pays for it
        return read_page(document, genres.filter_for(page.url, stated_genre(document))).text

    readers: dict[str, Callable[[Page], str | None]] = {
        "trafilatura": lambda page: trafilatura.extract(page.body, include_comments=False),
        "fast mode": lambda page: trafilatura.extract(page.body, include_comments=False, fast=True),
        "by genre": by_genre,
    }
    marks = defaultdict(lambda: defaultdict(list))
    seconds = dict.fromkeys(readers, 0.0)
    for page in pages:
        for name, read in readers.items():
            began = time.process_time()
            text = read(page)
            seconds[name] += time.process_time() - began
            marks[page.genre, name][page.host].append(f1(text, page.text))
    print(f"\n{'genre':10}{'sites':>6}{'pages':>6}" + "".join(f"{name:>13}" for name in readers))
    beaten = False
    for genre, count in Counter(page.genre for page in pages).items():
        means = [mean(map(mean, marks[genre, name].values())) for name in readers]
        beaten |= means[-1] < max(means)
        print(f"{genre:10}{len(marks[genre, 'by genre']):6}{count:6}" + "".join(f"{m:13.3f}" for m in means))
    print(f"{'CPU':22}" + "".join(f"{spent / seconds['trafilatura']:13.2f}" for spent in seconds.values()))
    return int(beaten)


if __name__ == "__main__":
    sys.exit(main())
