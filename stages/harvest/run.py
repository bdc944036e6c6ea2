"""The steps of one harvest, in their order."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ...core.events import FAILURE
from ...core.folder import Folder
from ...core.models.harvests import Blog
from ...core.progress import Outcome, Progress
from ...core.settings import HarvestSettings, Settings
from ...core.wording import counted
from ...engine.job import RunSettings
from ...store.database import visit
from ...store.queries.blogs import earlier_harvests
from ..collection import Collection
from ..collection.login import log_in
from ..domain_lookups import look_up_blogs_domains
from ..steps.blog_recrawl import learn_intervals, note_quiet
from ..steps.declared_records import distinct, harvest_records, record_sites, to_crawl
from ..steps.requisites import fetch_requisites
from ..steps.rule_reports import note_idle_rules, note_unused_files, sum_up_rules
from ..steps.web_archive import asking_archive, was_stopped
from .archive_lists import drop_listings
from .archive_options import ArchiveOptions
from .filling import fill_gaps
from .planning import fetch_blogs
from .recovering import bytes_left, recover_blogs
from .reteach import renew_taught_rules
from .summary import note_failures, suggest_recovery, sum_up_harvest
from .triage import Triage, triage, without_the_gone


@dataclass(frozen=True, slots=True, kw_only=True)
class HarvestRun:
    directory: str | Path  # as the curator wrote it, for messages
    folder: Folder
    settings: Settings
    accepted: Sequence[str]  # the blogs of accepted seeds
    fetching: RunSettings
    bounds: HarvestSettings
    recovering: ArchiveOptions
    full: bool
    same_owner: bool
    outcome: Outcome
    progress: Progress

    def run(self, urls: Sequence[str]) -> None:
        folder, fetching, bounds = self.folder, self.fetching, self.bounds
        outcome, progress = self.outcome, self.progress
        began, wanted = datetime.now(UTC), self.recovering.wanted(urls)
        found, plain = self._triage(wanted), [url for url in urls if url not in wanted]
        live = plain if self.same_owner else without_the_gone(folder, fetching, plain, outcome)
        live = [*live, *found.live]
        log_in(folder, fetching, live, outcome)  # whoever holds a dead blog's domain gets no cookies
        crawled = self._crawl(live, found)
        with visit(folder):
            harvests = [blog for blog in earlier_harvests(folder) if blog.address in crawled]
            listed = [*self.settings.blogs, *self.accepted]
            declaring = record_sites(folder, listed, idle=set(listed) - set(live))
        sites = distinct(declaring, live)
        fetch_requisites(folder, fetching, bytes_left(harvests, bounds), progress, bounds.exclude)
        harvest_records(folder, sites, fetching, bounds, progress, began=began, full=self.full)
        harvests = self._with_recovered(harvests, wanted, found)
        with visit(folder):
            learn_intervals(folder, live, declaring, self.settings.revisit, began)
            gone = [url for url in (*plain, *found.dead) if url not in live]
            note_quiet(folder, gone, self.settings.revisit, began)
            self._sum_up(harvests, wanted, declaring, [site.site for site in sites])
            note_unused_files(folder, listed, declaring.values(), outcome)
        reached = [blog.blog for blog in harvests if blog.ever_reached and blog.address in live]
        look_up_blogs_domains(Collection(folder, self.settings), reached, fetching, outcome, progress)

    def _triage(self, wanted: Sequence[str]) -> Triage:
        options, outcome = self.recovering, self.outcome
        if wanted:
            with asking_archive(options.archive, outcome):
                return triage(
                    self.folder,
                    self.fetching,
                    options,
                    wanted,
                    outcome,
                    self.progress,
                    same_owner=self.same_owner,
                )
        return Triage()

    def _crawl(self, live: list[str], found: Triage) -> Sequence[str]:
        """Returns the URLs that were crawled as blogs."""
        renew_taught_rules(self.folder, self.fetching, live, self.bounds.exclude, self.outcome, self.progress)
        if crawled := to_crawl(self.folder, live):
            self.progress.begin(f"Fetching the pages of {counted(len(crawled), 'blog')}")
            fetch_blogs(
                self.folder,
                self.fetching,
                self.bounds,
                crawled,
                self.outcome,
                self.progress,
                full=self.full,
                same_owner=self.same_owner,
                archived={url: holdings.pages() for url, holdings in found.live.items()},
            )
        return crawled

    def _with_recovered(self, live: Sequence[Blog], wanted: list[str], found: Triage) -> list[Blog]:
        """Recovers the dead blogs, and then fills the gaps of all."""
        folder, fetching, bounds, options = self.folder, self.fetching, self.bounds, self.recovering
        outcome, progress = self.outcome, self.progress
        dead = recover_blogs(folder, fetching, bounds, options, found, outcome, progress, full=self.full)
        harvests = [*live, *dead]
        if not was_stopped(outcome):
            allowances = bytes_left(harvests, bounds)
            fill_gaps(folder, fetching, bounds, options, found, harvests, allowances, outcome, progress)
        if not (was_stopped(outcome) or any(blog.stopped for blog in harvests)):
            drop_listings(folder, options, wanted)
        return harvests

    def _sum_up(
        self,
        harvests: Sequence[Blog],
        wanted: Container[str],
        declaring: Container[str],
        sites: Sequence[str],
    ) -> None:
        folder, outcome = self.folder, self.outcome
        note_failures(harvests, self.accepted, Path(self.directory, folder.settings.name), outcome)
        suggest_recovery(folder, [b for b in harvests if b.address not in wanted], self.directory, outcome)
        sum_up_harvest(folder, harvests, declaring, outcome, self.fetching)
        blogs = dict.fromkeys(blog.blog for blog in harvests if not blog.problem)
        sum_up_rules(folder, outcome, {*blogs, *sites}, FAILURE)
        note_idle_rules(folder, blogs, outcome)
