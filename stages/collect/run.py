"""One run of `collect`: saved files first, then live platforms, then grouping."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from ...core.errors import UsageError
from ...core.events import FAILURE, SUMMARY, WARNING, Event, first_few, present
from ...core.folder import Folder
from ...core.privacy.redaction import without_passwords
from ...core.progress import Outcome, Progress
from ...core.settings import Settings, SourceSpec
from ...sources.social.registry import check_server_settings
from ...sources.social.requests import EVERYWHERE, PostUrl, Search, are_bare_words, parse_request
from ...store.database import Row, visit
from ...store.queries import social
from ...store.queries.runs import social_figures
from ...store.queries.social import join_threads, partial_threads
from ..collection import open_collection, running
from ..collection.grouping import regroup
from ..events.collect import CollectEvent
from .files import collect_files
from .intake import Intake
from .look_ups import note_logins_of_examples, planned_look_ups

_MOST_NOTES = 200
_MOST_PARTIAL_THREADS = 5

Request = tuple[SourceSpec, Search | PostUrl | Path]


def run_collect(
    directory: str | Path,
    given: Sequence[str | Path],
    options: Mapping[str, Any],
    full: bool,
    delay: float | None,
    progress: Progress,
) -> Outcome:
    specs = [SourceSpec(source=without_passwords(str(text))) for text in given]
    requests = [_request(spec.with_options(**options), Path()) for spec in specs]
    for _, request in requests:
        if isinstance(request, Path) and are_bare_words(request):
            raise UsageError(f'There is no file called “{request}”. To search for it, write "all:{request}".')
    collection = open_collection(directory, create=bool(requests))
    folder, settings = collection.folder, collection.settings
    check_server_settings(settings.collect)
    if not requests:
        specs = settings.sources or [SourceSpec(source=f"{EVERYWHERE}:")]
        requests = [_request(spec.with_options(**options), folder.root) for spec in specs]
    live = [(spec, _with_topic(asked, settings)) for spec, asked in requests if not isinstance(asked, Path)]
    files = [(_as_remembered(spec, path, folder), path) for spec, path in requests if isinstance(path, Path)]
    with running(folder, "collect", progress) as outcome:
        with visit(folder):
            before, marks = social_figures(folder), social.source_marks(folder)
            intake = Intake(folder, progress, has_new_sources=bool(given) or not settings.sources)
        # A file that was read before may have gone, since dumps are often deleted after use.
        gone = [(spec, path) for spec, path in files if not given and spec.key in marks and not path.exists()]
        intake.outcome.extend(present(CollectEvent.FILE_GONE, path) for _, path in gone)
        unless_full = {} if full else marks
        try:
            note_logins_of_examples(intake, settings)
            collect_files([file for file in files if file not in gone], {} if given else unless_full, intake)
            active_for = timedelta.max / 1000 if full else timedelta(days=settings.collect.active_days)
            visited = social.visited_threads(folder, active_for) if live or not given else []
            look_ups = None if given else planned_look_ups(intake, settings, unless_full)
            if live or look_ups or any(row["active"] for row in visited):
                from .live import LiveRun  # the HTTP client is slow to import

                LiveRun(intake, settings, live, marks, visited, not given, full, look_ups).collect(delay)
        finally:
            outcome.extend(_tidied(intake.outcome.events))
            intake.flush()
        outcome.extend(look_ups.summary() if look_ups else ())
        progress.begin("Grouping posts")
        with visit(folder):
            join_threads(folder)
            outcome.extend(_partial(partial_threads(folder)))
        regroup(folder, outcome)
        _sum_up(outcome, before, social_figures(folder))
    return outcome


def _request(spec: SourceSpec, relative_to: Path) -> Request:
    request = parse_request(spec.source, relative_to)
    if not isinstance(request, Path) and (spec.match or spec.subreddits):
        raise UsageError(
            f"--match and --subreddit filter files, and {spec.source} is not one. Collect it on its own."
        )
    return spec, request


def _with_topic(request: Search | PostUrl, settings: Settings) -> Search | PostUrl:
    if isinstance(request, PostUrl) or request.query:
        return request
    if not settings.topic.strip():
        raise UsageError(
            "There is nothing to collect. Name a file, a thread's URL or a search, or set a topic "
            'to search for everywhere: seedloft init DIR --topic "river flood"'
        )
    return Search(None, settings.topic)


def _as_remembered(spec: SourceSpec, path: Path, folder: Folder) -> SourceSpec:
    """A file inside the collection gets a relative path, so that the collection can be moved."""
    if not path.is_file():
        return spec
    path, root = path.resolve(), folder.root.resolve()
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return spec.model_copy(update={"source": name})


def _tidied(events: list[Event]) -> list[Event]:
    """Sources end in any order, so their summaries are sorted. Repeated notes are dropped."""
    summaries = sorted((event for event in events if event.level is SUMMARY), key=lambda event: event.lines)
    # A default source's failure may be only a warning, but it is never left out.
    failures = [e for e in events if FAILURE in (e.level, e.kind.level) or e.kind is CollectEvent.ASKED_AGAIN]
    notes = list(dict.fromkeys(e for e in events if e.level is WARNING and e not in failures))
    return [*summaries, *first_few(notes, _MOST_NOTES, CollectEvent.MORE_NOTES), *failures]


def _partial(threads: list[Row]) -> list[Event]:
    events = [present(CollectEvent.PARTIAL, row["url"] or row["thread_id"], thread=row) for row in threads]
    return first_few(events, _MOST_PARTIAL_THREADS, CollectEvent.MORE_PARTIAL)


def _sum_up(outcome: Outcome, before: Row, after: Row) -> None:
    outcome.counts = {name: after[name] for name in ("posts", "threads", "micro_collections", "seeds")}
    for name in ("posts", "seeds", "deleted"):
        outcome.counts[f"new_{name}"] = max(0, after[name] - before[name])
    outcome.add(CollectEvent.COLLECTED, **outcome.counts)
    if deleted := outcome.counts["new_deleted"]:
        outcome.add(CollectEvent.ERASED, count=deleted)
