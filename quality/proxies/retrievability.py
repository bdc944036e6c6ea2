"""How easily a search would have found a seed, without reading any replies."""

from bisect import bisect_right
from collections.abc import Sequence

from ...core.models.seeds import Candidate, Measure
from ...core.models.social import PostClass
from .sharers import is_listed

_HITS_PER_PAGE = 10
_PAGES = 20
_ON_PAGE = [
    Measure(1 / page, f"on page {page} of a search of the collection's opening posts")
    for page in range(1, _PAGES + 1)
]
_BEYOND = Measure(0.0, f"beyond page {_PAGES} of a search of the collection's opening posts")
_BURIED = Measure(0.0, "shared only in replies or wiki pages, which a search of posts does not show")
_NO_MATCH = Measure(0.0, "a search for the topic does not find it")
_NO_QUERY = Measure(None, "its relevance is not known")
_NO_POST = Measure(None, "not shared in any collected post")


class Retrievability:
    """No search engine is asked: the results are the links of P1A1 posts, in order of relevance."""

    def __init__(self, seeds: Sequence[Candidate], relevance: Sequence[float | None]) -> None:
        self._hits = sorted(v for seed, v in zip(seeds, relevance, strict=True) if v and _is_hit(seed))

    def __call__(self, seed: Candidate, relevance: float | None) -> Measure:
        if relevance is None:
            return _NO_QUERY
        if not _is_hit(seed):
            return _NO_POST if all(map(is_listed, seed.shares)) else _BURIED
        if not relevance:
            return _NO_MATCH
        page = (len(self._hits) - bisect_right(self._hits, relevance)) // _HITS_PER_PAGE
        return _ON_PAGE[page] if page < _PAGES else _BEYOND


def _is_hit(seed: Candidate) -> bool:
    return any(PostClass.P1A1 in share.post_classes for share in seed.shares)
