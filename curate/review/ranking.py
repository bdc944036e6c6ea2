"""The tab that changes the profile and its weights, and shows the new order."""

import math
from collections.abc import Mapping
from typing import Any

from ...core.errors import UsageError
from ...core.folder import Folder
from ...core.progress import Outcome
from ...core.settings.file import read_settings, update_settings
from ...quality.proxies.registry import PROXIES
from ...quality.ranking.profiles import PROFILES, chosen_profile
from ...stages.score import score
from ...store.curation import review
from ...store.database import visit
from ..markup import render
from .tab import Fields, Reply, Tab, refuse_to_wait

_TOP = 20
_PURPOSES = {
    "balanced": "mostly by topic",
    "authoritative": "well-regarded sites first",
    "local": "authors and sites near the event first",
    "long-tail": "rare and little-shared pages first",
    "at-risk": "what no archive holds first",
}


def rank_again(folder: Folder, changes: Mapping[str, Any]) -> Outcome:
    """Save these changes to [ranking] in collection.toml, and rank offline."""
    settings = read_settings(folder).ranking
    chosen_profile(settings.model_copy(update=changes))
    refuse_to_wait(folder, "Go on deciding, and rank again when it ends.")
    differing = {name: value for name, value in changes.items() if value != getattr(settings, name)}
    update_settings(folder, {f"ranking.{name}": value for name, value in differing.items()})
    return score(folder.root, offline=True)


def show(folder: Folder, fields: Fields, before: Mapping[str, int] | None = None) -> Reply:
    """Choosing another profile shows its own weights, and changes nothing yet."""
    settings = read_settings(folder).ranking
    name = fields.get("profile", settings.profile)
    is_saved = name == settings.profile
    profile = chosen_profile(settings) if is_saved else PROFILES[name]
    with visit(folder):
        html = render(
            "review/ranking.html",
            profiles={each: _PURPOSES.get(each, "") for each in PROFILES},
            chosen=name,
            profile=profile,
            proxies=PROXIES,
            learn="learn" in fields if fields else settings.learn,
            in_force=review.ranking_in_force(folder),
            top=review.queue_page(folder, review.Filter(), _TOP),
            before=before,
        )
    return Reply(html)


def apply(folder: Folder, fields: Fields) -> Reply:
    own = PROFILES[fields["profile"]].weights
    weights = {name: _weight(name, fields.get(name)) for name in PROXIES}
    before = review.ranks(folder)
    changes = {
        "profile": fields["profile"],
        "weights": {name: weight for name, weight in weights.items() if weight != own.get(name, 0)},
        "learn": "learn" in fields,
    }
    outcome = rank_again(folder, changes)
    return show(folder, {}, before).with_outcome(outcome)


def _weight(name: str, text: str | None) -> float:
    try:
        weight = float(text or 0)
    except ValueError:
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise UsageError(f"The weight of “{PROXIES[name].label}” must be a number, 0 or more.")
    return weight


TAB = Tab({"show": show, "apply": apply})
