"""For teaching by clicks: the page to look at, and the elements that rules read."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.models.captures import History
from ...core.urls import typed_url
from ...extract.body.reading import body_by_rule
from ...extract.html.inert import Files, inert_page
from ...extract.html.matching import elements
from ...extract.rules.apply import find_body
from ...extract.rules.values import ValueReader
from ...extract.teaching.finding import Example, numbered
from ...fetch.responses import stored_response
from ...sources.records.walk import Page
from ...store.privacy.withholdings import withheld
from ...store.queries.teaching import captures_at
from ..steps.archived_pages import example_pages, held_page
from . import field_name
from .induction import InducedRules, induce_rules

Choice = tuple[str, str, int | None]  # a field, the text if it was typed, and the element if it was clicked


def archived(folder: Folder, typed: str) -> Page:
    url = typed_url(typed)
    if not (page := url and held_page(folder, url)):
        raise UsageError(
            f"“{typed}” is not in the archive, or is withheld. Choose a page that was harvested."
        )
    return page


def to_look_at(folder: Folder, page: Page, *, styled: bool) -> str:
    hidden = withheld(folder)

    def find(urls: Sequence[str]) -> Files:
        latest = {url: held[0] for url, held in captures_at(folder, urls).items()}
        return {
            url: (capture.mime, stored_response(folder, History(capture)).body)
            for url, capture in latest.items()
            if url not in hidden and capture.url not in hidden
        }

    return inert_page(page.document, find, styled=styled)


def rules_from_clicks(folder: Folder, page: Page, choices: Sequence[Choice]) -> InducedRules:
    examples = {field_name(name): Example(text, element) for name, text, element in choices}
    return induce_rules(folder, example_pages(folder, page), examples, is_post=True)


def elements_read(induced: InducedRules, page: Page) -> tuple[dict[str, list[int]], list[int]]:
    """The numbers of the elements that each new rule reads, and of those that it leaves out of the body."""
    document, rules = page.document, induced.new
    numbers = {node.mem_id: at for at, node in enumerate(numbered(document))}
    reader, read = ValueReader(document, induced.after), {}
    for name, picks in (rules.picks | rules.fields).items():
        found = [
            numbers[node.mem_id]
            for pick in picks
            for node in elements(document.tree, pick.select)
            if reader.read(name, [replace(pick, select=".")], node)[0]
        ]
        read[name] = found if name == "tags" else found[:1]
    if not (body := find_body(document.tree, rules.body)):
        return read, []
    nodes = body_by_rule(document, body[1], body[0])
    left_out = [numbers[key] for key in nodes.left_out if key in numbers]
    return read | {"body": [numbers[nodes.root.mem_id]]}, left_out
