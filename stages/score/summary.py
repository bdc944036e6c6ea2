"""What a ranking came to, and what it had to do without, in words."""

from ...core.progress import Outcome
from ...core.settings import Settings
from ...core.wording import counted, tally
from ...quality.geo.places import find_place
from ...store.queries.runs import seed_figures
from ..collection import Collection
from ..decide import clash_warnings


def sum_up_ranking(collection: Collection, fetched: int, measured: set[str], outcome: Outcome) -> None:
    figures, settings = seed_figures(collection.folder), collection.settings
    outcome.counts |= {"seeds": figures["seeds"], "fetched": fetched, **figures["liveness"]}
    if not figures["seeds"]:
        outcome.summary.append("There are no seeds to rank. Add some with `seedloft collect`.")
        return
    decided = figures["accepted"] + figures["rejected"] if settings.ranking.learn else 0
    taught = f" and {counted(decided, 'decision')}" if decided else ""
    outcome.summary.append(
        f"Ranked {counted(figures['seeds'], 'seed')} by the {settings.ranking.profile} profile{taught}: "
        f"{tally(figures['liveness'])}."
    )
    found = {
        "flagged as spam": outcome.counts["flagged"],
        "grouped under a near-duplicate": outcome.counts["near_duplicates"],
    }
    if any(found.values()):
        outcome.summary.append(f"Of those, {tally(found)}.")
    if settings.about.place and (place := find_place(settings.about.place)):
        outcome.summary.append(f"Distances are measured from {place.name}.")
    outcome.warnings = list(dict.fromkeys([*outcome.warnings, *_what_is_missing(settings, measured)]))
    outcome.warnings += clash_warnings(collection.folder)


def _what_is_missing(settings: Settings, measured: set[str]) -> list[str]:
    about, profile = settings.about, settings.ranking.profile
    idle = [name for name, weight in settings.ranking.weights.items() if weight and name not in measured]
    gaps = {
        'With no topic, relevance is not measured. Set one: seedloft init DIR --topic "…"': not (
            settings.topic or about.description or about.include or about.examples or about.wikipedia
        ),
        f"The topic “{settings.topic}” has no word to look for, so relevance is not measured. Reword it.": (
            settings.topic and "relevance" not in {*measured, *settings.ranking.weights}
        ),
        f"No seed has a value for {', '.join(idle)} (ranking.weights). `seedloft explain` says why.": idle,
        "No author's or site's place is known, so the local profile has no distances to go by.": (
            profile == "local" and about.place and not measured & {"author_distance", "domain_distance"}
        ),
        f"“{about.place}” (about.place) is not in the gazetteer. Name a town nearby, or give coordinates.": (
            about.place and not find_place(about.place)
        ),
        "The local profile needs about.place in collection.toml to measure distances.": (
            profile == "local" and not about.place
        ),
        "The authoritative profile does better with about.wikipedia or ranking.domain_table.": (
            profile == "authoritative"
            and not (about.wikipedia or about.wider_subject or settings.ranking.domain_table)
        ),
        "The at-risk profile needs ranking.archive_look_ups in collection.toml to know what archives hold.": (
            profile == "at-risk" and not settings.ranking.archive_look_ups
        ),
    }
    return [note for note, is_missing in gaps.items() if is_missing]
