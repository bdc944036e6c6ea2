"""Every format of every export. A new kind of seed list is a writer in this folder and a line below."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..seed_list import SeedList
from . import archive_it, browser_crawlers, heritrix, opml, plain
from .common import Written

Writer = Callable[[SeedList], Written]
STANDARD_OUTPUT = "-"


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    filename: str  # a good name for a download


@dataclass(frozen=True, slots=True)
class SeedFormat(Format):
    write: Writer
    by_ending: Mapping[str, Writer] = field(default_factory=dict)  # in place of `write`, for such a file
    accepted_only: bool = False


SEED_FORMATS = {
    "txt": SeedFormat("List of addresses", "seeds.txt", plain.txt),
    "csv": SeedFormat(
        "Spreadsheet (CSV)", "seeds.csv", plain.csv_for_spreadsheets, {STANDARD_OUTPUT: plain.csv}
    ),
    "archive-it": SeedFormat(
        "Archive-It lists and metadata", "archive-it.zip", archive_it.bundle, {"ods": archive_it.sheet_alone}
    ),
    "browsertrix": SeedFormat("Browsertrix crawl", "browsertrix.yaml", browser_crawlers.browsertrix),
    "heritrix": SeedFormat(
        "Heritrix job",
        "heritrix.zip",
        heritrix.job,
        {"txt": heritrix.seeds_alone, STANDARD_OUTPUT: heritrix.seeds_alone},
    ),
    "brozzler": SeedFormat("Brozzler job", "brozzler.yaml", browser_crawlers.brozzler),
    "nomination": SeedFormat(
        "UNT Nomination Tool (accepted seeds)", "nomination.csv", plain.nomination, accepted_only=True
    ),
    "opml": SeedFormat("Blog feeds (OPML)", "blogs.opml", opml.opml),
    "jsonl": SeedFormat("JSON lines", "seeds.jsonl", plain.jsonl),
    "parquet": SeedFormat("Parquet", "seeds.parquet", plain.parquet),
}


def _table_formats(what: str) -> dict[str, Format]:
    return {
        "jsonl": Format("JSON lines", f"{what}.jsonl"),
        "csv": Format("Spreadsheet (CSV)", f"{what}.csv"),
        "parquet": Format("Parquet", f"{what}.parquet"),
    }


FORMATS: dict[str, Mapping[str, Format]] = {  # the first of each is its default
    "seeds": SEED_FORMATS,
    "posts": _table_formats("posts"),
    "versions": _table_formats("versions"),
    "comments": _table_formats("comments"),
    "records": _table_formats("records"),
    "wacz": {"wacz": Format("Web archive (WACZ)", "collection.wacz")},
}
