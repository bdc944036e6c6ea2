"""Asking registries when the domains of the best seeds, and of harvested blogs, expire."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from ..core.events import first_few, present
from ..core.folder import Folder
from ..core.models.sites import Registration
from ..core.progress import Outcome, Progress
from ..core.settings import FetchSettings
from ..core.urls import hostname, registered_domain
from ..fetch.api import Api, ApiError, YieldingClient
from ..fetch.client import each_by_host, run_to_end
from ..sources.reference.archive_index import RateLimited
from ..sources.reference.rdap import is_own_domain, look_up_domain, read_index, server_for
from ..store.reference_data import cached_lookups, dated, is_recent, save_lookups
from ..store.registrations import best_domains, registrations, save_registrations
from .collection import Collection
from .events.domains import DomainEvent

_DAY, _MONTH = timedelta(days=1), timedelta(days=30)
_INDEX_LIFETIME = timedelta(days=7)
_USUAL_PAUSE, _LONGEST_PAUSE = 600, 86_400
_FAILURES_BEFORE_STOPPING = 3
_MOST_NAMED = 5


def is_stale(known: Registration | None, now: datetime) -> bool:
    """An answer lasts for a month, and for less the nearer it was to the expiry, down to a day."""
    if known is None or known.asked_at > now:
        return True
    lifetime = abs(known.expires_at - known.asked_at) / 4 if known.expires_at else _MONTH
    has_since_expired = bool(known.expires_at and known.asked_at < known.expires_at <= now)
    return has_since_expired or now - known.asked_at >= min(max(lifetime, _DAY), _MONTH)


def look_up_seeds_domains(
    collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> bool:
    """Look up the best `ranking.domain_look_ups` domains. Returns whether anything was learned."""
    if not (most := collection.settings.ranking.domain_look_ups):
        return False
    best = [site for site in best_domains(collection.folder) if is_own_domain(site)][:most]
    return _look_up(collection, best, fetching, outcome, progress)


def look_up_blogs_domains(
    collection: Collection,
    blogs: Iterable[str],
    fetching: FetchSettings,
    outcome: Outcome,
    progress: Progress,
) -> None:
    if collection.settings.ranking.domain_look_ups:
        sites = dict.fromkeys(registered_domain(hostname(blog)) for blog in blogs)
        _look_up(collection, [site for site in sites if is_own_domain(site)], fetching, outcome, progress)


def _look_up(
    collection: Collection, sites: list[str], fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> bool:
    folder, index = collection.folder, collection.settings.ranking.rdap_index
    known, now = registrations(folder), datetime.now(UTC).replace(microsecond=0)
    if not (index and (wanted := [site for site in sites if is_stale(known.get(site), now)])):
        return False
    progress.begin("Looking up domains", len(wanted))
    asking = _Round(folder, index, now, progress)
    try:
        run_to_end(asking.ask(fetching.allowing(index), wanted))
    except ApiError as error:
        outcome.add(DomainEvent.NO_INDEX, cause=error)
        return False
    finally:
        if asking.found:
            save_registrations(folder, known | asking.found)
    _report(asking, len(wanted), outcome)
    return bool(asking.found)


@dataclass(slots=True)
class _Round:
    folder: Folder
    index: str
    began: datetime
    progress: Progress
    found: dict[str, Registration] = field(default_factory=dict)
    problem: str = ""

    async def ask(self, fetching: FetchSettings, sites: list[str]) -> None:
        """Raises ApiError if there is no index."""
        client = YieldingClient(fetching, self.folder.staging)
        try:
            servers, by_server = await self._servers(api := Api(client)), dict[str, list[str]]()
            for site in sites:
                if server := server_for(site, servers):
                    by_server.setdefault(server, []).append(site)
                else:
                    self._note(site)
            await each_by_host(by_server, str, lambda server: self._ask_one(api, server, by_server[server]))
        finally:
            await client.close()

    async def _servers(self, api: Api) -> dict[str, str]:
        held = cached_lookups(self.folder, "rdap_index", servers=dict).get(self.index)
        if held and is_recent(held, _INDEX_LIFETIME):
            return held["servers"]
        try:
            servers = await read_index(api, self.index)
        except ApiError:
            if held:
                return held["servers"]
            raise
        save_lookups(self.folder, "rdap_index", {self.index: dated({"servers": servers})})
        return servers

    async def _ask_one(self, api: Api, server: str, sites: list[str]) -> None:
        host, failures = hostname(server), 0
        if (pause := self._pauses().get(host)) and is_recent(pause, timedelta(seconds=pause["seconds"])):
            self.problem = f"{host} asked for a pause"
            return
        for site in sites:
            try:
                self._note(site, **await look_up_domain(api, server, site))
                failures = 0
            except RateLimited as limit:
                pause = dated({"seconds": int(min(limit.seconds or _USUAL_PAUSE, _LONGEST_PAUSE)) + 1})
                save_lookups(self.folder, "rdap_pauses", self._pauses() | {host: pause})
                self.problem = str(limit)
                return
            except ApiError as error:
                self.problem, failures = str(error), failures + 1
                if failures == _FAILURES_BEFORE_STOPPING:
                    return

    def _pauses(self) -> dict[str, dict]:
        return cached_lookups(self.folder, "rdap_pauses", seconds=int)

    def _note(self, site: str, **dates: datetime | None) -> None:
        self.found[site] = Registration(site=site, asked_at=self.began, **dates)
        self.progress.advance()


def _report(asking: _Round, wanted: int, outcome: Outcome) -> None:
    expiries = sorted((each.expires_at, site) for site, each in asking.found.items() if each.expires_at)
    if asking.found:
        outcome.add(DomainEvent.LOOKED_UP, count=len(asking.found), dated=len(expiries))
    near = [
        present(DomainEvent.EXPIRING, site, expiry=at) for at, site in expiries if at < asking.began + _MONTH
    ]
    outcome.extend(first_few(near, _MOST_NAMED, DomainEvent.MORE_EXPIRING))
    if left := wanted - len(asking.found):
        outcome.add(DomainEvent.NOT_LOOKED_UP, count=left, cause=asking.problem)
