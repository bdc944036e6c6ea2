"""How easily a search would have found a seed, without reading any replies."""

from bisect import bisect_right
from collections.abc import Iterator

from ...core.models.seeds import Candidate, Measure
from ...core.models.social import PostClass
from .base import Inputs, Missing, Proxy
from .sharers import NOT_SHARED, is_listed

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


def _retrievability(inputs: Inputs) -> Iterator[Measure]:
    """No search engine is asked: the results are the links of P1A1 posts, in order of relevance."""
    pairs = list(zip(inputs.seeds, inputs.relevance, strict=True))
    hits = sorted(relevance for seed, relevance in pairs if relevance and _is_hit(seed))
    for seed, relevance in pairs:
        if relevance is None:
            yield _NO_QUERY
        elif not _is_hit(seed):
            yield NOT_SHARED if all(map(is_listed, seed.shares)) else _BURIED
        elif not relevance:
            yield _NO_MATCH
        else:
            page = (len(hits) - bisect_right(hits, relevance)) // _HITS_PER_PAGE
            yield _ON_PAGE[page] if page < _PAGES else _BEYOND


def _is_hit(seed: Candidate) -> bool:
    return any(PostClass.P1A1 in share.post_classes for share in seed.shares)


RETRIEVABILITY = Proxy("retrievability", "Easy to find", _retrievability, missing=Missing.MEAN)
