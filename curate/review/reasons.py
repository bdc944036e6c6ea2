"""A score's parts, and the words with which a seed was shared, as a curator reads them. No I/O."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ...quality.ranking.normalize import Normalizer
from ...store.database import Row

LABELS = {
    "relevance": "Relevance",
    "times_shared": "Times shared",
    "endorsement": "Endorsement",
    "effort": "Sharer's effort",
    "liveness": "Liveness",
    "spam": "Signs of spam",
    "post_popularity": "Popular post",
    "author_popularity": "Popular sharer",
    "domain_popularity": "Popular site",
    "author_distance": "Sharer's distance",
    "domain_distance": "Site's distance",
    "time_gap": "Time from the event",
    "expertise": "Site's expertise",
    "retrievability": "Easy to find",
    "broad_reputation": "Site cited on the subject",
    "narrow_reputation": "Site cited on the event",
    "scarcity": "Rare site",
    "domain_rating": "Your rating of the site",
    "unarchived": "Not archived yet",
}
_NOTICEABLE = 0.01  # of a score
_TELLING = 60  # characters
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")


@dataclass(frozen=True, slots=True)
class Part:
    label: str
    evidence: str
    value: float | None = None
    share: float = 0  # of the weights that count for this seed
    less_is_better: bool = False
    pull: float = 0  # how far it moves the score from that of an average seed


def label_of(proxy: str) -> str:
    return LABELS.get(proxy, proxy)


def score_parts(seed: Row, ranking: Row | None) -> list[Part]:
    """The weightiest first, then what has no weight, then what is not known."""
    if not ranking or not seed["proxies"]:
        return []
    footings = {name: Normalizer(**ranking.get("footings", {}).get(name, {})) for name in ranking["weights"]}
    counting = {name: footing(seed["proxies"].get(name)) for name, footing in footings.items()}
    total = sum(ranking["weights"][name] for name, value in counting.items() if value is not None)
    parts = []
    for name, measured in seed["proxies"].items():
        label, evidence = label_of(name), seed["evidence"][name]
        if (value := counting.get(name)) is None:
            parts.append(Part(label, evidence, measured))
            continue
        share, is_flipped = ranking["weights"][name] / total, name in ranking["flipped"]
        lead = 0 if measured is None else value - (footings[name](ranking["means"][name]) or 0)
        evidence += f" (counted as {value:.2f})" if value != measured else ""
        parts.append(
            Part(label, evidence, measured, share, is_flipped, share * (-lead if is_flipped else lead))
        )
    return sorted(parts, key=lambda part: (-part.share, part.value is None))


def main_reasons(seed: Row, ranking: Row | None, most: int = 2) -> list[Part]:
    """What sets this seed apart from the others, for better or worse."""
    parts = score_parts(seed, ranking)
    if seed["learned"]:
        parts.append(Part("Your decisions", seed["learned"], pull=seed["score"] - seed["profile_score"]))
    strongest = sorted(parts, key=lambda part: -abs(part.pull))[:most]
    return strongest[:1] + [part for part in strongest[1:] if abs(part.pull) >= _NOTICEABLE]


def gist(seed: Row) -> str:
    """The page's description, or else how its text begins, without the title that the row has already."""
    title = " ".join((seed["title"] or "").split())
    if (text := " ".join((seed["description"] or seed["opening"] or "").split())) == title:
        return ""
    return text if seed["description"] else text.removeprefix(f"{title} ")


def sharers_words(share: Row) -> str:
    """Without addresses, which say nothing that the row does not."""
    for text in (share["context"], share["anchor"]):
        words = " ".join(_ADDRESS.sub(" ", text or "").split())
        if any(map(str.isalnum, words)):
            return words
    return ""


def best_quote(shares: Iterable[Row], title: str | None) -> str:
    """The first that is long enough to say something, and does more than repeat the title."""

    def worth(quote: str) -> tuple[bool, int]:
        return bool(quote) and quote.casefold() not in (title or "").casefold(), min(len(quote), _TELLING)

    return max(map(sharers_words, shares), key=worth, default="")
