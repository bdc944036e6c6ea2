"""Archiving whole blogs."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

from ...core.errors import UsageError
from ...core.events import FAILURE, present
from ...core.folder import Folder
from ...core.progress import SILENT, Outcome, Progress
from ...core.settings import HarvestSettings
from ...core.urls import typed_url
from ...core.wording import counted, for_shell
from ...engine.job import fetch_settings
from ...sources.web_archives.addresses import WAYBACK_MACHINE
from ...store.database import visit
from ...store.privacy.withholdings import withheld
from ...store.queries.blogs import earlier_harvests
from ..collection import Collection, open_collection, running
from ..collection.login import log_in
from ..domain_lookups import look_up_blogs_domains
from ..events.blogs import HarvestEvent
from ..extract import extract_after_upgrade
from ..steps.archive_lookups import asking_archive, was_stopped
from ..steps.blog_recrawl import due_blogs, learn_intervals, note_quiet
from ..steps.declared_records import distinct, harvest_records, record_sites, to_crawl
from ..steps.requisites import fetch_requisites
from ..steps.rule_reports import note_idle_rules, note_unused_files, sum_up_rules
from ..steps.selection import accepted_blogs
from .archive_lists import drop_listings
from .archive_options import archive_options
from .arguments import named_blogs, remember
from .filling import fill_gaps
from .planning import fetch_blogs
from .recovering import bytes_left, recover_blogs
from .reteach import renew_taught_rules
from .summary import note_failures, suggest_recovery, sum_up_harvest
from .triage import Triage, triage, without_the_gone


def harvest(
    directory: str | Path,
    blogs: Sequence[str | Path] = (),
    *,
    exclude: Sequence[str] = (),
    since: date | str | None = None,
    until: date | str | None = None,
    max_pages: int | None = None,
    max_megabytes: float | None = None,
    full: bool = False,
    due: bool = False,
    same_owner: bool = False,
    recover: bool = False,
    recover_from: str | None = None,
    as_of: date | str | None = None,
    render: str | None = None,
    cookies: str | Path | None = None,
    delay: float | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Archive the blogs given; with none, those that the collection remembers or has accepted a post of.

    `blogs` and `exclude` are remembered. The other bounds hold for this harvest alone.
    `due` leaves out the blogs whose recrawl interval has not yet passed.
    `same_owner` carries on with a blog although its domain seems to have changed hands.
    `recover` takes a dead blog from a web archive, and fills the gaps of a live one. So does a copy's URL.
    `recover_from` names the archive, in place of `capture.recover_from`. `as_of` leaves out later copies.
    `render` and `cookies` stand in for the settings of those names.
    """
    options = {"since": since, "until": until, "max_pages": max_pages, "max_megabytes": max_megabytes}
    exclude = HarvestSettings.model_validate({}).with_options(exclude=exclude, **options).exclude
    if same_owner and not blogs:
        raise UsageError("--same-owner vouches for the blogs that you name. Give the blog's URL too.")
    notes = Outcome()
    given = named_blogs([blogs] if isinstance(blogs, str | Path) else blogs, notes)
    if notes.failures and not given:
        return notes
    asked = partial(archive_options, recover=recover, recover_from=recover_from, as_of=as_of)
    asked(given, WAYBACK_MACHINE)  # a mistake is reported before a collection is made
    collection = open_collection(directory, create=bool(given))
    folder = collection.folder
    named, recovering = asked(given or collection.settings.blogs, collection.settings.capture.recover_from)
    with running(folder, "harvest", progress) as outcome:
        outcome.extend(notes.events)
        settings, urls = remember(folder, named if given or recovering.pasted else [], exclude)
        accepted = [] if given else accepted_blogs(folder, settings)
        urls += accepted
        if not urls and settings.harvest.accepted_blogs:
            return outcome.add(HarvestEvent.NO_ACCEPTED_BLOG)
        if not urls:
            raise UsageError(
                f"There is no blog to harvest. Name one: seedloft harvest {for_shell(directory)} https://…"
            )
        if not (urls := _not_withheld(folder, urls, outcome)):
            return outcome
        fetching, bounds = (
            fetch_settings(settings, delay, render, cookies),
            settings.harvest.with_options(**options),
        )
        if due and not (urls := due_blogs(folder, urls, settings.revisit, outcome)):
            return outcome
        log_in(folder, fetching, urls, outcome)
        extract_after_upgrade(folder, settings, progress)
        began = datetime.now(UTC)
        found, wanted = Triage(), recovering.wanted(urls)
        with asking_archive(recovering.archive, outcome):
            found = triage(folder, fetching, recovering, wanted, outcome, progress) if wanted else found
        plain = [url for url in urls if url not in wanted]
        live = [*(plain if same_owner else without_the_gone(folder, fetching, plain, outcome)), *found.live]
        renew_taught_rules(folder, fetching, live, bounds.exclude, outcome, progress)
        if crawled := to_crawl(folder, live):
            progress.begin(f"Fetching the pages of {counted(len(crawled), 'blog')}")
            archived = {url: holdings.pages() for url, holdings in found.live.items()}
            fetch_blogs(
                folder,
                fetching,
                bounds,
                crawled,
                outcome,
                progress,
                full=full,
                same_owner=same_owner,
                archived=archived,
            )
        with visit(folder):
            harvests = [blog for blog in earlier_harvests(folder) if blog.address in crawled]
            listed = [*settings.blogs, *accepted]
            declaring = record_sites(folder, listed, idle=set(listed) - set(live))
        sites = distinct(declaring, live)
        fetch_requisites(folder, fetching, bytes_left(harvests, bounds), progress, bounds.exclude)
        harvest_records(folder, sites, fetching, bounds, progress, began=began, full=full)
        harvests += recover_blogs(folder, fetching, bounds, recovering, found, outcome, progress, full=full)
        allowances = bytes_left(harvests, bounds)
        if not was_stopped(outcome):
            fill_gaps(folder, fetching, bounds, recovering, found, harvests, allowances, outcome, progress)
        if not (was_stopped(outcome) or any(blog.stopped for blog in harvests)):
            drop_listings(folder, recovering, wanted)
        with visit(folder):
            learn_intervals(folder, live, declaring, settings.revisit, began)
            gone = [url for url in (*plain, *found.dead) if url not in live]
            note_quiet(folder, gone, settings.revisit, began)
            note_failures(harvests, accepted, Path(directory, folder.settings.name), outcome)
            suggest_recovery(folder, [b for b in harvests if b.address not in wanted], directory, outcome)
            sum_up_harvest(folder, harvests, declaring, outcome, fetching)
            sum_up_rules(folder, outcome, {*allowances, *(site.site for site in sites)}, FAILURE)
            note_idle_rules(folder, allowances, outcome)
            note_unused_files(folder, listed, declaring.values(), outcome)
        reached = [blog.blog for blog in harvests if blog.ever_reached and blog.address in live]
        look_up_blogs_domains(Collection(folder, settings), reached, fetching, outcome, progress)
        outcome.counts.setdefault("blogs", 0)  # a run with no counts is taken to have been cut off
    return outcome


def _not_withheld(folder: Folder, urls: list[str], outcome: Outcome) -> list[str]:
    held = withheld(folder)
    left = [url for url in urls if (typed_url(url) or url) in held]
    outcome.extend(present(HarvestEvent.WITHHELD, url) for url in left)
    return [url for url in urls if url not in left]
