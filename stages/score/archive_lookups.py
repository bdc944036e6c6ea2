"""Asking a web archive which of the best seeds it has."""

from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta

from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...core.urls import fetchable, hostname
from ...core.urls.identity import page_key
from ...fetch.api import Api, ApiError, YieldingClient
from ...fetch.client import run_to_end
from ...sources.reference.archive_index import Holding, RateLimited, look_up
from ...sources.web_archives.addresses import Archive
from ...sources.web_archives.client import SECONDS_BETWEEN_QUERIES
from ...sources.web_archives.pauses import note_pause, paused_until
from ...store.queries.seeds import Selection, selected_urls
from ...store.reference_data import cached_lookups, dated, known_archived, save_lookups
from ..collection import Collection
from ..events.seeds import ScoreEvent

_USUAL_PAUSE, _LONGEST_PAUSE = 600, 86_400
_FAILURES_BEFORE_STOPPING = 5


@dataclass(slots=True)
class _IndexState:
    """What earlier runs learned about an archive's index."""

    has_answered: bool = False
    failed: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Round:
    index: str
    standing: _IndexState
    holdings: dict[str, Holding] = field(default_factory=dict)
    problem: str = ""
    paused_until: datetime | None = None

    async def ask(self, api: Api, urls: list[str], progress: Progress) -> None:
        failures = 0
        for url in urls:
            try:
                self.holdings[url] = await look_up(api, self.index, fetchable(url) or url)
            except RateLimited as limit:
                pause = timedelta(seconds=min(limit.seconds or _USUAL_PAUSE, _LONGEST_PAUSE) + 1)
                self.paused_until = datetime.now(UTC) + pause
                self.problem = f"{limit}, so look-ups are paused until {_stamp(self.paused_until)}"
                return
            except ApiError as error:
                self.problem, failures = str(error), failures + 1
                self.standing.failed.append(url)
                if failures == _FAILURES_BEFORE_STOPPING:
                    return
            else:
                failures = 0
                self.standing.has_answered |= self.holdings[url] != Holding.NOT_FOUND
            progress.advance()

    def answers(self) -> dict[str, bool]:
        """Whether each seed is archived. An index that has only ever said 404 may be a wrong URL."""
        holdings = self.holdings if self.standing.has_answered else {}
        return {url: holding == Holding.ARCHIVED for url, holding in holdings.items()}


def look_up_archives(
    collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> bool:
    """Look up those of the best `ranking.archive_look_ups` seeds that are not known. True if any now is."""
    folder, ranking = collection.folder, collection.settings.ranking
    if not (ranking.archive_look_ups and (index := ranking.archive_index)):
        return False
    known = known_archived(folder, index)
    best = selected_urls(folder, Selection(top=ranking.archive_look_ups))
    if not (wanted := [url for url in best if page_key(url) not in known]):
        return False
    before = cached_lookups(folder, "archive_index", has_answered=bool, failed=list).get(index)
    standing = _IndexState(before["has_answered"]) if before else _IndexState()
    asking, failed = _Round(index, standing), set(before["failed"] if before else ())
    if until := paused_until(folder.staging, Archive(index)):
        asking.problem = f"the archive asked for a pause, which lasts until {_stamp(until)}"
    else:
        progress.begin("Asking a web archive", len(wanted))
        try:
            # Seeds that failed before go last, or their failures could stop every run early.
            run_to_end(_ask(collection, fetching, asking, sorted(wanted, key=failed.__contains__), progress))
        finally:
            if asking.paused_until:
                note_pause(folder.staging, Archive(index), asking.paused_until)
            for url, archived in asking.answers().items():
                known[page_key(url)] = dated({"archived": archived, "index": index})
            standing.failed = sorted(failed.union(standing.failed).intersection(wanted))
            save_lookups(folder, "archived", known)
            save_lookups(folder, "archive_index", {index: dated(asdict(standing))})
    _report(asking, len(wanted), outcome)
    return bool(asking.answers())


def _paced(fetching: FetchSettings, url: str) -> FetchSettings:
    """Web archives ban those who ask too fast, or who ask again after a 429."""
    delay = SECONDS_BETWEEN_QUERIES if fetching.delay is None else fetching.delay
    if Archive(url).is_wayback_machine:
        delay = max(delay, SECONDS_BETWEEN_QUERIES)  # a short delay, meant for other hosts, would earn a ban
    return fetching.allowing(url).model_copy(update={"delay": delay, "retries_after_429": False})


async def _ask(
    collection: Collection, fetching: FetchSettings, asking: _Round, urls: list[str], progress: Progress
) -> None:
    client = YieldingClient(_paced(fetching, asking.index), collection.folder.staging)
    try:
        await asking.ask(Api(client), urls, progress)
    finally:
        await client.close()


def _report(asking: _Round, wanted: int, outcome: Outcome) -> None:
    if answers := asking.answers():
        archived, host = sum(answers.values()), hostname(f"{asking.index}/")
        outcome.add(
            ScoreEvent.LOOKED_UP, host, count=len(answers), archived=archived, absent=len(answers) - archived
        )
    if unknown := wanted - len(answers):
        cause = asking.problem or f"{asking.index} answers only 404. Check ranking.archive_index"
        outcome.add(ScoreEvent.NOT_LOOKED_UP, count=unknown, cause=cause)


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
