"""Archiving whole blogs."""

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from ...core.errors import SourceError, UsageError
from ...core.events import FAILURE, Message, present
from ...core.folder import Folder
from ...core.privacy.redaction import without_passwords
from ...core.progress import SILENT, Outcome, Progress
from ...core.settings import HarvestSettings, Settings
from ...core.settings.file import read_settings, update_settings
from ...core.urls import typed_url
from ...core.wording import counted, for_shell
from ...engine.job import fetch_settings
from ...sources.lists.blog_lists import read_blog_list
from ...sources.lists.url_faults import fault_in
from ...store.privacy.withholdings import withheld
from ...store.queries import blogs as blog_tables
from ..collection import open_collection, running
from ..events.blogs import HarvestEvent
from ..steps.blog_recrawl import due_blogs, learn_intervals
from ..steps.declared_records import distinct, harvest_records, record_sites, to_crawl
from ..steps.requisites import fetch_requisites
from ..steps.rule_reports import note_idle_rules, note_unused_files, sum_up_rules
from ..steps.selection import accepted_blogs, blog_key
from .planning import fetch_blogs
from .reteach import renew_taught_rules
from .summary import sum_up_harvest

_LIST_SUFFIXES = (".opml", ".txt", ".csv", ".tsv", ".xml", ".xlsx", ".xls", ".ods", ".html", ".json")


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
    delay: float | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Archive the blogs given; with none, those that the collection remembers or has accepted a post of.

    `blogs` and `exclude` are remembered. The other bounds hold for this harvest alone.
    `due` leaves out the blogs whose recrawl interval has not yet passed.
    `same_owner` carries on with a blog although its domain seems to have changed hands.
    """
    options = {"since": since, "until": until, "max_pages": max_pages, "max_megabytes": max_megabytes}
    exclude = HarvestSettings.model_validate({}).with_options(exclude=exclude, **options).exclude
    if same_owner and not blogs:
        raise UsageError("--same-owner vouches for the blogs that you name. Give the blog's URL too.")
    notes = Outcome()
    given = _addresses([blogs] if isinstance(blogs, str | Path) else blogs, notes)
    if notes.failures and not given:
        return notes
    folder = open_collection(directory, create=bool(given)).folder
    with running(folder, "harvest", progress) as outcome:
        outcome.extend(notes.events)
        settings, urls = _remember(folder, given, exclude)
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
        fetching, bounds = fetch_settings(settings, delay), settings.harvest.with_options(**options)
        if due and not (urls := due_blogs(folder, urls, settings.revisit, outcome)):
            return outcome
        began, every = datetime.now(UTC), [*settings.blogs, *accepted]
        renew_taught_rules(folder, fetching, urls, bounds.exclude, outcome, progress)
        if crawled := to_crawl(folder, urls):
            progress.begin(f"Fetching the pages of {counted(len(crawled), 'blog')}")
            fetch_blogs(
                folder, fetching, bounds, crawled, outcome, progress, full=full, same_owner=same_owner
            )
        harvests = [blog for blog in blog_tables.earlier_harvests(folder) if blog.address in crawled]
        allowed = bounds.max_megabytes * 1_000_000 or math.inf
        allowances = {blog.blog: allowed - blog.stored_bytes for blog in harvests if not blog.problem}
        fetch_requisites(folder, fetching, allowances, progress, bounds.exclude)
        declaring = record_sites(folder, every)
        sites = distinct(declaring, urls)
        harvest_records(folder, sites, fetching, bounds, progress, began=began, full=full)
        learn_intervals(folder, urls, declaring, settings.revisit, began)
        for blog in (blog for blog in harvests if blog.problem):
            kind = HarvestEvent.ACCEPTED_BLOG_FAILED if blog.address in accepted else HarvestEvent.FAILED
            outcome.add(
                kind, blog.address, problem=blog.problem, settings=Path(directory, folder.settings.name)
            )
        sum_up_harvest(
            folder, list(allowances), outcome, {b.blog for b in harvests if b.address in declaring}
        )
        sum_up_rules(folder, outcome, {*allowances, *(site.site for site in sites)}, FAILURE)
        note_idle_rules(folder, allowances, outcome)
        note_unused_files(folder, every, declaring.values(), outcome)
        outcome.counts.setdefault("blogs", 0)  # a run with no counts is taken to have been cut off
    return outcome


def _not_withheld(folder: Folder, urls: list[str], outcome: Outcome) -> list[str]:
    held = withheld(folder)
    left = [url for url in urls if (typed_url(url) or url) in held]
    outcome.extend(present(HarvestEvent.WITHHELD, url) for url in left)
    return [url for url in urls if url not in left]


def _addresses(arguments: Sequence[str | Path], notes: Outcome) -> list[str]:
    urls = []
    for argument in arguments:
        if not _names_a_file(argument):
            urls.append(_checked(str(argument)))
            continue
        try:
            urls += read_blog_list(Path(argument).expanduser(), notes.warn)
        except SourceError as error:
            notes.add(Message.ERROR, text=error)
    return without_passwords(urls)


def _names_a_file(argument: str | Path) -> bool:
    if isinstance(argument, Path) or "://" in argument:
        return isinstance(argument, Path)
    # `blogs.opml` could pass for a host's name, and `example.org/feed.xml` for a file's.
    is_named_like_one = argument.lower().endswith(_LIST_SUFFIXES) and (
        "/" not in argument or not typed_url(argument)
    )
    return is_named_like_one or Path(argument).expanduser().is_file()


def _checked(url: str) -> str:
    if typed_url(url) is None:
        raise UsageError(f"“{url}” is not a URL or a file. Give a blog as https://example.org/blog/.")
    if fault := fault_in(url.strip(), url):
        raise UsageError(f"“{url}” {fault}. Give a blog as https://example.org/blog/.")
    return url.strip()


def _remember(folder: Folder, given: list[str], exclude: Sequence[str]) -> tuple[Settings, list[str]]:
    """The settings, and the URLs to harvest. A new spelling of a remembered blog takes its place."""
    settings = read_settings(folder)
    remembered = {blog_key(url): _checked(url) for url in settings.blogs}
    named = {blog_key(url): url for url in given}
    changes = {"blogs": list((remembered | named).values())} if given else {}
    if exclude:
        changes["harvest.exclude"] = list(dict.fromkeys([*settings.harvest.exclude, *exclude]))
    return update_settings(folder, changes), list((named or remembered).values())
