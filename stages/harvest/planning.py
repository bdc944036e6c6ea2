"""The first phase of a harvest: the blogs' pages, shared out by host."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from ...core.folder import Folder
from ...core.models.captures import IMPORT
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings, HarvestSettings
from ...core.urls import typed_url
from ...engine.job import Job
from ...engine.planner import Plan, grouped_by_host, run_phase
from ...engine.pool import WorkerLost
from ...store.queries.blogs import earlier_harvests, spilled_pages
from ...store.queries.runs import unfinished_since
from ...store.queries.versions import spilled_newest_posts
from ...store.snapshots import LazyHistories, Snapshot
from ..collection.versions import check_new_versions
from ..steps.blog_claims import SharedClaims
from ..steps.blog_task import BlogTask
from ..steps.sites import ProfilingHarvest, site_visits


def fetch_blogs(
    folder: Folder,
    settings: FetchSettings,
    bounds: HarvestSettings,
    addresses: Sequence[str],
    progress: Progress,
    *,
    full: bool,
    same_owner: bool,
) -> list[str]:
    """Returns the failures that the blogs' own rows do not tell of."""
    by_host = grouped_by_host(addresses, lambda address: typed_url(address) or address)

    def on(hosts: Sequence[str]) -> list[str]:
        return [address for host in hosts for address in by_host[host]]

    def plan(scratch: Path, cut_off: datetime | None) -> Plan:
        cut_off = unfinished_since(folder, "harvest") or cut_off
        harvests, pages = earlier_harvests(folder), spilled_pages(folder, scratch)
        snapshot, visited = Snapshot(folder, scratch, purposes=["harvest", IMPORT]), site_visits(folder)
        newest = spilled_newest_posts(folder, scratch)
        known = {blog.address: pages.sizes[blog.blog] for blog in harvests}

        def job(hosts: Sequence[str]) -> Job:
            crawl = BlogTask(
                folder=folder,
                addresses=on(hosts),
                settings=bounds,
                earlier=harvests,
                known=pages,
                newest=newest,
                full=full,
                same_owner=same_owner,
                cut_off=cut_off,
                claims=SharedClaims(scratch),
            )
            task, earlier = ProfilingHarvest(folder, crawl, visited), LazyHistories(snapshot)
            return Job(folder=folder, purpose="harvest", settings=settings, earlier=earlier, task=task)

        sizes = {host: sum(known.get(address, 0) + 1 for address in on([host])) for host in by_host}
        return Plan(sizes=sizes, job=job, worth_adding=len(by_host), cut_off=cut_off)

    lost = []
    try:
        run_phase(folder, settings, "Harvest", plan, progress, lambda hosts: _report(folder, set(on(hosts))))
    except WorkerLost as error:
        lost.append(str(error))
    check_new_versions(folder)
    return lost


def _report(folder: Folder, addresses: set[str]) -> Outcome:
    outcome = Outcome()
    for blog in (blog for blog in earlier_harvests(folder) if blog.address in addresses):
        if blog.problem:
            outcome.failures.append(f"Could not harvest {blog.address}: {blog.problem.rstrip('.')}.")
        elif blog.stopped and not blog.alias:
            outcome.warnings.append(f"The harvest of {blog.address} stopped early: {blog.stopped}.")
        else:
            outcome.summary.append(f"Harvested {blog.address}")
    return outcome
