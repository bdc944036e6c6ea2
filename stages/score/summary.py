"""What a ranking came to, and what it had to do without."""

from ...core.progress import Outcome
from ...core.settings import Settings
from ...quality.geo.places import find_place
from ...store.queries.runs import seed_figures
from ..collection import Collection
from ..events.seeds import ScoreEvent
from ..steps.selection import clash_events


def sum_up_ranking(collection: Collection, fetched: int, measured: set[str], outcome: Outcome) -> None:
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
    _note_what_is_missing(settings, measured, outcome)
    outcome.extend(clash_events(collection.folder))


def _note_what_is_missing(settings: Settings, measured: set[str], outcome: Outcome) -> None:
    about, ranking = settings.about, settings.ranking
    if not (settings.topic or about.description or about.include or about.examples or about.wikipedia):
        outcome.add(ScoreEvent.NO_TOPIC)
    if settings.topic and "relevance" not in {*measured, *ranking.weights}:
        outcome.add(ScoreEvent.TOPIC_HAS_NO_TERM, settings.topic)
    if idle := [name for name, weight in ranking.weights.items() if weight and name not in measured]:
        outcome.add(ScoreEvent.IDLE_WEIGHTS, proxies=idle)
    if ranking.profile == "local" and not (about.place and measured & {"author_distance", "domain_distance"}):
        outcome.add(ScoreEvent.NO_DISTANCES if about.place else ScoreEvent.NEEDS_PLACE)
    if about.place and (place := find_place(about.place)):
        outcome.add(ScoreEvent.PLACE, place.name)
    elif about.place:
        outcome.add(ScoreEvent.UNKNOWN_PLACE, about.place)
    if ranking.profile == "authoritative" and not (
        about.wikipedia or about.wider_subject or ranking.domain_table
    ):
        outcome.add(ScoreEvent.NEEDS_REFERENCES)
    if ranking.profile == "at-risk" and not ranking.archive_look_ups:
        outcome.add(ScoreEvent.NEEDS_LOOK_UPS)
