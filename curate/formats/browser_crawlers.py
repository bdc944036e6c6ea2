"""Jobs for Browsertrix Crawler and Brozzler, both in YAML."""

import re
import sys
from typing import IO, Any

import yaml

from ...core.urls import bare_host, path_of
from ...core.urls.scopes import CrawlScope, folder_of
from ...store.privacy.withholdings import withheld
from ...store.queries.gaps import pages_to_crawl
from ..scopes import Target
from ..seed_list import SeedList
from .common import Written, crawl_plan, safe_line
from .tables import Table

_SPECIAL_IN_PATTERNS = re.compile(r"[\\^$.*+?()\[\]{}|]")  # in JavaScript and Python alike


class _Text(str):
    """Always quoted, since YAML 1.1 and 1.2 disagree on which bare words are numbers."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _Text, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"')
)


def browsertrix(seeds: SeedList) -> Written:
    planned, warnings = crawl_plan(seeds)
    return Written(_job([_browsertrix_seed(target) for target in planned]), len(seeds.rows), warnings)


def _browsertrix_seed(target: Target) -> dict[str, Any]:
    scope = target.scope
    if scope.kind == "prefix" and scope.prefix != folder_of(target.url):
        return {"url": target.url, "scopeType": "custom", "include": [_pattern(scope)]}
    return {"url": target.url, "scopeType": scope.kind}


def pages_with_gaps(table: Table, file: IO[bytes]) -> int:
    """Without `allowHash`, Browsertrix would drop a page's route."""
    held = withheld(table.folder)
    entries = [
        {"url": page, "scopeType": "page"} | ({"allowHash": True} if "#" in page else {})
        for page in pages_to_crawl(table.folder, table.blog)
        if page not in held
    ]
    file.write(_job(entries))
    return len(entries)


def brozzler(seeds: SeedList) -> Written:
    """The job has no `id`: Brozzler makes one, so the same file can be queued again."""
    planned, warnings = crawl_plan(seeds)
    return Written(_job([_brozzler_seed(target) for target in planned]), len(seeds.rows), warnings)


def _brozzler_seed(target: Target) -> dict[str, Any]:
    wide = target.scope.kind != "page"
    scope = {"accepts": [{"regex": f"{_pattern(target.scope)}.*"}]} if wide else {"max_hops": 0}
    entry: dict[str, Any] = {"url": target.url, "scope": scope}
    if seed := target.seed:
        metadata = {
            "title": _Text(safe_line(seed["title"])),
            "score": seed["score"] and round(seed["score"], 4),
            "tags": [_Text(safe_line(tag)) for tag in seed["tags"]],
        }
        entry["metadata"] = {name: value for name, value in metadata.items() if value not in (None, "", [])}
    return entry


def _pattern(scope: CrawlScope) -> str:
    assert scope.prefix
    subdomains = r"([^/]+\.)?" if scope.kind == "domain" else r"(www\.)?"
    place = _SPECIAL_IN_PATTERNS.sub(r"\\\g<0>", bare_host(scope.prefix) + path_of(scope.prefix))
    return f"^https?://{subdomains}{place}"


def _job(entries: list[dict[str, Any]]) -> bytes:
    """In ASCII, with escapes, because Brozzler reads a job in its machine's own encoding."""
    return yaml.dump({"seeds": entries}, Dumper=_Dumper, sort_keys=False, width=sys.maxsize).encode("ascii")
