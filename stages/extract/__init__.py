"""Extracting again from the WARCs, with no network."""

from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

from ...core.events import WARNING, present
from ...core.folder import Folder
from ...core.models.captures import EXPORT_URN, History, Purpose
from ...core.models.genres import Genres
from ...core.models.harvests import Blog, BlogPage
from ...core.progress import SILENT, Outcome, Progress, say
from ...core.settings import Settings
from ...core.urls import bare_host, typed_url
from ...core.urls.identity import page_key
from ...core.wording import counted
from ...engine.job import Plan, Save, Split, Task
from ...engine.pool import worker_limit
from ...extract.posts.pagers import is_numbered
from ...fetch.fetcher import Fetcher
from ...sources.blogs.paging import is_post_in_its_own_right
from ...store import consistency
from ...store.capture_index import histories
from ...store.database import Row, visit
from ...store.exported.records import exported_blog_names
from ...store.opening import lost_since
from ...store.queries import blogs as blog_tables
from ...store.queries import seeds
from ...store.queries.fetches import known_warcs, readable_pages, whole_pages
from ...store.rereading import (
    drop_feed_comments,
    drop_readings_before,
    kept_from_feeds,
    note_readers,
    withheld_comment_readings,
)
from ..collection import open_collection, running
from ..collection.merging import merge_pages
from ..collection.versions import check_new_versions
from ..events.blogs import HarvestEvent
from ..events.upkeep import CollectionEvent
from ..exported_blogs import read_exports
from ..steps.blog_task import read_posts_offline
from ..steps.declared_records import distinct, read_records, record_sites, to_crawl
from ..steps.imported_blogs import imported_blogs
from ..steps.rule_files import has_mistake, learned_rules, load_rules
from ..steps.rule_reports import note_idle_rules, note_unused_files, sum_up_rules
from ..steps.seed_pages import read_held_seeds, read_recovered_seeds, settle_genres
from ..steps.selection import every_blog
from ..steps.sites import rebuild_profiles
from .comments import reread_comments
from .crawl_state import rebuild_crawl_state, recovered_start
from .feeds import reread_feeds
from .upgrade import Readers, learn_again, renew_comment_signs
from .worker import RereadTask

_PAGES_WORTH_A_PROCESS = 500


def extract(directory: str | Path, *, progress: Progress = SILENT) -> Outcome:
    """Read every captured blog post, seed and site again, with the rules as they now stand."""
    collection = open_collection(directory)
    folder, settings = collection.folder, collection.settings
    with running(folder, "extract", progress) as outcome:
        # Seeds come first, since they name the blogs that were harvested on their account.
        genres = Genres(settings.genres)
        read_seeds = read_held_seeds(folder, settings.fetch, genres, seeds.shared_pages(folder), progress)
        settle_genres(folder, settings, outcome, progress, anew=True)
        read_recovered_seeds(folder)
        merge_pages(folder, outcome)
        if lost_since(folder):
            consistency.drop_blogs(folder)
            note_readers(folder, {})  # the rules in rules/ may be older than the database
        # Exports go first, since a harvest may have taken their URLs.
        exported = read_exports(folder, progress, anew=True)
        blogs = extract_blogs(folder, settings, progress)
        if exported:
            blogs += len(set(exported_blog_names(folder)) - _reached(folder).keys())
        with visit(folder):
            urls = every_blog(folder, settings)
            sites = distinct(record_sites(folder, urls), urls)
        read_records(folder, sites, progress, are_all=True)
        rebuild_profiles(folder, progress)
        with visit(folder):
            held = blog_tables.completeness(folder)
            posts = sum(row["posts"] for row in held)
            outcome.counts = {"blogs": blogs, "posts": posts, "seeds": read_seeds}
            outcome.add(HarvestEvent.EXTRACTED, **outcome.counts)
            sum_up_rules(folder, outcome, no_record=WARNING)
            note_idle_rules(folder, [row["blog"] for row in held if row["posts"]], outcome)
            note_unused_files(folder, urls, sites, outcome)
    return outcome


reextract = extract  # its name in `seedloft`, where `extract` is the package that reads pages


def extract_blogs(folder: Folder, settings: Settings, progress: Progress, only: str | None = None) -> int:
    with visit(folder):
        earlier = histories(folder, Purpose.HARVEST.reuses)
        harvests = blog_tables.earlier_harvests(folder)
        unknown = set(every_blog(folder, settings)) - {blog.address for blog in harvests}
        lost = [url for url in to_crawl(folder, sorted(unknown)) if _was_harvested(url, earlier)]
    known = [*lost, *(blog.address for blog in harvests)]
    lost += imported_blogs(folder, whole_pages(folder, Purpose.IMPORT), earlier, known, progress)
    rebuild_crawl_state(folder, settings, lost, earlier, progress)
    if not harvests:  # with the database lost, a blog that has left the settings shows only in its captures
        rebuild_crawl_state(folder, settings, _unnamed_blogs(folder, earlier, progress), earlier, progress)
    blogs = _reached(folder)
    readers = Readers(folder, blogs)
    wanted = {name: blog for name, blog in blogs.items() if only in (None, name)}
    for blog in wanted:
        load_rules(folder, blog)  # so that a mistake in any file stops the work before it begins
    count = _reread(folder, settings, wanted, readers.upgraded, earlier, progress, "Reading blog posts")
    readers.note(wanted)
    return count


def extract_after_upgrade(folder: Folder, settings: Settings, progress: Progress) -> None:
    """Before a harvest. Only readings by the same code and rules can show whether a post has been edited."""
    blogs = _reached(folder)
    readers = Readers(folder, blogs)
    read_exports(folder, progress, anew=readers.is_upgraded)
    if ready := {blog: blogs[blog] for blog in _readable(folder, readers.changed, progress)}:
        cause = "after an upgrade" if readers.upgraded & ready.keys() else "with the rules that you edited"
        step = f"Reading {counted(len(ready), 'blog')} again from the WARCs, {cause}"
        earlier = histories(folder, Purpose.HARVEST.reuses)
        _reread(folder, settings, ready, readers.upgraded, earlier, progress, step)
    readers.note(ready)


def _reached(folder: Folder) -> dict[str, Blog]:
    return {blog.blog: blog for blog in blog_tables.earlier_harvests(folder) if blog.ever_reached}


def _readable(folder: Folder, blogs: Collection[str], progress: Progress) -> Iterator[str]:
    """A blog with a mistake in its rules, or a missing WARC, waits. It must not hold up the others."""
    missing = {name for name in known_warcs(folder) if not (folder.warc / name).exists()} if blogs else ()
    captures = readable_pages(folder) if missing else {}
    needed: set[str] = set()
    for blog in blogs:
        if lost := {held.warc_file for held in captures.get(bare_host(blog), ())}.intersection(missing):
            needed |= lost
        elif not has_mistake(folder, blog):
            yield blog
    if needed:
        say(
            progress,
            present(CollectionEvent.NOT_READ_AGAIN, folder.warc / min(needed), directory=folder.root),
        )


def _reread(
    folder: Folder,
    settings: Settings,
    blogs: dict[str, Blog],
    upgraded: Collection[str],
    earlier: dict[str, History],
    progress: Progress,
    step: str,
) -> int:
    with visit(folder):
        pages = {blog: rows for blog, rows in blog_tables.known_pages(folder).items() if blog in blogs}
        if not pages:
            return 0
        kept = kept_from_feeds(folder, list(pages))
    outdated = {name: blog for name, blog in blogs.items() if name in upgraded}
    renamed: list[Row] = []

    async def prepare(fetcher: Fetcher, save: Save) -> None:
        if outdated:
            await learn_again(fetcher, settings, outdated.values(), pages)
        await renew_comment_signs(fetcher, blogs)
        renamed.extend(await reread_feeds(fetcher, blogs, kept, save))

    progress.begin(step)
    began = datetime.now(UTC)
    if outdated or kept or any(withheld_comment_readings(folder)):
        read_posts_offline(folder, settings, prepare, earlier, progress)
    plan = _plan(folder, settings, blogs, pages)
    read_posts_offline(folder, settings, Split(lambda _: plan), earlier, progress)
    with visit(folder, write=True):
        drop_feed_comments(folder, renamed)
        drop_readings_before(folder, list(pages), [each.capture.record_id for each in kept], began)
    reread_comments(folder, pages)
    with visit(folder, write=True):
        check_new_versions(folder)
    return len(pages)


def _unnamed_blogs(folder: Folder, earlier: dict[str, History], progress: Progress) -> list[str]:
    known = [url for blog in blog_tables.earlier_harvests(folder) for url in (blog.address, blog.blog)]
    # A lapsed domain's new owner is no blog of the collection.
    known += [to for url in known if (past := earlier.get(url)) and (to := past.latest.location)]
    # A blog that has moved would otherwise be found again at its other host.
    pages = blog_tables.known_pages(folder)
    met = {page.page_key for name in pages if not name.startswith(EXPORT_URN) for page in pages[name]}
    unmet = {
        host: left
        for host, captures in whole_pages(folder, Purpose.HARVEST).items()
        if (left := [capture for capture in captures if page_key(capture.url) not in met])
    }
    return imported_blogs(folder, unmet, earlier, known, progress)


def _was_harvested(url: str, earlier: dict[str, History]) -> bool:
    return (typed_url(url) or url) in earlier or recovered_start(url, earlier) is not None


def _plan(
    folder: Folder, settings: Settings, blogs: dict[str, Blog], pages: dict[str, list[BlogPage]]
) -> Plan:
    """Blogs are shared out whole, except that one with more than a worker's share is cut into parts."""
    read = {blog: [page for page in rows if page.record_id] for blog, rows in pages.items()}
    total = sum(map(len, read.values()))
    workers = min(worker_limit(settings.fetch), 1 + total // _PAGES_WORTH_A_PROCESS)
    parts: dict[str, list[BlogPage]] = {}
    for blog, rows in read.items():
        count = workers if learned_rules(folder, blog) and len(rows) > total / workers else 1
        parts |= {f"{start} {blog}": rows[start::count] for start in range(count) if rows[start::count]}
    captures = readable_pages(folder)
    listed = (page.page_key for rows in pages.values() for page in rows if is_post_in_its_own_right(page))
    numbered = frozenset(filter(is_numbered, listed))

    def task(names: Sequence[str]) -> Task:
        mine = [(blogs[parts[name][0].blog], parts[name]) for name in names]
        return RereadTask(folder, settings.harvest, mine, captures, numbered)

    return Plan(sizes={name: len(rows) for name, rows in parts.items()}, task=task, extra_workers=workers - 1)
