"""Which seeds a collection captures, and which blogs it harvests."""

from ...core.events import Event, first_few, present
from ...core.folder import Folder
from ...core.settings import Settings
from ...core.urls import typed_url
from ...core.urls.identity import page_key
from ...store.curation.review import clashes
from ...store.queries.seeds import Selection, selected_urls
from ...store.queries.sites import blogs_of_accepted_seeds
from ..collection import Collection
from ..events.curation import DecisionEvent

_CLASHES_NAMED = 10


def every_blog(folder: Folder, settings: Settings) -> list[str]:
    return [*settings.blogs, *accepted_blogs(folder, settings)]


def accepted_blogs(folder: Folder, settings: Settings) -> list[str]:
    """The blogs of accepted seeds, if wanted. They stay out of `blogs`, which the SSRF guard trusts."""
    if not settings.harvest.accepted_blogs:
        return []
    named = set(map(blog_key, settings.blogs))
    found = {blog_key(url): url for url in blogs_of_accepted_seeds(folder)}
    return [url for key, url in found.items() if key not in named]


def blog_key(url: str) -> str:
    return page_key(typed_url(url) or url)


def chosen_seeds(
    collection: Collection, top: int | None = None, min_score: float | None = None
) -> dict[str, str]:
    """Each seed's URL, and what chose it. With no bound given, those in the settings hold."""
    folder, policy = collection.folder, collection.settings.capture
    if top is None and min_score is None:
        top, min_score = policy.top if policy.min_score is None else policy.top or None, policy.min_score
    chosen = dict.fromkeys(selected_urls(folder, Selection(accepted=True)), "curator")
    bounds = (("top", top), ("min-score", min_score))
    rule = ", ".join(f"{name} {bound}" for name, bound in bounds if bound is not None)
    for url in selected_urls(folder, Selection(top=top, min_score=min_score)):
        chosen.setdefault(url, rule)
    return chosen


def clash_events(folder: Folder) -> list[Event]:
    """Warnings of seeds that were accepted and rejected before they turned out to be one page."""
    found = [present(DecisionEvent.CLASH, row["url"], clash=row["clash"]) for row in clashes(folder)]
    remedy = present(DecisionEvent.TO_SETTLE, directory=folder.root)
    return [*first_few(found, _CLASHES_NAMED, DecisionEvent.MORE_CLASHES), remedy] if found else []
