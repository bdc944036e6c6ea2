"""Fetching the candidate seeds, and ranking them."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ...core.events import FAILURE, WARNING, Event, first_few, present
from ...core.folder import Folder
from ...core.models.captures import Failure, Purpose
from ...core.models.genres import Genres
from ...core.models.seeds import SeedPage, SeedScore
from ...core.progress import SILENT, Outcome, Progress
from ...core.settings import FetchSettings, RankingSettings, Settings
from ...core.settings.file import update_settings
from ...core.urls import bare_host
from ...engine.job import Job, Plan, Split, fetch_settings
from ...engine.run import run_job
from ...fetch.fetcher import if_backing_off
from ...quality.geo.event_place import place_in_topic
from ...quality.geo.places import find_place
from ...quality.ranking.order import rank
from ...quality.ranking.profiles import Profile, chosen_profile, normalizer
from ...store.database import visit
from ...store.queries import seeds
from ...store.queries.fetches import commonest_failure, failing_seeds
from ...store.queries.runs import seed_figures
from ...store.queries.sites import home_pages, site_addresses, suggested_sites
from ...store.ranking import candidates, replace_scores
from ...store.registrations import load_registrations
from ..collect.look_ups import look_ups_offered
from ..collection import Collection, open_collection, running
from ..collection.merging import merge_pages
from ..domain_lookups import look_up_seeds_domains
from ..events.seeds import ScoreEvent
from ..steps.seed_pages import (
    PAGES_WORTH_A_PROCESS,
    read_held_seeds,
    read_recovered_seeds,
    seed_task,
    settle_genres,
)
from ..steps.selection import clash_events
from ..steps.sites import profile_sites
from .archive_lookups import look_up_archives
from .reference_data import load_reference_data, read_ratings, refresh_reference_data
from .settings import changed_settings

# A change of settings can end these refusals at any time, so they cause no back-off.
_REFUSED_HERE = (Failure.ROBOTS, Failure.NOARCHIVE, Failure.PRIVATE_ADDRESS)
_SITES_NAMED = 3


class _Basis(NamedTuple):
    """What a ranking had to go on."""

    measured: set[str]  # the weighted proxies that some seed has
    place: str  # the curator's, or else the one that the topic names


def score(
    directory: str | Path,
    *,
    offline: bool = False,
    profile: str | None = None,
    weights: Mapping[str, float] | None = None,
    learn: bool | None = None,
    delay: float | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """Fetch the seeds that have no settled response yet, unless `offline`, and rank them all.

    `profile`, `weights` and `learn` replace those settings of [ranking], and are remembered.
    """
    collection = open_collection(directory)
    folder, fetching = collection.folder, fetch_settings(collection.settings, delay)
    changes = changed_settings(collection.settings.ranking, profile=profile, weights=weights, learn=learn)
    weighing = chosen_profile(collection.settings.ranking.model_copy(update=changes))
    if not offline:
        read_ratings(collection, Outcome())  # a mistake in the table should not wait for a long fetch
    with running(folder, "score", progress) as outcome:
        if changes:
            named = {f"ranking.{name}": value for name, value in changes.items()}
            collection = Collection(folder, update_settings(folder, named))
        fetched = 0 if offline else _fetch(collection, fetching, outcome, progress)
        genres = Genres(collection.settings.genres)
        read_held_seeds(folder, fetching, genres, seeds.shared_pages(folder, unread_only=True), progress)
        settle_genres(folder, collection.settings, outcome, progress)
        read_recovered_seeds(folder)
        merge_pages(folder, outcome)
        basis = _rank(collection, weighing, outcome, progress)
        if not offline:
            # Look-ups and profiles cover the best seeds only, so they need a ranking, and may then change it.
            learned = look_up_archives(collection, fetching, outcome, progress)
            learned |= look_up_seeds_domains(collection, fetching, outcome, progress)
            profiled = profile_sites(collection, fetching, outcome, progress)
            if learned or profiled:
                basis = _rank(collection, weighing, outcome, progress)
        with visit(folder):
            _sum_up(collection, fetched, basis, outcome)
            outcome.extend(_suggestions(folder, directory))
    return outcome


def _fetch(collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress) -> int:
    folder = collection.folder
    with visit(folder):
        unsettled, waiting = seeds.pages_to_fetch(folder), _backing_off(folder)
    wanted = [page for page in unsettled if page[0] not in waiting]
    if left := len(unsettled) - len(wanted):
        outcome.add(ScoreEvent.BACKING_OFF, count=left)
    if wanted:
        progress.begin("Fetching seeds", len(wanted))
        task = partial(seed_task, Genres(collection.settings.genres))
        plan = Plan.of(wanted, lambda page: bare_host(page[1][0]), task, PAGES_WORTH_A_PROCESS)
        split = Split(lambda _: plan, "Fetch the seeds on")
        run_job(Job(folder, Purpose.SCORE, split, fetching, SeedPage), progress)
        if seeds.mark_unreachable_if_offline(folder):
            cause, hosts = commonest_failure(folder)
            # One host may simply be down. Several that fail alike point to this machine.
            outcome.add(ScoreEvent.NO_NETWORK, None, FAILURE if hosts > 1 else WARNING, cause=cause)
    refresh_reference_data(collection, fetching, outcome, progress)
    return len(wanted)


def _backing_off(folder: Folder) -> set[str]:
    return {
        key
        for key, past in failing_seeds(folder).items()
        if not past.latest.settled and past.latest.failure not in _REFUSED_HERE and if_backing_off(past)
    }


def _rank(collection: Collection, profile: Profile, outcome: Outcome, progress: Progress) -> _Basis:
    progress.begin("Ranking")
    folder, settings = collection.folder, collection.settings.ranking
    topic, reference = load_reference_data(collection, outcome)
    homes = {key: (title, description) for key, title, description in home_pages(folder)}
    reference = replace(reference, registrations=load_registrations(folder), home_pages=homes)
    ranked = candidates(folder)
    if not topic.place and (place := place_in_topic(topic.topic, (seed.title or "" for seed in ranked))):
        topic = replace(topic, place=place.name)
    if topic.place:
        reference = replace(reference, site_addresses=site_addresses(folder))
    scores = rank(ranked, topic, reference, profile, learn=settings.learn, variety=settings.variety)
    del ranked
    outcome.counts |= {
        "flagged": sum(bool(each.flags) for each in scores),
        "near_duplicates": sum(bool(each.duplicate_of) for each in scores),
    }
    measured = {name for name in profile.weights if any(s.proxies[name] is not None for s in scores)}
    replace_scores(folder, _drained(scores), _as_used(settings, profile, scores))
    return _Basis(measured, topic.place)


def _drained(scores: list[SeedScore]) -> Iterator[SeedScore]:
    """Lets go of each score once it is written, so that Python and DuckDB do not both hold them all."""
    scores.reverse()
    while scores:
        yield scores.pop()


def _as_used(settings: RankingSettings, profile: Profile, scores: list[SeedScore]) -> dict[str, Any]:
    """What `explain` needs to show how a score came about, whatever the settings are by then."""
    return {
        "name": settings.profile,
        "weights": profile.weights,
        "flipped": sorted(profile.flipped),
        "combine": settings.combine,
        "footings": {
            name: asdict(normalizer(name, (each.proxies[name] for each in scores)))
            for name in profile.weights
        },
    }


def _sum_up(collection: Collection, fetched: int, basis: _Basis, outcome: Outcome) -> None:
    figures, settings = seed_figures(collection.folder), collection.settings
    outcome.counts |= {"seeds": figures["seeds"], "fetched": fetched, **figures["liveness"]}
    if not figures["seeds"]:
        outcome.add(ScoreEvent.NO_SEEDS)
        return
    decided = figures["accepted"] + figures["rejected"] if settings.ranking.learn else 0
    kind = ScoreEvent.RANKED_WITH_DECISIONS if decided else ScoreEvent.RANKED
    outcome.add(kind, profile=settings.ranking.profile, decisions=decided, **figures)
    found = {
        "flagged as spam": outcome.counts["flagged"],
        "grouped under a near-duplicate": outcome.counts["near_duplicates"],
    }
    if any(found.values()):
        outcome.add(ScoreEvent.SET_APART, counts=found)
    _note_what_is_missing(settings, basis, outcome)
    outcome.extend(clash_events(collection.folder))
    outcome.extend(look_ups_offered(collection.folder, settings))


def _suggestions(folder: Folder, directory: str | Path) -> list[Event]:
    """Sites to take whole. `directory` is the collection as the user named it, for the command to copy."""
    events = [
        present(ScoreEvent.WHOLE_SITE, site.pop("home"), directory=directory, **site)
        for site in suggested_sites(folder)
    ]
    return first_few(events, _SITES_NAMED, ScoreEvent.MORE_WHOLE_SITES)


def _note_what_is_missing(settings: Settings, basis: _Basis, outcome: Outcome) -> None:
    about, ranking, measured = settings.about, settings.ranking, basis.measured
    if not (settings.topic or about.description or about.include or about.examples or about.wikipedia):
        outcome.add(ScoreEvent.NO_TOPIC)
    if settings.topic and "relevance" not in {*measured, *ranking.weights}:
        outcome.add(ScoreEvent.TOPIC_HAS_NO_TERM, settings.topic)
    if idle := [name for name, weight in ranking.weights.items() if weight and name not in measured]:
        outcome.add(ScoreEvent.IDLE_WEIGHTS, proxies=idle)
    if ranking.profile == "local" and not (basis.place and measured & {"author_distance", "domain_distance"}):
        outcome.add(ScoreEvent.NO_DISTANCES if basis.place else ScoreEvent.NEEDS_PLACE)
    if place := find_place(basis.place):
        outcome.add(ScoreEvent.PLACE if about.place else ScoreEvent.PLACE_GUESSED, place.name)
    elif about.place:
        outcome.add(ScoreEvent.UNKNOWN_PLACE, about.place)
    if ranking.profile == "authoritative" and not (
        about.wikipedia or about.wider_subject or ranking.domain_table or outcome.of(ScoreEvent.ARTICLE_FOUND)
    ):
        outcome.add(ScoreEvent.NEEDS_REFERENCES)
    if ranking.profile == "at-risk" and not ranking.archive_look_ups:
        outcome.add(ScoreEvent.NEEDS_LOOK_UPS)
