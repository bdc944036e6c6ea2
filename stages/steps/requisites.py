"""Fetching what captured pages need in order to replay: images, styles, scripts, frames and linked files.

It is a job of its own because these live on hosts that many pages share, and each host goes to one worker.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import groupby
from math import inf

from ...core.folder import Folder
from ...core.models.captures import History, Purpose, Role
from ...core.progress import Progress
from ...core.settings import FetchSettings
from ...core.urls import bare_host, typed_url
from ...core.urls.trackers import is_tracker
from ...engine.job import Job, Plan, Planning, Save, Split, Task, outdated_by
from ...engine.run import run_job
from ...fetch.fetcher import Fetcher
from ...sources.blogs.scope import Exclusions
from ...sources.requisites.fetching import RequisiteFetching
from ...sources.requisites.needs import DEEPEST_FRAME, DEEPEST_NEED, Key, Need, is_stream, known_below
from ...sources.requisites.reading import may_need_more
from ...store.database import visit
from ...store.privacy.withholdings import withheld
from ...store.queries.requisites import add_proven_files, needed_by, needed_by_files
from ...store.spill_files import SpillFile

# A process takes as long to start as 1,500 requests do, and sharing the hosts costs a further round.
_FILES_WORTH_A_PROCESS = 25_000
_HOSTS_A_BATCH = 1000  # most of these hosts have only a few files


def fetch_requisites(
    folder: Folder,
    settings: FetchSettings,
    allowances: Mapping[str, float],
    progress: Progress,
    exclude: Sequence[str] = (),
    among: Container[str] | None = None,
) -> None:
    """`allowances` names the owners, each with the bytes that may still be stored for it.

    With `among`, only those URLs are fetched, and what they need in turn.
    """
    rounds = _Rounds(folder, dict(allowances), Exclusions(exclude), progress, among)
    for _ in range(1 + DEEPEST_NEED):
        run_job(Job(folder, Purpose.REQUISITES, Split(rounds.plan, "Fetch files from"), settings), progress)
        if not rounds.next():
            break
    add_proven_files(folder, allowances)


def read_held_styles(folder: Folder, owners: Sequence[str], progress: Progress) -> None:
    """Note what the style sheets, scripts, frames and playlists in the WARCs need, with no request."""
    tried: set[Key] = set()
    for _ in range(1 + DEEPEST_FRAME):
        if needs := [need for need in _needs(folder, owners) if not (need.is_read or need.key in tried)]:
            tried.update(need.key for need in needs)
            task = partial(_fetch, needs, None, dict.fromkeys(owners, inf), Exclusions(()))
            run_job(Job(folder, Purpose.REQUISITES, task, offline=True), progress)
        if not _has_inner_frames(folder, owners):
            break
    add_proven_files(folder, owners)


def _needs(folder: Folder, owners: Iterable[str]) -> Iterator[Need]:
    """What the pages need, a host at a time; and then what those files are known to need, likewise."""
    rows, read = needed_by_files(folder, owners), list[Need]()
    for row in needed_by(folder, owners):
        # A post that is known only from a feed has its page key in place of a URL.
        url, page = row["url"], row["page"] if "://" in row["page"] else typed_url(row["page"]) or row["url"]
        need = Need(row["owner"], url, page, page, row["role"] and Role(row["role"]), row["is_read"])
        if row["is_sure"]:
            read += [need] if need.is_read else []
            yield need._replace(role=Role.STREAM) if is_stream(need, rows) else need
        elif not need.is_read:
            is_own = row["is_redirect"] or bare_host(url) == bare_host(page)
            yield need._replace(is_possible=True, is_own=is_own)
    seen = {need.key for need in read}
    below = [inner for need in read for inner in known_below(need, rows, seen)]
    yield from sorted(below, key=lambda need: bare_host(need.url))


def _has_inner_frames(folder: Folder, owners: Iterable[str]) -> bool:
    rows = needed_by_files(folder, owners).values()
    return any(row.roles.get(need) == Role.FRAME for row in rows for need in row.needs)


@dataclass(slots=True)
class _Rounds:
    """Plans each round. Frames in frames, and files on another worker's hosts, wait for the next."""

    folder: Folder
    allowances: dict[str, float]
    excluded: Exclusions
    progress: Progress
    among: Container[str] | None
    began: datetime = field(default_factory=partial(datetime.now, UTC))
    only: set[Key] | None = None
    earlier_rounds: set[Key] = field(default_factory=set)
    has_run: bool = False
    is_shared: bool = False

    def next(self) -> bool:
        if not (self.is_shared or (self.has_run and _has_inner_frames(self.folder, self.allowances))):
            return False
        below = (need for need in _needs(self.folder, self.allowances) if need.depth)
        left = {need.key for need in below if self.is_shared or need.role == Role.FRAME}
        self.only = left - self.earlier_rounds
        self.earlier_rounds |= self.only
        self.has_run = self.is_shared = False
        return bool(self.only)

    def plan(self, planning: Planning) -> Plan:
        shares: defaultdict[str, Counter[str]] = defaultdict(Counter)
        files = Counter[str]()
        with visit(self.folder):
            needs = SpillFile(planning.scratch, self._open_needs(planning, shares, files), Need._make)
        if files.total() and not planning.cut_off and self.only is None:
            self.progress.begin("Fetching images, styles and scripts", files.total())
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
            self.has_run, self.is_shared = True, self.is_shared or not is_alone
            return partial(_fetch_hosts, needs, hosts, is_alone, allowances, self.excluded)

        return Plan(
            sizes=needs.sizes,
            task=task,
            extra_workers=files.total() // _FILES_WORTH_A_PROCESS,
            cut_off=self.began,
            hosts_a_batch=_HOSTS_A_BATCH,
        )

    def _open_needs(
        self, planning: Planning, shares: Mapping[str, Counter[str]], files: Counter[str]
    ) -> Iterator[tuple[str, tuple]]:
        """Counts each host's needs by owner in `shares`, and the sure files in `files`."""
        held, is_outdated = withheld(self.folder), outdated_by(planning.job.settings)
        wanted = (
            need
            for need in _needs(self.folder, self.allowances)
            if self.allowances[need.owner] > 0 and (self.only is None or need.key in self.only)
            if self.among is None or need.url in self.among
            if need.url not in self.excluded and need.url not in held
        )
        for host, group in groupby(wanted, lambda need: bare_host(need.url)):
            earlier, urls = planning.captures.of_host(host), set()
            for need in group:
                past = earlier.get(need.url)
                if (_is_open(need, past) or (past and is_outdated(past.latest))) and not is_tracker(need.url):
                    shares[host][need.owner] += 1
                    urls.update(() if need.is_possible else [need.url])
                    yield host, tuple(need)
            files[host] += len(urls)


def _is_open(need: Need, history: History | None) -> bool:
    if history is None or history.retry_is_due(datetime.now(UTC)):
        return True
    # A redirect's end or a part of a stream may be missing, and a file may be held but not yet read.
    if history.latest.location or need.is_possible:
        return True
    is_unread = need.role == Role.STREAM or not need.is_read
    mime = (history.original or history.latest).mime
    return history.latest.succeeded and is_unread and may_need_more(mime, need.url, need.role)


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
    await _fetch(mine, None if is_alone else set(hosts), allowances, excluded, fetcher, save)


async def _fetch(
    needs: Sequence[Need],
    own_hosts: set[str] | None,
    allowances: dict[str, float],
    excluded: Exclusions,
    fetcher: Fetcher,
    save: Save,
) -> None:
    await RequisiteFetching(fetcher, save, allowances, excluded, own_hosts).run(needs)
