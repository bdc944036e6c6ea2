"""Making one seed of the shared pages that prove to be one page."""

from ...core.events import first_few, present
from ...core.folder import Folder
from ...core.progress import Outcome
from ...quality.pages.merges import merges
from ...store import merges as tables
from ...store.curation.marks import has_decisions
from ...store.database import visit
from ..events.merges import MergeEvent

_NAMED = 10


def merge_pages(folder: Folder, outcome: Outcome) -> None:
    """Work the merges out afresh from the pages as they were last read. Needs the collection lock."""
    with visit(folder):
        pages = list(tables.shown_pages(folder))
        captured, withheld = tables.captured_urls(folder), tables.withheld_keys(folder)
    # A seed that was captured keeps that URL, since its captures and recrawls go by it.
    found = merges(pages, captured, withheld)
    with visit(folder, write=True):
        before = tables.rejected_pages(folder) if has_decisions(folder) else {}
        tables.replace_merges(folder, found)
        # A curator may have rejected one row only because it doubled another. Both then stay as they were.
        if before and (doubles := tables.rows_beside_a_rejection(folder)):
            tables.replace_merges(folder, merges(pages, {*captured, *doubles}, withheld))
        after = tables.rejected_pages(folder) if before else {}
    if spread := sorted({url for key, url in after.items() if key not in before}):
        named = [present(MergeEvent.REJECTED_TOO, url) for url in spread]
        outcome.extend(first_few(named, _NAMED, MergeEvent.MORE_REJECTED_TOO))
        outcome.add(MergeEvent.TO_KEEP, directory=folder.root)
