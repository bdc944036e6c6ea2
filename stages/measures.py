"""Measuring a collection, and comparing it with another or with a seed list. Neither makes a request."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..core.errors import SourceError, UsageError
from ..core.progress import SILENT, Progress
from ..core.urls import hostname, registered_domain, typed_url
from ..core.urls.identity import page_key, unwrap
from ..core.wording import counted
from ..quality import measures as suite
from ..quality.measures import Measures, Member, TextStatistics, measure, text_statistics
from ..sources.lists.files import read_list
from ..store.curation import overview as stored
from ..store.database import visit
from ..store.reference_data import archived_seeds
from .collection import Collection, disk_errors_explained, folder_at, open_collection

_PROBLEMS_SHOWN = 5


def measures(directory: str | Path) -> dict[str, Any]:
    """The measures of the seeds that are not rejected: of them all, and of each post class."""
    collection = open_collection(directory)
    members = _members(collection)
    classes = suite.by_post_class(members)
    statistics = _statistics(collection, [members, *classes.values()])
    return {
        "collection": measure(members, statistics),
        "post_classes": {name: measure(group, statistics, name) for name, group in classes.items()},
    }


def compare(directory: str | Path, other: str | Path, *, progress: Progress = SILENT) -> dict[str, Any]:
    """`other` is a collection's folder, or a file that lists URLs."""
    collection, path = open_collection(directory), Path(other).expanduser()
    if path.is_dir() or path.absolute() == folder_at(path.parent).settings:
        there, theirs = _measured(open_collection(path if path.is_dir() else path.parent))
    else:
        there = _listed(path, str(other), progress.say)
        theirs = measure(there, {})
    here, ours = _measured(collection)
    return {
        "pages": suite.page_overlap(here, there),
        "sites": suite.site_overlap(here, there),
        "distance": suite.distance(ours, theirs),
        "here": ours,
        "there": theirs,
    }


def _measured(collection: Collection) -> tuple[list[Member], Measures]:
    members = _members(collection)
    return members, measure(members, _statistics(collection, [members]))


def _members(collection: Collection) -> list[Member]:
    with visit(collection.folder):
        archived = archived_seeds(collection.folder, collection.settings.ranking.archive_index)
        rows = list(stored.members(collection.folder))
    return [Member(**row, archived=archived.get(row["keys"][0])) for row in rows]


def _statistics(collection: Collection, groups: Iterable[Sequence[Member]]) -> dict[str, TextStatistics]:
    sampled = {seed for group in groups for seed in suite.text_sample(group)}
    rows = stored.texts(collection.folder, sampled, suite.CHARACTERS_READ)
    return {row["seed"]: text_statistics(row["text"]) for row in rows}


def _listed(path: Path, name: str, say: Callable[[str], None]) -> list[Member]:
    if not path.exists():
        raise UsageError(f"There is no file or folder {name}. Give a collection, or a file of URLs.")
    members: dict[str, Member] = {}
    problems: list[str] = []
    try:
        with disk_errors_explained():
            entries = read_list(name, path.read_bytes(), problems.append)
    except SourceError as error:
        raise UsageError(str(error)) from None
    for listed in entries:
        if url := typed_url(unwrap(listed.address)):
            # The fragment is kept for the key, since a script's route in it can name a page of its own.
            key = page_key(url + "".join(listed.address.partition("#")[1:]))
            members.setdefault(key, Member(url=url, site=registered_domain(hostname(url)), keys=[key]))
    for problem in problems[:_PROBLEMS_SHOWN]:
        say(f"Note: {problem}")
    if problems[_PROBLEMS_SHOWN:]:
        say(f"Note: {name} has {counted(len(problems) - _PROBLEMS_SHOWN, 'more such line')}.")
    if not members:
        raise UsageError(f"{name} lists no URLs. Give a file with one on each line.")
    return list(members.values())
