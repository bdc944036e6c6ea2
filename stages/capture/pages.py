"""Capturing one page and noting what it needs: a seed's first capture, a recrawl, or a page in its scope."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from ...core.models.captures import SEEDS, History, Requisites
from ...core.models.renderings import Check
from ...core.urls import navigable
from ...engine.job import Save, unreadable
from ...extract.html.document import Document
from ...extract.html.links import page_links
from ...fetch.fetcher import Reuse
from ...fetch.responses import Response
from ...sources.rendering.renderer import Renderer
from ...sources.requisites import requisites_of

# Says why a response is not the page that was asked for, or gives None if it is.
Judge = Callable[[Response, Document | None], str | None]

# A page fetched for scoring will do if its images are fetched this soon after it.
_FRESH = timedelta(hours=24)


@dataclass(frozen=True, slots=True)
class Page:
    """What one visit found. With a `problem`, it has nothing else."""

    problem: str | None = None
    response: Response | None = None
    document: Document | None = None
    links: Sequence[str] = ()  # those that may be followed
    needs: Sequence[str] = ()


def is_fresh(history: History) -> bool:
    latest = history.latest
    return latest.settled and not latest.truncated and datetime.now(UTC) - latest.fetched_at < _FRESH


async def capture_page(
    renderer: Renderer, save: Save, url: str, reuse: Reuse, judge: Judge, earlier: Requisites | None = None
) -> Page:
    """Fetch the page, and save its row if that differs from the `earlier` one. `url` keeps its route.

    The row of an earlier capture loses nothing, so that the capture still replays.
    """
    try:
        shown = await renderer.get_page(navigable(url) or url, reuse)
        response, document = shown.response, shown.document
        if problem := judge(response, document):
            page, row = _missed(url, problem)
        else:
            page, row = read_page(
                url, response, document, ignores_robots=renderer.fetcher.ignores_robots(response.url)
            )
        # With no browser, a page that has not changed keeps what a browser found earlier.
        is_unchanged = earlier and not earlier.problem and response.record.fetched_at < renderer.began
        if shown.rendering and not (is_unchanged and shown.rendering.checked_by == Check.NONE):
            save(replace(shown.rendering, url=url))
    except Exception as error:  # one odd page must not cost the others their capture
        page, row = _missed(url, unreadable(error))
    if earlier and not earlier.problem:
        row = _merged(earlier, row)
    if row != earlier:
        save(row)
    return page


def read_page(
    url: str, response: Response, document: Document | None, *, ignores_robots: bool
) -> tuple[Page, Requisites]:
    may_follow = ignores_robots or "nofollow" not in (response.record.robots or "").split()
    links = page_links(document) if document and may_follow else []
    row = requisites_of(SEEDS, url, document, links)
    return Page(None, response, document, links, row.needs), row


def _missed(url: str, problem: str) -> tuple[Page, Requisites]:
    return Page(problem), Requisites(owner=SEEDS, url=url, needs=(), problem=problem)


def _merged(old: Requisites, new: Requisites) -> Requisites:
    if new.problem:
        return old
    return replace(
        new,
        needs=tuple(dict.fromkeys([*old.needs, *new.needs])),
        roles={url: role for url, role in old.roles.items() if url not in new.needs} | new.roles,
        alternatives=tuple(dict.fromkeys([*old.alternatives, *new.alternatives])),
    )
