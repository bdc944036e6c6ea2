"""The agenda: each blog and each seed to be captured, with when it is due and what is wrong with it."""

from datetime import datetime
from typing import Literal

from ...core.models.recrawl import Revisit, SeedWatch, Watch, is_due
from ...core.settings import RevisitSettings
from ...core.urls import typed_url
from ...store.privacy.withholdings import withheld
from ...store.queries.recrawl import captured_seeds, seed_watches
from ..capture import chosen_seeds
from ..collection import Collection
from ..steps.blog_recrawl import standing_watches
from ..steps.wanted_blogs import every_blog


def agenda(collection: Collection, now: datetime) -> list[Revisit]:
    """What is `due` is what `harvest --due` and `capture --due` would visit now."""
    folder, settings = collection.folder, collection.settings
    held, blogs, seeds = withheld(folder), standing_watches(folder), seed_watches(folder)
    addresses = dict.fromkeys(map(str.strip, every_blog(folder, settings)))
    urls = dict.fromkeys([*chosen_seeds(collection), *captured_seeds(folder)])
    return [
        *(
            _line("blog", url, blogs.get(url), settings.revisit, now)
            for url in addresses
            if (typed_url(url) or url) not in held
        ),
        *(_line("seed", url, seeds.get(url), settings.revisit, now) for url in urls),
    ]


def _line(
    kind: Literal["blog", "seed"], url: str, watch: Watch | None, bounds: RevisitSettings, now: datetime
) -> Revisit:
    if watch is None:
        return Revisit(kind=kind, url=url, due=True)
    flag, reason = (watch.flag, watch.flag_reason) if isinstance(watch, SeedWatch) else (None, None)
    return Revisit(
        kind=kind,
        url=url,
        due=is_due(watch, bounds, now),
        checked_at=watch.checked_at,
        due_at=watch.due_at(bounds),
        problem=reason or watch.problem,
        failing_since=watch.failing_since,
        flag=flag,
    )
