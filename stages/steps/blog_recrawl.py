"""Which blogs are due for a harvest, and learning their recrawl intervals from each harvest."""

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
    """An interrupted harvest is left out, which makes it due. One that met a limit goes on soon."""
    states = blog_recrawls(folder)
    for blog in earlier_harvests(folder):
        if blog.stopped and not (blog.alias or blog.problem) and blog.address in states:
            state = states.pop(blog.address)
            if blog.stopped != INTERRUPTED:
                states[blog.address] = replace(state, wait=0)
    return states


def due_blogs(folder: Folder, urls: Sequence[str], bounds: RevisitSettings, outcome: Outcome) -> list[str]:
    """The blogs that are due. The others are reported to `outcome`."""
    states, now = recrawl_states(folder), datetime.now(UTC)
    waiting = {url: states[url] for url in urls if not is_due(states.get(url), bounds, now)}
    if waiting:
        soonest = min(state.due_at(bounds) for state in waiting.values())
        outcome.add(HarvestEvent.NOT_DUE, count=len(waiting), at=soonest)
    for url, state in waiting.items():
        if state.problem:
            since, at = state.failing_since, state.due_at(bounds)
            outcome.add(HarvestEvent.BACKING_OFF, url, since=since, problem=state.problem, at=at)
    return [url for url in urls if url not in waiting]


def note_quiet(folder: Folder, urls: Sequence[str], bounds: RevisitSettings, began: datetime) -> None:
    """For blogs that are gone, and so are looked at ever more rarely."""
    if not urls:
        return
    earlier = blog_recrawls(folder)
    states = (earlier.get(url) or BlogRecrawl(url=url, checked_at=began) for url in urls)
    save_blog_recrawls(folder, [state.found(began, 0, bounds) for state in states])


def learn_intervals(
    folder: Folder,
    urls: Sequence[str],
    declaring: Mapping[str, RecordSite],
    bounds: RevisitSettings,
    began: datetime,
) -> None:
    """Update each blog's recrawl interval. Call it once the harvest has read its posts and records."""
    harvests = {blog.address: blog for blog in earlier_harvests(folder)}
    sizes = blog_sizes(folder, (harvests[url].blog for url in urls if url in harvests))
    earlier, records, faults, learned = blog_recrawls(folder), Counter[str](), {}, []
    for found in record_sets(folder) if declaring else ():
        records[found["site"]] += found["records"] + found["gone"]
        if found["problems"] and not found["pages"]:
            faults[found["site"]] = found["problems"][0]
    for url in urls:
        site, blog = declaring.get(url), harvests.get(url)
        if site and site.rules.records_only:
            problem, size = faults.get(site.site), {}
        elif blog and blog.harvested_at >= began:
            problem, size = blog.problem, sizes.get(blog.blog, {})
        else:  # the blog's worker was lost before it reached the blog
            continue
        state = earlier.get(url) or BlogRecrawl(url=url, checked_at=began)
        posts, comments = size.get("posts", 0) + records[site.site if site else ""], size.get("comments", 0)
        if problem:
            learned.append(state.failed(began, problem))
        elif blog and blog.stopped and not blog.alias:  # the posts left for next time will not be new ones
            learned.append(replace(state.found(began, 0, bounds), posts=None))
        else:
            learned.append(state.counted(began, posts, comments, size.get("newest"), bounds))
    save_blog_recrawls(folder, learned)
