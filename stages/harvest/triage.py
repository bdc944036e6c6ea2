"""Telling dead blogs from live ones, and finding the period and the copies to recover."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from ...core.errors import SourceError
from ...core.folder import Folder
from ...core.models.captures import History, Purpose
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...core.urls import typed_url
from ...engine.unrecorded import look_unrecorded
from ...fetch.responses import stored_response
from ...sources.blogs.scope import scope_of
from ...sources.web_archives.fetcher import Recovery
from ...sources.web_archives.holdings import Holdings, Period
from ...sources.web_archives.lifetime import Lifetime
from ...sources.web_archives.sightings import Sighting, sighting_of
from ...sources.web_archives.survey import Found, Survey
from ...store.queries.fetches import front_pages
from ..collection.login import has_login
from ..events.blogs import FillingEvent, RecoveryEvent
from ..steps.selection import blog_key
from ..steps.web_archive import is_spam, settings_for_recovery
from .archive_lists import Listing, found_earlier, kept_listing
from .archive_options import ArchiveOptions


@dataclass(slots=True)
class Triage:
    """The blogs that were to be recovered, by what was found."""

    live: dict[str, Holdings] = field(default_factory=dict)
    dead: dict[str, Holdings] = field(default_factory=dict)
    unarchived: list[str] = field(default_factory=list)  # dead, and reported, since the archive lacks them
    starts: dict[str, str] = field(default_factory=dict)  # the page at which each dead one is begun


def triage(
    folder: Folder,
    fetching: FetchSettings,
    options: ArchiveOptions,
    urls: Sequence[str],
    outcome: Outcome,
    progress: Progress,
    *,
    same_owner: bool,
) -> Triage:
    blogs, fronts = Triage(), _front_pages(folder)
    asking = settings_for_recovery(fetching, Recovery(options.archive))
    progress.begin(f"Looking in {options.archive.name}", len(urls))
    for url in urls:
        front = fronts.get(blog_key(url))
        was_live = bool(front and not front.latest.is_from(Purpose.RECOVER))
        survey = replace(
            _survey_of(folder, fetching, url),
            hint=options.pasted.get(url),
            as_of=options.as_of,
            was_harvested_live=was_live,
        )
        with kept_listing(folder, options, url) as listing:
            found = listing.found = listing.found or _survey(folder, asking, survey)
            now = look_unrecorded(folder, fetching, partial(survey.on_the_web, found))
            now = None if same_owner and now and now.is_site else now
            problem = found.problem
            if now is None:
                blogs.live[url] = holdings = _use(listing, _of_live_blog(found, options.as_of))
                if problem := _list(folder, asking, listing):
                    holdings.is_cut = True
                    outcome.add(FillingEvent.NOT_LISTED, holdings.prefix, problem=problem)
            elif found.lifetime:
                holdings = _use(listing, _of_dead_blog(found.home, found.lifetime, now, options.as_of))
                if not (problem := _list(folder, asking, listing)):
                    blogs.dead[url], blogs.starts[url] = holdings, found.start or found.home
                    _say_period(options, holdings, found.lifetime, now, outcome)
            if now and problem:
                blogs.unarchived.append(url)
                outcome.add(RecoveryEvent.FAILED, url, problem=problem)
        progress.advance()
    return blogs


def _survey_of(folder: Folder, fetching: FetchSettings, url: str) -> Survey:
    url = typed_url(url) or url
    return Survey(url, is_spam, has_login=has_login(folder, fetching, url))


def _survey(folder: Folder, asking: FetchSettings, survey: Survey) -> Found:
    try:
        return look_unrecorded(folder, asking, survey.in_archive)
    except SourceError as error:
        return Found(survey.url, None, str(error))


def _of_live_blog(found: Found, as_of: datetime | None) -> Holdings:
    """Copies from before its time, such as those of the domain's earlier owner, are left out."""
    home = found.home if found.lifetime else scope_of(found.home, [], None).home
    return Holdings(home, Period(found.lifetime and found.lifetime.period.since, as_of))


def _of_dead_blog(home: str, lifetime: Lifetime, now: Sighting, as_of: datetime | None) -> Holdings:
    period = replace(lifetime.period, until=as_of or lifetime.period.until)
    is_taken_over = bool(lifetime.after or lifetime.lapses) or (now.is_site and not as_of)
    return Holdings(home, period, lifetime.own, is_taken_over, lifetime.lapses)


def _use(listing: Listing, holdings: Holdings) -> Holdings:
    """The holdings that an earlier run began, if they are of the same period; or else the new ones."""
    held = listing.holdings
    if held is None or (held.prefix, held.period) != (holdings.prefix, holdings.period):
        listing.holdings, listing.resume_key, listing.is_whole = holdings, None, False
    else:
        listing.holdings = replace(holdings, by_page=held.by_page, is_cut=held.is_cut)
    return listing.holdings


def _list(folder: Folder, asking: FetchSettings, listing: Listing) -> str:
    """Returns the problem, if there was one."""
    try:
        if not listing.is_whole:
            look_unrecorded(folder, asking, listing.finish)
    except SourceError as error:
        return str(error)
    return ""


def _say_period(
    options: ArchiveOptions, holdings: Holdings, lifetime: Lifetime, now: Sighting, outcome: Outcome
) -> None:
    others = {"before": lifetime.before, "after": lifetime.after, "now": now}
    archive = options.archive.name
    outcome.add(RecoveryEvent.PERIOD, holdings.prefix, archive=archive, dates=holdings.dates, **others)
    if holdings.is_cut:
        outcome.add(RecoveryEvent.LIST_CUT, holdings.prefix, count=len(holdings.by_page))


def without_the_gone(
    folder: Folder, fetching: FetchSettings, urls: Sequence[str], outcome: Outcome
) -> list[str]:
    """Leaves out recovered blogs that have not come back, so that no parker's page is stored as theirs."""
    fronts, left = _front_pages(folder), []
    for url in urls:
        front = fronts.get(blog_key(url))
        found = None if front else found_earlier(folder, url)
        if front and front.latest.is_from(Purpose.RECOVER):
            page = stored_response(folder, front)
            found = Found(page.url, Lifetime([sighting_of(page, page.record.fetched_at, is_spam)]))
        if found:
            survey = _survey_of(folder, fetching, url)
            if look_unrecorded(folder, fetching, partial(survey.on_the_web, found)):
                outcome.add(RecoveryEvent.STILL_GONE, url)
                continue
        left.append(url)
    return left


def _front_pages(folder: Folder) -> dict[str, History]:
    """The capture of each blog's front page that was stored last, by the keys of the blog's URLs."""
    captures = sorted(front_pages(folder), key=lambda found: found[1].order)
    return {blog_key(url): History(page) for address, page in captures for url in (address, page.url)}
