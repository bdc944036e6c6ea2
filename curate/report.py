"""One HTML file that tells a colleague what a collection holds, and what it lacks."""

from collections import Counter
from datetime import UTC, datetime
from functools import reduce
from importlib.metadata import version
from operator import getitem
from pathlib import Path
from typing import Any

from ..core.errors import UsageError
from ..core.models.seeds import Liveness
from ..core.privacy.redaction import redact
from ..core.progress import Outcome
from ..core.settings import SourceSpec
from ..core.text import one_line
from ..stages.collection import Collection, disk_errors_explained, loss_events, open_collection
from ..stages.events.exports import ExportEvent
from ..stages.measures import measures
from ..store.curation import overview as stored
from ..store.database import Row, visit
from ..store.queries.sites import best_sites, suggested_sites
from ..store.reference_data import article_in_use
from .exports import destination
from .markup import STYLE, render, stylesheet
from .panels.charts import CLASS_NAMES, collection_charts
from .panels.overview import Redactor, overview

TOP_SEEDS = 25
_TOP_SITES = 15
_FAILURES_NAMED = 10
_REASONS_NAMED = 4
_LIVENESS = {
    Liveness.DEAD: "dead: not found, or the site no longer exists",
    Liveness.SOFT_404: "gone, though the site answers with some other page",
    Liveness.PARKED: "parked: the domain is for sale, or shows a placeholder",
    Liveness.BLOCKED: "blocked by robots.txt, a login, a bot check or a rate limit",
    Liveness.UNREACHABLE: "unreachable, by a fault that may pass",
}
# A name, what it tells, where its figure is, and the figure's format.
_MEASURES = [
    ("Seeds", "", "seeds", ","),
    ("With text", "", "pages_with_text", ","),
    (
        "Diversity of words",
        "0 if all pages are alike, 1 if none share a word",
        "content_diversity.words",
        ".2f",
    ),
    ("Diversity of names", "the same, for people and places", "content_diversity.names", ".2f"),
    ("Diversity of pages", "1 if no page was shared twice", "source_diversity.pages", ".2f"),
    ("Diversity of sites", "1 if each seed is on a site of its own", "source_diversity.domains", ".2f"),
    ("Earliest published", "", "temporal_distribution.earliest", ""),
    ("Median published", "", "temporal_distribution.median", ""),
    ("Latest published", "", "temporal_distribution.latest", ""),
    ("Shared again", "in more than one post", "exposure.shared_again", ".0%"),
    ("Archived elsewhere", "of the seeds that were looked up", "exposure.archived", ".0%"),
    ("Reading level", "in US school years, for English pages", "audience.grade", ".1f"),
]


def report(directory: str | Path, output: str | Path | None = None, *, top: int | None = None) -> Outcome:
    """Write to `output`, which is report.html in the collection unless given. "-" is standard output."""
    if top is not None and top < 0:
        raise UsageError(f"--top cannot be {top}: give the number of seeds.")
    collection = open_collection(directory)
    named = Path(directory, "report.html") if output is None else output
    path = None if str(named) == "-" else Path(named).expanduser()
    with disk_errors_explained(), destination(path, collection) as file:
        file.write(_html(collection, TOP_SEEDS if top is None else top).encode())
    outcome = Outcome().extend(loss_events(collection.folder))
    return outcome.add(ExportEvent.WROTE_REPORT, named) if path else outcome


def _html(collection: Collection, top: int) -> str:
    folder = collection.folder
    measured = measures(folder.root)
    groups = {"All": measured["collection"], **measured["post_classes"]}
    with visit(folder):
        seen = overview(collection, top)
        html = render(
            "report.html",
            seen=seen,
            style=STYLE + stylesheet("report.css"),
            made_at=datetime.now(UTC),
            version=version("seedloft"),
            sources=[_source(spec, seen.redactor) for spec in collection.settings.sources],
            seeds=[seed | {"description": _description(seed)} for seed in seen.seeds],
            article=article_in_use(folder, collection.settings),
            sites=best_sites(folder, min(top, _TOP_SITES)),
            suggested=suggested_sites(folder),
            platforms=stored.platforms(folder),
            charts=collection_charts(folder),
            groups=list(groups),
            class_names=CLASS_NAMES,
            measures=[(name, tells, _figures(groups, path, style)) for name, tells, path, style in _MEASURES],
            phrases=measured["collection"]["topic_distribution"] or {},
            troubles=_failures(collection, seen.redactor),
        )
    return redact(str(html), seen.redactor.withheld)


def _source(spec: SourceSpec, redactor: Redactor) -> Row:
    is_outside = spec.source.startswith(("~", "..")) or Path(spec.source).is_absolute()
    name = Path(spec.source).name if is_outside and "://" not in spec.source else redactor.redact(spec.source)
    given = spec.model_dump(exclude_defaults=True, exclude={"source"}).items()
    options = (f"{key} {' or '.join(value) if isinstance(value, tuple) else value}" for key, value in given)
    return {"name": name, "options": ", ".join(options)}


def _description(seed: Row) -> str:
    """The page's description, or else the start of its text, without a first line that repeats its title."""
    title = one_line(seed["title"] or "")
    for text in (seed["description"], seed["opening"]):
        heading, _, rest = (text or "").strip().partition("\n")
        if words := (rest if one_line(heading) in title else text or "").strip():
            return words
    return ""


def _figures(groups: dict[str, Any], path: str, style: str) -> list[str | None]:
    values = (reduce(getitem, path.split("."), group) for group in groups.values())
    return [None if value is None else format(value, style) for value in values]


def _failures(collection: Collection, redactor: Redactor) -> list[Row]:
    groups: list[Row] = [
        row | {"why": _LIVENESS.get(row["liveness"], row["liveness"])}
        for row in stored.seed_troubles(collection.folder, _FAILURES_NAMED)
    ]
    if failed := stored.failed_captures(collection.folder):
        reasons = Counter(row["reason"] for row in failed)
        uncaptured = {"seeds": len(failed), "reasons": reasons, "examples": failed[:_FAILURES_NAMED]}
        groups.insert(0, uncaptured | {"why": "chosen, but not captured"})
    for group in groups:
        commonest = Counter(group["reasons"]).most_common(_REASONS_NAMED)
        group["reasons"] = [(redactor.redact(reason), count) for reason, count in commonest if count > 1]
        group["examples"] = [(row["url"], redactor.redact(row["reason"])) for row in group["examples"]]
    return groups
