"""Which blogs are due for a harvest, and what a harvest teaches about their pace."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from ...core.folder import Folder
from ...core.models.recrawl import BlogRecrawl, is_due
from ...core.progress import Outcome
from ...core.settings import RevisitSettings
from ...sources.records.walk import RecordSite
from ...store.queries.blogs import earlier_harvests
from ...store.queries.declared_records import record_sets
from ...store.queries.recrawl import blog_recrawls, blog_sizes, save_blog_recrawls
from ..events.blogs import HarvestEvent

INTERRUPTED = "it was interrupted"  # stored in blog_harvests.stopped, so it must never be reworded


def recrawl_states(folder: Folder) -> dict[str, BlogRecrawl]:
    """A harvest that was cut off has no watch, so it is due; one that met a limit goes on soon."""
    watches = blog_recrawls(folder)
    for blog in earlier_harvests(folder):
        if blog.stopped and not (blog.alias or blog.problem) and blog.address in watches:
            watch = watches.pop(blog.address)
            if blog.stopped != INTERRUPTED:
                watches[blog.address] = replace(watch, wait=0)
    return watches


def due_blogs(
    folder: Folder, addresses: Sequence[str], bounds: RevisitSettings, outcome: Outcome
) -> list[str]:
    """The outcome is told of the others."""
    watches, now = recrawl_states(folder), datetime.now(UTC)
    waiting = {url: watches[url] for url in addresses if not is_due(watches.get(url), bounds, now)}
    if waiting:
        soonest = min(watch.due_at(bounds) for watch in waiting.values())
        outcome.add(HarvestEvent.NOT_DUE, count=len(waiting), at=soonest)
    for url, watch in waiting.items():
        if watch.problem:
            since, at = watch.failing_since, watch.due_at(bounds)
            outcome.add(HarvestEvent.BACKING_OFF, url, since=since, problem=watch.problem, at=at)
    return [url for url in addresses if url not in waiting]


def learn_pace(
    folder: Folder,
    addresses: Sequence[str],
    declaring: Mapping[str, RecordSite],
    bounds: RevisitSettings,
    began: datetime,
) -> None:
    """Call once the harvest that `began` has read the posts and records at these addresses."""
    harvests = {blog.address: blog for blog in earlier_harvests(folder)}
    sizes = blog_sizes(folder, (harvests[url].blog for url in addresses if url in harvests))
    earlier, records, faults, learned = blog_recrawls(folder), Counter[str](), {}, []
    for found in record_sets(folder) if declaring else ():
        records[found["site"]] += found["records"] + found["gone"]
        if found["problems"] and not found["pages"]:
            faults[found["site"]] = found["problems"][0]
    for url in addresses:
        site, blog = declaring.get(url), harvests.get(url)
        if site and site.rules.records_only:
            problem, size = faults.get(site.site), {}
        elif blog and blog.harvested_at >= began:
            problem, size = blog.problem, sizes.get(blog.blog, {})
        else:  # its worker was lost before its turn
            continue
        watch = earlier.get(url) or BlogRecrawl(url=url, checked_at=began)
        posts, comments = size.get("posts", 0) + records[site.site if site else ""], size.get("comments", 0)
        if problem:
            learned.append(watch.failed(began, problem))
        elif blog and blog.stopped and not blog.alias:  # the posts that are still to come are not new ones
            learned.append(replace(watch.found(began, 0, bounds), posts=None))
        else:
            learned.append(watch.counted(began, posts, comments, size.get("newest"), bounds))
    save_blog_recrawls(folder, learned)
