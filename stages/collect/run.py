"""One run of `collect`: saved files first, then live platforms, then grouping."""

from collections.abc import Container, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.privacy.redaction import without_passwords
from ...core.progress import Outcome, Progress
from ...core.settings import SourceSpec
from ...core.settings.file import read_settings, update_settings
from ...core.wording import counted
from ...sources.social.registry import check_server_settings
from ...sources.social.requests import EVERYWHERE, PostUrl, Search, are_bare_words, parse_request
from ...store.database import Row
from ...store.queries import collect_runs
from ...store.queries.runs import social_figures
from ...store.queries.social import join_threads, partial_threads
from ..collection import Collection, open_collection, running
from ..collection.grouping import regroup
from ..collection.posts import PostIntake
from .files import collect_files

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
    requests = [
        _request(SourceSpec(source=without_passwords(str(text))).with_options(**options), Path())
        for text in given
    ]
    for _, request in requests:
        if isinstance(request, Path) and are_bare_words(request):
            raise UsageError(f'There is no file called “{request}”. To search for it, write "all:{request}".')
    collection = open_collection(directory, create=bool(requests))
    folder, settings = collection.folder, collection.settings
    check_server_settings(settings.collect)
    if not requests:
        specs = settings.sources or [SourceSpec(source=f"{EVERYWHERE}:")]
        requests = [_request(spec.with_options(**options), folder.root) for spec in specs]
    live = [
        (spec, _with_topic(request, collection))
        for spec, request in requests
        if not isinstance(request, Path)
    ]
    files = [(_as_remembered(spec, path, folder), path) for spec, path in requests if isinstance(path, Path)]
    is_new = bool(given) or not settings.sources

    def remember(spec: SourceSpec) -> None:
        if is_new and not spec.source.startswith("/dev/"):
            _remember(folder, spec)

    with running(folder, "collect", progress) as outcome:
        before, intake = social_figures(folder), PostIntake(folder, progress)
        marks = collect_runs.source_marks(folder)
        if not given:
            files = _still_there(files, marks, outcome)
        marks = {} if full else marks
        try:
            collect_files(folder, files, {} if given else marks, intake, remember, outcome, progress)
            active_for = timedelta.max / 1000 if full else timedelta(days=settings.collect.active_days)
            visited = collect_runs.visited_threads(folder, active_for)
            if live or (not given and any(row["active"] for row in visited)):
                from .live import LiveRun  # the HTTP client is slow to import

                LiveRun(
                    folder=folder,
                    settings=settings,
                    delay=delay,
                    asked=live,
                    marks=marks,
                    visited=visited,
                    revisit=not given,
                    remember=remember,
                    intake=intake,
                    outcome=outcome,
                ).collect(progress)
        finally:
            intake.flush()
        progress.begin("Grouping posts")
        join_threads(folder)
        outcome.warnings = _first(outcome.warnings) + _partial(partial_threads(folder))
        outcome.summary.sort()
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


def _with_topic(request: Search | PostUrl, collection: Collection) -> Search | PostUrl:
    if isinstance(request, PostUrl) or request.query:
        return request
    if not collection.settings.topic.strip():
        raise UsageError(
            "There is nothing to collect. Name a file, a thread's URL or a search, or set a topic "
            'to search for everywhere: seedloft init DIR --topic "river flood"'
        )
    return Search(None, collection.settings.topic)


def _as_remembered(spec: SourceSpec, path: Path, folder: Folder) -> SourceSpec:
    """A file inside the collection gets a relative path, so that the collection can be moved."""
    if not path.is_file():
        return spec
    path, root = path.resolve(), folder.root.resolve()
    name = (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
    return spec.model_copy(update={"source": name})


def _still_there(
    files: list[tuple[SourceSpec, Path]], marks: Container[str], outcome: Outcome
) -> list[tuple[SourceSpec, Path]]:
    """Skips, with a note, files that were read before and have gone. Dumps are often deleted after use."""
    gone = [(spec, path) for spec, path in files if spec.key in marks and not path.exists()]
    outcome.warnings += [
        f"{path} is no longer there. Its posts are kept, and you may take it out of `sources` "
        "in collection.toml."
        for _, path in gone
    ]
    return [file for file in files if file not in gone]


def _remember(folder: Folder, spec: SourceSpec) -> None:
    """Adds a source to collection.toml. New dates or a new limit replace the source's old ones."""
    known = {(old.source, old.match, old.subreddits): old for old in read_settings(folder).sources}
    if known.get(identity := (spec.source, spec.match, spec.subreddits)) != spec:
        update_settings(
            folder, {"sources": [each.as_setting() for each in (known | {identity: spec}).values()]}
        )


def _first(notes: list[str]) -> list[str]:
    more = len(notes := list(dict.fromkeys(notes))) - _MOST_NOTES
    return (
        [*notes[:_MOST_NOTES], f"There are {counted(more, 'more note')} like these."] if more > 0 else notes
    )


def _partial(threads: list[Row]) -> list[str]:
    notes = []
    for thread in threads[:_MOST_PARTIAL_THREADS]:
        advertised = thread["advertised_replies"]
        held = f"{thread['replies']:,} of {f'an advertised {advertised:,}' if advertised else 'its'} replies"
        notes.append(f"Partial thread, with {held}: {thread['url'] or thread['thread_id']}")
    if more := len(threads) - len(notes):
        notes.append(
            f"{counted(more, 'more thread is', 'more threads are')} partial; see the `threads` table."
        )
    return notes


def _sum_up(outcome: Outcome, before: Row, after: Row) -> None:
    outcome.counts = {name: after[name] for name in ("posts", "threads", "micro_collections", "seeds")}
    outcome.counts |= {
        f"new_{name}": max(0, after[name] - before[name]) for name in ("posts", "seeds", "deleted")
    }
    outcome.summary.append(
        f"Collected {counted(outcome.counts['new_posts'], 'new post')} "
        f"and {counted(outcome.counts['new_seeds'], 'new seed')}. "
        f"The collection has {counted(after['posts'], 'post')} in {counted(after['threads'], 'thread')}, "
        f"{counted(after['micro_collections'], 'micro-collection')} and {counted(after['seeds'], 'seed')}."
    )
    if deleted := outcome.counts["new_deleted"]:
        outcome.summary.append(f"No text, author or link is kept of {counted(deleted, 'deleted post')}.")
