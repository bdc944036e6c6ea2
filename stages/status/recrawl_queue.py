"""The recrawl queue: each blog and chosen seed, with when it is due and what is wrong with it."""

from datetime import datetime
from typing import Literal

from ...core.models.recrawl import QueuedRecrawl, RecrawlState, SeedRecrawl, is_due
from ...core.settings import RevisitSettings
from ...core.urls import typed_url
from ...store.privacy.withholdings import withheld
from ...store.queries.recrawl import captured_seeds, seed_recrawls
from ..collection import Collection
from ..steps.blog_recrawl import recrawl_states
from ..steps.selection import chosen_seeds, every_blog


def recrawl_queue(collection: Collection, now: datetime) -> list[QueuedRecrawl]:
    """What is `due` is what `harvest --due` and `capture --due` would visit now."""
    folder, settings = collection.folder, collection.settings
    held, blogs, seeds = withheld(folder), recrawl_states(folder), seed_recrawls(folder)
    blog_urls = dict.fromkeys(map(str.strip, every_blog(folder, settings)))
    urls = dict.fromkeys([*chosen_seeds(collection), *captured_seeds(folder)])
    return [
        *(
            _line("blog", url, blogs.get(url), settings.revisit, now)
            for url in blog_urls
            if (typed_url(url) or url) not in held
        ),
        *(_line("seed", url, seeds.get(url), settings.revisit, now) for url in urls),
    ]


def _line(
    kind: Literal["blog", "seed"],
    url: str,
    state: RecrawlState | None,
    bounds: RevisitSettings,
    now: datetime,
) -> QueuedRecrawl:
    if state is None:
        return QueuedRecrawl(kind=kind, url=url, due=True)
    flag, reason = (state.flag, state.flag_reason) if isinstance(state, SeedRecrawl) else (None, None)
    return QueuedRecrawl(
        kind=kind,
        url=url,
        due=is_due(state, bounds, now),
        checked_at=state.checked_at,
        due_at=state.due_at(bounds),
        problem=reason or state.problem,
        failing_since=state.failing_since,
        flag=flag,
    )
