"""What `capture` says that it has taken and missed."""

from ...core.events import FAILURE, WARNING, first_few, present
from ...core.folder import Folder
from ...core.models.captures import SEEDS
from ...core.progress import Outcome
from ...core.settings import FetchSettings
from ...core.urls import fetchable
from ...core.urls.identity import page_key
from ...core.urls.scopes import NOT_REACHED, TRAPPED, covers
from ...fetch.robots import RobotsExemptions
from ...store.database import visit
from ...store.queries.fetches import capture_problems
from ...store.queries.gaps import held_requisites
from ...store.queries.provenance import count_tagged, pages_in_scope, recovered_seeds, redirects, seed_scopes
from ..events.seeds import CaptureEvent

_MOST_NAMED = 10


def sum_up_capture(folder: Folder, chosen: list[str], outcome: Outcome) -> None:
    with visit(folder):
        problems = capture_problems(folder)
        missed = {url: problems[url] for url in chosen if problems.get(url)}
        held = held_requisites(folder, [SEEDS])
        outcome.counts = {"chosen": len(chosen), "captured": len(chosen) - len(missed), "requisites": held}
        captured = outcome.counts["captured"]
        outcome.add(CaptureEvent.CAPTURED, count=captured, chosen=len(chosen), held=held)
        if recovered := len(recovered_seeds(folder).intersection(chosen)):
            outcome.counts["recovered"] = recovered
            outcome.add(CaptureEvent.RECOVERED, count=recovered)
        if unwilling := count_tagged(
            folder, [*chosen, *pages_in_scope(folder, seed_scopes(folder))], "noarchive"
        ):
            outcome.add(CaptureEvent.NOARCHIVE, count=unwilling)
    for url, problem in missed.items():
        # Dead links among many are findings. When nothing at all was captured, the job was not done.
        outcome.add(CaptureEvent.MISSED, url, WARNING if captured else FAILURE, problem=problem)


def sum_up_scopes(folder: Folder, settings: FetchSettings, max_pages: int, outcome: Outcome) -> None:
    with visit(folder):
        if not (scopes := seed_scopes(folder)):
            return
        pages, moved = pages_in_scope(folder, scopes), redirects(folder)
        seeds = [seed for scope in scopes for seed in scope.seeds]
        held = [url for url, problem in pages.items() if not problem]
        read = [moved.get(url, url) for url in (*(fetchable(seed) or seed for seed in seeds), *held)]
        exempt = RobotsExemptions(settings)
        closed = count_tagged(folder, (url for url in read if url not in exempt), "nofollow")

    def distinct(urls: list[str]) -> set[str]:
        return {page_key(moved.get(url, url)) for url in urls}

    count = len(distinct(held) - distinct(seeds))
    outcome.counts |= {"pages_in_scope": count, "missed_in_scope": len(pages) - len(held)}
    outcome.add(CaptureEvent.IN_SCOPE, count=count, seeds=len(seeds))
    for scope in scopes:
        own = [problem for url, problem in pages.items() if covers(scope.scope, url)]
        if not scope.is_live:
            outcome.add(CaptureEvent.SCOPE_NOT_LIVE, scope.seeds[0])
        elif left := own.count(NOT_REACHED):
            outcome.add(CaptureEvent.SCOPE_LIMIT, scope.seeds[0], count=left, limit=max_pages)
        elif own.count(None) > max_pages > 0:
            outcome.add(CaptureEvent.SCOPE_RECRAWL_LIMIT, scope.seeds[0], limit=max_pages)
    if trapped := [url for url, problem in pages.items() if problem == TRAPPED]:
        outcome.add(CaptureEvent.SCOPE_TRAPS, trapped[0], count=len(trapped))
    if closed:
        outcome.add(CaptureEvent.SCOPE_NOFOLLOW, count=closed)
    failed = [
        present(CaptureEvent.MISSED_IN_SCOPE, url, problem=problem)
        for url, problem in pages.items()
        if problem not in (None, NOT_REACHED, TRAPPED)
    ]
    outcome.extend(first_few(failed, _MOST_NAMED, CaptureEvent.MORE_IN_SCOPE))
