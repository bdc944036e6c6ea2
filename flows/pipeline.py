"""The flows. Prefect's UI shows their docstrings and builds its forms from their parameters."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ParamSpec

from prefect import Flow, State
from prefect.runtime import flow_run
from pydantic import NonNegativeFloat, NonNegativeInt

from ..core.settings import RenderMode
from ..stages.collection.schedule import JOB_STAGES
from .redacting import errors_redacted, for_history
from .run_lock import run_locked, stages_of

P = ParamSpec("P")

RECRAWLING = ("capture", "harvest")  # the stages that take `due`, `render` and `cookies`


def _run_name() -> str:
    return f"{flow_run.flow_name} {Path(flow_run.parameters['collection']).name}"


class _CollectionFlow(Flow[P, State]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Redact the parameters that Prefect stores. The run itself gets them as they were given."""
        stored = super().serialize_parameters(parameters)
        lists = (name for name in ("sources", "blogs") if stored.get(name))
        return stored | {name: [for_history(str(item)) for item in stored[name]] for name in lists}


def _collection_flow(function: Callable[P, State]) -> Flow[P, State]:
    return _CollectionFlow(errors_redacted()(function), flow_run_name=_run_name, persist_result=False)


@_collection_flow
def pipeline(
    collection: Path,
    delay: NonNegativeFloat | None = None,
    due: bool = False,
    render: RenderMode | None = None,
    cookies: Path | None = None,
) -> State:
    """Collect, score, capture and harvest, as far as the collection has work for each.

    Args:
        collection: The collection's folder.
        delay: Seconds between requests to one host, in place of the collection's setting.
        due: Leave out what is not yet due for a recrawl.
        render: Which pages to open in a browser, in place of the collection's setting.
        cookies: The path of a browser's cookies.txt, in place of the collection's setting.
    """
    stages = stages_of(collection)
    recrawling = {stage: {"due": due, "render": render, "cookies": cookies} for stage in RECRAWLING}
    return run_locked(collection, {stage: {"delay": delay, **recrawling.get(stage, {})} for stage in stages})


@_collection_flow
def collect_and_score(collection: Path, delay: NonNegativeFloat | None = None) -> State:
    """Collect new posts, then fetch and rank their links.

    Args:
        collection: The collection's folder.
        delay: Seconds between requests to one host, in place of the collection's setting.
    """
    stages = [stage for stage in stages_of(collection) if stage in JOB_STAGES["collect"]]
    return run_locked(collection, {stage: {"delay": delay} for stage in stages})


@_collection_flow
def collect(
    collection: Path, sources: list[str] | None = None, delay: NonNegativeFloat | None = None
) -> State:
    """Read social posts and store the links in them as seeds.

    Args:
        collection: The collection's folder.
        sources: Files, thread URLs and searches, in place of those that the collection lists.
        delay: Seconds between requests to one host, in place of the collection's setting.
    """
    return run_locked(collection, {"collect": {"sources": sources or (), "delay": delay}})


@_collection_flow
def score(collection: Path, offline: bool = False, delay: NonNegativeFloat | None = None) -> State:
    """Fetch the seeds and rank them.

    Args:
        collection: The collection's folder.
        offline: Rank by what is already known, and fetch nothing.
        delay: Seconds between requests to one host, in place of the collection's setting.
    """
    return run_locked(collection, {"score": {"offline": offline, "delay": delay}})


@_collection_flow
def capture(
    collection: Path,
    top: NonNegativeInt | None = None,
    min_score: float | None = None,
    delay: NonNegativeFloat | None = None,
    due: bool = False,
    render: RenderMode | None = None,
    cookies: Path | None = None,
) -> State:
    """Archive the chosen seeds with their images, styles and scripts.

    Args:
        collection: The collection's folder.
        top: Archive this many of the best seeds as well as the accepted ones.
        min_score: Archive the seeds that score at least this as well as the accepted ones.
        delay: Seconds between requests to one host, in place of the collection's setting.
        due: Leave out what is not yet due for a recrawl.
        render: Which pages to open in a browser, in place of the collection's setting.
        cookies: The path of a browser's cookies.txt, in place of the collection's setting.
    """
    options = {"top": top, "min_score": min_score, "delay": delay, "due": due}
    return run_locked(collection, {"capture": options | {"render": render, "cookies": cookies}})


@_collection_flow
def harvest(
    collection: Path,
    blogs: list[str] | None = None,
    delay: NonNegativeFloat | None = None,
    due: bool = False,
    render: RenderMode | None = None,
    cookies: Path | None = None,
) -> State:
    """Archive whole blogs and extract their posts.

    Args:
        collection: The collection's folder.
        blogs: URLs to harvest, in place of the blogs that the collection lists.
        delay: Seconds between requests to one host, in place of the collection's setting.
        due: Leave out what is not yet due for a recrawl.
        render: Which pages to open in a browser, in place of the collection's setting.
        cookies: The path of a browser's cookies.txt, in place of the collection's setting.
    """
    options = {"blogs": blogs or (), "delay": delay, "due": due, "render": render, "cookies": cookies}
    return run_locked(collection, {"harvest": options})


@_collection_flow
def verify(collection: Path, repair: bool = False) -> State:
    """Check the WARC files, their index and the tables for damage.

    Args:
        collection: The collection's folder.
        repair: Keep every whole record, and rebuild the index and tables.
    """
    return run_locked(collection, {"verify": {"repair": repair}})
