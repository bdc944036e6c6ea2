"""The pages of a harvested collection, for the benchmarks that read them."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from seedloft.core.models.captures import Fetch, History
from seedloft.core.models.harvests import BlogPage, PageState
from seedloft.extract.rules.model import SiteRules
from seedloft.fetch.responses import stored_response
from seedloft.stages.collection import open_collection
from seedloft.stages.steps.rule_files import load_rules
from seedloft.store.queries.blogs import known_pages
from seedloft.store.queries.fetches import whole_pages


@dataclass(frozen=True)
class Page:
    row: BlogPage
    body: bytes
    capture: Fetch

    @property
    def content_type(self) -> str:
        return self.capture.content_type or ""


@dataclass(frozen=True)
class Blog:
    name: str
    rules: SiteRules
    posts: list[Page]
    others: list[Page]


def blogs_in(directory: Path) -> Iterator[Blog]:
    """Each blog that has a body rule and posts, one at a time."""
    folder = open_collection(directory).folder
    captures = {fetch.record_id: fetch for fetches in whole_pages(folder).values() for fetch in fetches}
    found = False
    for name, rows in known_pages(folder).items():
        pages = [
            Page(row, stored_response(folder, History(capture)).body(), capture)
            for row in rows
            if (capture := captures.get(row.record_id or "")) and "html" in (capture.content_type or "")
        ]
        posts = [page for page in pages if page.row.state == PageState.POST]
        if posts and (rules := load_rules(folder, name)) and rules.body:
            found = True
            yield Blog(name, rules, posts, [page for page in pages if page.row.state == PageState.PAGE])
    if not found:
        sys.exit(f"{directory} has no blog with learned rules. Run `seedloft harvest` there first.")
