"""Which stages a collection has work for."""

from pathlib import Path

from ...core.errors import UsageError
from ...store.queries.runs import social_figures
from . import Collection, open_collection


def stages_to_run(directory: str | Path) -> list[str]:
    collection = open_collection(directory)
    if not (stages := stages_with_work(collection)):
        raise UsageError(
            f"{directory} has no topic, no sources and no blogs. List some in {collection.folder.settings}, "
            "or add them with `seedloft collect` or `seedloft harvest`."
        )
    return stages


def stages_with_work(collection: Collection) -> list[str]:
    settings = collection.settings
    has_sources = bool(settings.sources or (settings.topic and not settings.blogs))
    has_seeds = bool(has_sources or social_figures(collection.folder)["seeds"])
    wanted = {
        "collect": has_sources,
        "score": has_seeds,
        "capture": has_seeds,
        "harvest": settings.blogs or (has_seeds and settings.harvest.accepted_blogs),
    }
    return [stage for stage, has_work in wanted.items() if has_work]
