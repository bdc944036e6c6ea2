"""How much editorial work went into the post or micro-collection that shared a seed."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from ...core.models.seeds import Candidate, Measure, Share
from ...core.models.social import PostClass
from ...core.wording import counted
from ..ranking.scales import saturating
from .sharers import NOT_SHARED, ONLY_FURNITURE, is_listed

_GATHERING, _ANNOTATION, _FORM = 0.4, 0.4, 0.2
_MORE_LINKS_FOR_HALF = 4
_CHARACTERS_FOR_HALF = 200
_WIKI, _SERIES, _REPLY, _POST = (
    "a page edited by many",
    "one author's series of posts",
    "a reply in a conversation",
    "a single post",
)
_FORM_VALUES = {_WIKI: 1.0, _SERIES: 1.0, _REPLY: 0.5, _POST: 0.0}
_ONLY_LISTED = Measure(None, "only on the curator's own list")


class Effort:
    def __init__(self, seeds: Sequence[Candidate]) -> None:
        links: dict[str, list[Share]] = defaultdict(list)
        series: dict[str, int] = defaultdict(int)
        for seed in seeds:
            # One seed may be spelt several ways in a post.
            posts = {s.post_id: s for s in seed.shares if not s.furniture and not is_listed(s)}
            for post, share in posts.items():
                links[post].append(share)
            for thread in {s.thread_id for s in posts.values() if PostClass.PNA1 in s.post_classes}:
                series[thread] += 1
        self._posts = {post: _of_post(shares, series) for post, shares in links.items()}

    def __call__(self, seed: Candidate) -> Measure:
        """That of the most painstaking post."""
        found = [self._posts[s.post_id] for s in seed.shares if not s.furniture and not is_listed(s)]
        if found:
            return max(found, key=lambda measure: measure.value or 0)
        if any(map(is_listed, seed.shares)):
            return _ONLY_LISTED
        return ONLY_FURNITURE if seed.shares else NOT_SHARED


def _of_post(links: list[Share], series: dict[str, int]) -> Measure:
    form = _form(links[0].post_classes)
    gathered = series[links[0].thread_id] if form == _SERIES else len(links)
    # Addresses take up much of a post's text, and are nobody's writing.
    prose = links[0].post_length - sum(len(link.url) for link in links)
    labels = sum(len(link.anchor) for link in links if " " in link.anchor)
    return _effort(form, gathered, round(max(prose, labels) / len(links) / 10) * 10)


def _form(classes: tuple[str, ...]) -> str:
    if PostClass.P1AN in classes:
        return _WIKI
    if PostClass.PNA1 in classes:
        return _SERIES
    return _REPLY if PostClass.PNAN in classes and PostClass.P1A1 not in classes else _POST


@lru_cache(maxsize=8192)
def _effort(form: str, links: int, characters: int) -> Measure:
    value = (
        _GATHERING * saturating(links - 1, _MORE_LINKS_FOR_HALF)
        + _ANNOTATION * saturating(characters, _CHARACTERS_FOR_HALF)
        + _FORM * _FORM_VALUES[form]
    )
    return Measure(value, f"{form} with {counted(links, 'link')}, about {characters:,} characters to a link")
