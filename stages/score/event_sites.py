"""Suggesting the sites that are about the event as whole-site seeds. Only a curator accepts them."""

from dataclasses import asdict
from pathlib import Path

from ...core.events import first_few, present
from ...core.models.seeds import Candidate, TopicSpec
from ...core.progress import Outcome
from ...core.urls.identity import page_key
from ...quality.event_sites import HomePage, event_sites
from ...store.queries import sites
from ..collection import Collection
from ..events.seeds import ScoreEvent

_NAMED = 3


def suggest_sites(collection: Collection, directory: str | Path, outcome: Outcome) -> None:
    """Call it after the last ranking. `directory` is the collection as the user named it."""
    folder, settings = collection.folder, collection.settings
    if not settings.topic:
        return
    seeds, relevance = [], []
    for row in sites.ranked_pages(folder):
        relevance.append(row.pop("relevance"))
        seeds.append(Candidate(**row, shares=()))
    homes = {key: HomePage(title, description) for key, title, description in sites.home_pages(folder)}
    topic = TopicSpec(topic=settings.topic, place=settings.about.place)
    if found := event_sites(seeds, relevance, topic, homes):
        sites.mark_event_sites(folder, (asdict(site) | {"key": page_key(site.home)} for site in found))
        events = [
            present(ScoreEvent.WHOLE_SITE, site.pop("home"), directory=directory, **site)
            for site in sites.suggested_sites(folder)
        ]
        outcome.extend(first_few(events, _NAMED, ScoreEvent.MORE_WHOLE_SITES))
