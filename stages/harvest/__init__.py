"""Archiving whole blogs."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

from ...core.errors import UsageError
from ...core.events import present
from ...core.folder import Folder
from ...core.progress import SILENT, Outcome, Progress
from ...core.settings import HarvestSettings
from ...core.urls import typed_url
from ...core.wording import for_shell
from ...engine.job import fetch_settings
from ...sources.web_archives.addresses import WAYBACK_MACHINE
from ...store.privacy.withholdings import withheld
from ..collection import open_collection, running
from ..events.blogs import HarvestEvent
from ..extract import extract_after_upgrade
from ..steps.blog_recrawl import due_blogs
from ..steps.selection import accepted_blogs
from .archive_options import archive_options
from .arguments import named_blogs, remember
from .run import HarvestRun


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
        fetching = fetch_settings(settings, delay, render, cookies)
        bounds = settings.harvest.with_options(**options)
        if due and not (urls := due_blogs(folder, urls, settings.revisit, outcome)):
            return outcome
        extract_after_upgrade(folder, settings, progress)
        HarvestRun(
            directory=directory,
            folder=folder,
            settings=settings,
            accepted=accepted,
            fetching=fetching,
            bounds=bounds,
            recovering=recovering,
            full=full,
            same_owner=same_owner,
            outcome=outcome,
            progress=progress,
        ).run(urls)
        outcome.counts.setdefault("blogs", 0)  # a run with no counts is taken to have been cut off
    return outcome


def _not_withheld(folder: Folder, urls: list[str], outcome: Outcome) -> list[str]:
    held = withheld(folder)
    left = [url for url in urls if (typed_url(url) or url) in held]
    outcome.extend(present(HarvestEvent.WITHHELD, url) for url in left)
    return [url for url in urls if url not in left]
