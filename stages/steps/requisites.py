"""Fetching what captured pages need in order to replay: images, styles, fonts, scripts and enclosures.

It is a job of its own because these live on hosts that many pages share, and each host goes to one worker.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from ...core.folder import Folder
from ...core.models.captures import History, Purpose, Requisites
from ...core.progress import Progress
from ...core.settings import FetchSettings
from ...core.urls import bare_host, path_of
from ...engine.job import Job, Plan, Planning, Save, Split, Task
from ...engine.run import run_job
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher, if_held
from ...sources.blogs.scope import Exclusions
from ...sources.requisites import needs_of_style
from ...store.privacy.withholdings import withheld
from ...store.queries.requisites import needed_by, needed_by_styles
from ...store.spill_files import SpillFile

Need = tuple[str, str]  # the owner of the page, and the requisite's URL

_DEEPEST_IMPORT = 5
_FILES_WORTH_A_PROCESS = 5000


def fetch_requisites(
    folder: Folder,
    settings: FetchSettings,
    allowances: Mapping[str, float],
    progress: Progress,
    exclude: Sequence[str] = (),
) -> None:
    """`allowances` names the owners, each with the bytes that may still be stored for it."""
    rounds = _Rounds(folder, dict(allowances), Exclusions(exclude), progress)
    for _ in range(1 + _DEEPEST_IMPORT):
        run_job(Job(folder, Purpose.REQUISITES, Split(rounds.plan, "Fetch files from"), settings), progress)
        if not rounds.next():
            break


@dataclass(slots=True)
class _Rounds:
    """Plans each round. What a style sheet needs from another worker's host is left for the next one."""

    folder: Folder
    allowances: dict[str, float]
    excluded: Exclusions
    progress: Progress
    began: datetime = field(default_factory=partial(datetime.now, UTC))
    only: set[Need] | None = None
    earlier_rounds: set[Need] = field(default_factory=set)
    is_shared: bool = False

    def next(self) -> bool:
        if not self.is_shared:
            return False
        self.only = needed_by_styles(self.folder, self.allowances) - self.earlier_rounds
        self.earlier_rounds |= self.only
        self.is_shared = False
        return bool(self.only)

    def plan(self, planning: Planning) -> Plan:
        shares: defaultdict[str, Counter[str]] = defaultdict(Counter)
        needs: SpillFile[Need] = SpillFile(planning.scratch, self._open_needs(planning, shares), tuple)
        totals = Counter[str]()
        for share in shares.values():
            totals.update(share)

        is_first_plan = not planning.cut_off

        def task(hosts: Sequence[str]) -> Task:
            mine = Counter[str]()
            for host in hosts:
                mine.update(shares[host])
            # Workers cannot share a byte allowance, so each gets a part in proportion to its files.
            allowances = {owner: self.allowances[owner] * (n / totals[owner]) for owner, n in mine.items()}
            is_alone = len(hosts) == len(needs) and is_first_plan
            self.is_shared |= not is_alone
            return partial(_fetch_hosts, needs, hosts, is_alone, allowances, self.excluded)

        extra_workers = totals.total() // _FILES_WORTH_A_PROCESS
        return Plan(sizes=needs.sizes, task=task, extra_workers=extra_workers, cut_off=self.began)

    def _open_needs(
        self, planning: Planning, shares: Mapping[str, Counter[str]]
    ) -> Iterator[tuple[str, Need]]:
        held, files = withheld(self.folder), 0
        wanted = (
            (owner, url, read)
            for owner, url, read in needed_by(self.folder, self.allowances)
            if self.allowances[owner] > 0 and (self.only is None or (owner, url) in self.only)
            if url not in self.excluded and url not in held
        )
        for host, rows in groupby(wanted, lambda row: bare_host(row[1])):
            earlier, urls = planning.captures.of_host(host), set()
            for owner, url, read in rows:
                if _is_open(url, earlier, read):
                    shares[host][owner] += 1
                    urls.add(url)
                    yield host, (owner, url)
            files += len(urls)
        if files and not planning.cut_off and self.only is None:
            self.progress.begin("Fetching images, styles and scripts", files)


def read_held_styles(folder: Folder, owners: Sequence[str], progress: Progress) -> None:
    """Note what the style sheets in the WARCs need, with no request."""
    if needs := [(owner, url) for owner, url, read in needed_by(folder, owners) if not read]:
        task = partial(_fetch, needs, dict.fromkeys(owners, float("inf")), Exclusions(()))
        run_job(Job(folder, Purpose.REQUISITES, task, offline=True), progress)


def _is_open(url: str, earlier: dict[str, History], read: bool) -> bool:
    history = earlier.get(url)
    if history is None or history.retry_is_due(datetime.now(UTC)):
        return True
    # A redirect's end may be missing, and a style sheet may have been captured but not yet read.
    return bool(history.latest.location) or (history.latest.mime == "text/css" and not read)


async def _fetch_hosts(
    needs: SpillFile[Need],
    hosts: Sequence[str],
    is_alone: bool,
    allowances: dict[str, float],
    excluded: Exclusions,
    fetcher: Fetcher,
    save: Save,
) -> None:
    mine = [need for host in hosts for need in needs.rows(host)]
    await _fetch(mine, allowances, excluded, fetcher, save, None if is_alone else set(hosts))


async def _fetch(
    needs: Sequence[Need],
    allowances: dict[str, float],
    excluded: Exclusions,
    fetcher: Fetcher,
    save: Save,
    own_hosts: set[str] | None = None,
) -> None:
    seen, began = set(needs), datetime.now(UTC)

    async def visit(need: Need, depth: int = 0) -> None:
        owner, url = need
        if allowances[owner] <= 0 or url in excluded:
            return
        response = await fetcher.get(url, if_held, follow=lambda target: target not in excluded)
        if response.record.fetched_at >= began:
            allowances[owner] -= response.record.warc_length
        is_css = response.record.mime == "text/css" or (
            path_of(url).endswith(".css") and not response.is_html
        )
        if not (response.ok and is_css):
            return
        inner = needs_of_style(response) if depth < _DEEPEST_IMPORT else []
        save(Requisites(owner=owner, url=url, needs=tuple(inner)))
        for further in ((owner, address) for address in inner):
            if further not in seen and (own_hosts is None or bare_host(further[1]) in own_hosts):
                seen.add(further)
                await visit(further, depth + 1)

    await each_by_host(needs, lambda need: need[1], visit)
