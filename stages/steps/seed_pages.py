"""Fetching shared pages, and reading what was captured."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from operator import itemgetter

from ...core.folder import Folder
from ...core.models.captures import Failure, History, Purpose
from ...core.models.genres import UNFILTERED, Genre, Genres, TextFilter
from ...core.models.seeds import Liveness, SeedPage
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings, Settings
from ...core.urls import fetchable, hostname, registered_domain
from ...core.urls.identity import page_key
from ...engine.job import Job, Plan, Save, Split, Task, unreadable
from ...engine.run import run_job
from ...extract.genres.signs import stated_genre, stated_kind, traits
from ...extract.html.document import Document
from ...extract.pages.interstitials import says_not_found
from ...extract.pages.notice_pages import Notice, find_forwarding, find_notice, may_be_drawn
from ...extract.pages.parking import is_parked
from ...extract.pages.pdf import is_pdf, read_pdf
from ...extract.pages.text import PageText, read_page
from ...extract.pages.walls import find_wall
from ...extract.posts.blog_signs import blog_home
from ...fetch.client import each_by_host
from ...fetch.fetcher import MAX_REDIRECTS, Fetcher, if_settled, never
from ...fetch.responses import Response, stored_response
from ...quality.pages.duplicates import minhash_signature
from ...quality.pages.liveness import Verdict, judge
from ...quality.pages.spam import spam
from ...quality.relevance.terms import page_terms
from ...sources.adult_labels import labels_itself_adult
from ...sources.pages import document_of, get_page
from ...sources.web_archives.faults import fault_in
from ...store.capture_index import histories
from ...store.curation.mementos import captures_at, captures_by_id
from ...store.database import visit
from ...store.queries import genres as tables
from ...store.queries.provenance import dead_with_unread_copies, save_text_of_copies
from ..best_readings import ONLY_FORWARDS, Reading, best_reading, reading_of
from ..events.seeds import ScoreEvent

Wanted = tuple[str, list[str]]  # a page's key, and its URLs, best first

PAGES_WORTH_A_PROCESS = 100
BYTES_FOR_SCORING = 10_000_000  # enough for any page's text; `capture` fetches the whole of what is larger
_TOLD_IN_DETAIL = (Failure.PRIVATE_ADDRESS, Failure.TOO_LARGE, Failure.TOO_COMPLEX)
_NOTICES = {
    Notice.MISSING: (Liveness.SOFT_404, "the page says that it was not found"),
    Notice.CLOSED: (Liveness.SOFT_404, "a notice says that the site or the page is not there"),
    Notice.MOVED: (Liveness.SOFT_404, "the page says only that it has moved"),
    Notice.FRONT_PAGE: (Liveness.SOFT_404, "the page shows the site's name, and not the article"),
    Notice.FAULT: (Liveness.UNREACHABLE, "the page shows only an error"),
    Notice.REFUSAL: (Liveness.BLOCKED, "the page shows only a refusal"),
}


def read_held_seeds(
    folder: Folder, settings: FetchSettings, genres: Genres, pages: Sequence[Wanted], progress: Progress
) -> int:
    """Read those of `pages` that the WARCs hold, with no request. Returns how many that is."""
    # A seed keeps the title and text that it was ranked and chosen by, whatever has become of it since.
    earlier = (
        histories(folder, [Purpose.SCORE], without=[Purpose.RECAPTURE, Purpose.RECOVER]) if pages else {}
    )
    held = ((key, [url for url in urls if fetchable(url) in earlier]) for key, urls in pages)
    if wanted := [(key, urls) for key, urls in held if urls]:
        progress.begin("Reading seeds from the WARCs", len(wanted))
        plan = Plan.of(wanted, itemgetter(0), partial(seed_task, genres), PAGES_WORTH_A_PROCESS)
        split = Split(lambda _: plan)
        run_job(
            Job(folder, Purpose.SCORE, split, settings, SeedPage, offline=True, captures=earlier), progress
        )
    return len(wanted)


def seed_task(genres: Genres, wanted: Sequence[Wanted]) -> Task:
    return partial(_fetch_seed_pages, wanted, genres)


async def _fetch_seed_pages(wanted: Sequence[Wanted], genres: Genres, fetcher: Fetcher, save: Save) -> None:
    read = partial(_fetch_seed_page, genres, fetcher, asyncio.Lock(), datetime.now(UTC))

    async def visit(item: Wanted) -> None:
        key, urls = item
        save(await best_reading(urls, partial(read, key), fetcher.withheld))

    await each_by_host(wanted, lambda item: item[1][0], visit)


async def _fetch_seed_page(
    genres: Genres, fetcher: Fetcher, turn: asyncio.Lock, began: datetime, key: str, address: str
) -> Reading:
    url = fetchable(address) or address
    try:
        response, document = await get_page(fetcher, url, if_settled, BYTES_FOR_SCORING)
        is_old = document and response.ok and response.record.fetched_at < began
        if document and is_old and find_notice(document) is Notice.FAULT:
            response, document = await get_page(fetcher, url, never, BYTES_FOR_SCORING)
        # Reading blocks the event loop. A hundred pages in a row would make the other requests time out.
        async with turn:
            await asyncio.sleep(0)
            page = _seed_page(key, address, genres, response, document)
            page = replace(page, adult=labels_itself_adult(fetcher.folder, response, document))
            return reading_of(page, document)
    except Exception as error:  # one odd page must not cost the others their scores
        problem, history = unreadable(error), fetcher.histories.get(url)
        page = SeedPage(
            page_key=key,
            url=address,
            site=registered_domain(hostname(address)),
            landed_key=None,
            liveness=Liveness.UNREACHABLE,
            liveness_detail=problem,
            settled=False,
            record_id=history.latest.record_id if history else "",
        )
        return Reading(page)


def verdict_on(asked: str, response: Response, document: Document | None, *, is_seed: bool = True) -> Verdict:
    """A site's own notices and stubs are among its pages, so they count only against a seed."""
    # No fragment is sent to the server, so its absence from the response's URL is no redirect.
    verdict = judge(
        asked=asked.partition("#")[0],
        landed=response.url.partition("#")[0],
        status=response.status,
        failure=response.failure,
        interstitial=document and find_wall(document, response.status or 0),
        says_not_found=bool(document and response.ok and says_not_found(document)),
    )
    if document and response.ok and is_parked(document):
        return Verdict(Liveness.PARKED, "the domain is parked, or shows a placeholder", same_page=False)
    if verdict.liveness == Liveness.LIVE and (response.is_empty or not response.ok):
        return Verdict(Liveness.UNREACHABLE, f"HTTP {response.status}, with no page", same_page=False)
    if is_seed and document and verdict.liveness == Liveness.LIVE:
        if not document.is_rendered and find_forwarding(document):
            return Verdict(Liveness.SOFT_404, ONLY_FORWARDS, same_page=False)
        if notice := find_notice(document):
            return Verdict(*_NOTICES[notice], same_page=False)
    return replace(verdict, detail=response.problem) if response.failure in _TOLD_IN_DETAIL else verdict


def fault_in_copy(copy: Response) -> str | None:
    """What a web archive's copy shows in place of the page, if anything."""
    try:
        if fault := fault_in(copy):
            return fault
        if target := copy.redirects_to:
            verdict = judge(
                asked=copy.url,
                landed=target,
                status=200,
                failure=None,
                interstitial=None,
                says_not_found=False,
            )
            return (
                None
                if verdict.liveness == Liveness.LIVE and verdict.same_page
                else "a redirect to another page"
            )
        verdict = verdict_on(copy.url, copy, document_of(copy))
    except Exception as error:  # one odd copy must not end the recovery of the others
        return f"that {unreadable(error)}"
    return None if verdict.liveness == Liveness.LIVE else f"that {verdict.detail}"


def _seed_page(
    key: str, asked: str, genres: Genres, response: Response, document: Document | None
) -> SeedPage:
    verdict = verdict_on(asked, response, document)
    # A fragment never reaches the server, so a redirect says nothing about a URL that has one.
    moved = verdict.same_page and bool(response.hops) and "#" not in asked
    url = response.url if moved else asked
    is_live = verdict.liveness == Liveness.LIVE
    stated = stated_genre(document) if document and is_live else None
    text_filter = genres.filter_for(fetchable(url) or url, stated)
    page = content_of(response, document, text_filter) if is_live else None
    text = page and page.text
    is_static = is_live and not (document and may_be_drawn(document))
    spamminess = spam(page.title or "", text or "") if page else None
    return SeedPage(
        page_key=key,
        url=url,
        site=registered_domain(hostname(url)),
        landed_key=page_key(url) if moved else None,
        ended_key=page_key(response.url),
        static_digest=response.record.payload_digest if is_static else None,
        liveness=verdict.liveness,
        liveness_detail=verdict.detail,
        settled=response.record.settled and verdict.liveness != Liveness.UNREACHABLE,
        record_id=response.record.record_id,
        title=page and page.title,
        description=page and page.description,
        text=text,
        language=page and page.language,
        published=page and page.published,
        blog=blog_home(document) if document and is_live else None,
        terms=page_terms(text) if text else None,
        sketch=minhash_signature(text) if text else None,
        spam=spamminess and spamminess.value,
        spam_evidence=spamminess and spamminess.evidence,
        stated_genre=stated,
        stated_kind=stated_kind(document) if document and is_live else None,
        traits=traits(document) if document and is_live else None,
        read_with=text_filter.key if page and page.is_filtered else None,
    )


def content_of(
    response: Response, document: Document | None, text_filter: TextFilter = UNFILTERED
) -> PageText | None:
    if document:
        return read_page(document, text_filter)
    body = (
        response.body()
        if response.record.mime.startswith("application/") or not response.record.mime
        else b""
    )
    return read_pdf(body) if is_pdf(body) else None


def read_recovered_seeds(folder: Folder) -> None:
    """Give each dead seed the title and text of a web archive's copy. It stays dead."""
    with visit(folder):
        copies = {key: _opened_copy(folder, record) for key, record in dead_with_unread_copies(folder)}
    rows = []
    for key, response in copies.items():
        try:
            page = response and content_of(response, document_of(response))
        except Exception as error:  # one odd copy must not cost the others their text
            unreadable(error)
            continue
        if page:
            told = ("title", "description", "text", "language", "published")
            terms = page_terms(page.text) if page.text else None
            rows.append({"page_key": key, "terms": terms} | {name: getattr(page, name) for name in told})
    if rows:
        save_text_of_copies(folder, rows)


def _opened_copy(folder: Folder, record_id: str) -> Response | None:
    """The copy, or the one that its redirects lead to."""
    found = captures_by_id(folder, [record_id])
    for _ in range(MAX_REDIRECTS):
        if not (found and found[-1].location):
            break
        found = [each for each in captures_at(folder, [found[-1].location]) if each.recovered_from]
    if not found:
        return None
    # The first release wrote a copy as a revisit of the archive's own response.
    originals = captures_by_id(folder, [found[-1].refers_to])
    return stored_response(folder, History(found[-1], next(iter(originals), None)))


def settle_genres(
    folder: Folder, settings: Settings, outcome: Outcome, progress: Progress, *, anew: bool = False
) -> None:
    """Assign genres offline. Unless `anew`, it does nothing if no page or genre setting has changed."""
    in_force = settings.genres.model_dump_json()
    if not anew and tables.are_settled(folder, in_force):
        return
    from ...extract.genres.assign import SiteTraits, site_genres  # scipy is slow to import

    sites = (
        SiteTraits(row["host"], row["traits"], row["stated"] and Genre(row["stated"]))
        for row in tables.site_traits(folder)
    )
    found = list(site_genres(sites, settings.genres))
    with visit(folder, write=True):
        tables.replace_genres(folder, found)
        genres = Genres(settings.genres, {site.host: site.genre for site in found if site.folder == "/"})
        stale = [
            page["page_key"]
            for page in tables.filtered_pages(folder)
            if page["read_with"] != genres.filter_for(page["url"], page["stated_genre"]).key
        ]
    if stale:
        read = read_held_seeds(folder, settings.fetch, genres, tables.urls_of(folder, stale), progress)
        if read and not anew:
            outcome.add(ScoreEvent.READ_AGAIN, count=read)
    tables.note_settled(folder, in_force)
