"""The first job of a harvest: fetching the blogs' pages, shared out by host."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...core.events import Message
from ...core.folder import Folder
from ...core.models.captures import Purpose
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings, HarvestSettings
from ...core.urls import bare_host, typed_url
from ...engine.job import Job, Plan, Planning, Split, grouped
from ...engine.pool import WorkerLost
from ...engine.run import run_job
from ...store.database import visit
from ...store.queries.blogs import earlier_harvests, spilled_pages
from ...store.queries.fetches import spilled_unchecked_pages
from ...store.queries.runs import unfinished_since
from ...store.queries.versions import spilled_newest_posts
from ..collection.versions import check_new_versions
from ..events.blogs import HarvestEvent
from ..steps.blog_task import BlogTask, SharedClaims
from ..steps.sites import ProfilingHarvest, site_visits

_HOSTS_WORTH_A_PROCESS = 50  # at the usual pause, one process keeps up with twice as many


def fetch_blogs(
    folder: Folder,
    settings: FetchSettings,
    bounds: HarvestSettings,
    urls: Sequence[str],
    outcome: Outcome,
    progress: Progress,
    *,
    full: bool,
    same_owner: bool,
    starts: Mapping[str, str] | None = None,
    archived: Mapping[str, Sequence[str]] | None = None,
) -> None:
    by_host = grouped(urls, lambda url: bare_host(typed_url(url) or url))

    def on(hosts: Sequence[str]) -> list[str]:
        return [url for host in hosts for url in by_host[host]]

    def plan(planning: Planning) -> Plan:
        with visit(folder):
            cut_off = unfinished_since(folder, "harvest") or planning.cut_off
            harvests, pages = earlier_harvests(folder), spilled_pages(folder, planning.scratch)
            crawl = BlogTask(
                folder=folder,
                urls=(),
                settings=bounds,
                earlier=harvests,
                known=pages,
                newest=spilled_newest_posts(folder, planning.scratch),
                unchecked=spilled_unchecked_pages(folder, planning.scratch),
                full=full,
                same_owner=same_owner,
                cut_off=cut_off,
                starts=starts or {},
                archived=archived or {},
                claims=SharedClaims(planning.scratch),
            )
            known, visited = {blog.address: pages.sizes[blog.blog] for blog in harvests}, site_visits(folder)
        return Plan(
            sizes={host: sum(known.get(url, 0) + 1 for url in on([host])) for host in by_host},
            task=lambda hosts: ProfilingHarvest(folder, replace(crawl, urls=on(hosts)), visited),
            extra_workers=_extra_workers(settings, len(by_host)),
            cut_off=cut_off,
        )

    split = Split(plan, "Harvest", lambda hosts: _report(folder, set(on(hosts))))
    try:
        run_job(Job(folder, Purpose.HARVEST, split, settings), progress)
    except WorkerLost as error:
        outcome.add(Message.ERROR, text=error)
    finally:
        check_new_versions(folder)


def _extra_workers(settings: FetchSettings, hosts: int) -> int:
    """A browser keeps a core busy on one host, and a curator who sets `fetch.workers` means them to run."""
    return hosts if settings.workers or settings.render != "never" else hosts // _HOSTS_WORTH_A_PROCESS


def _report(folder: Folder, urls: set[str]) -> Outcome:
    outcome = Outcome()
    for blog in (blog for blog in earlier_harvests(folder) if blog.address in urls):
        if blog.problem:
            outcome.add(HarvestEvent.FAILING, blog.address, problem=blog.problem)
        elif blog.stopped and not blog.alias:
            outcome.add(HarvestEvent.STOPPED, blog.address, reason=blog.stopped)
        else:
            outcome.add(HarvestEvent.FINISHED, blog.address)
    return outcome
