"""How much editorial work went into the post or micro-collection that shared a seed."""

from collections import defaultdict
from collections.abc import Iterator

from ...core.models.seeds import Candidate, Measure, Share
from ...core.models.social import PostClass
from ...core.wording import counted
from ..scales import saturating
from .base import NOT_SHARED, ONLY_NOISE, Inputs, Proxy, is_listed

# The weights of the number of links, the words about each, and the kind of post.
_GATHERING, _ANNOTATION, _FORM = 0.4, 0.4, 0.2
_MORE_LINKS_FOR_HALF = 4
_CHARACTERS_FOR_HALF = 200
_WIKI, _SERIES = "a page edited by many", "one author's series of posts"
_REPLY, _POST = "a reply in a conversation", "a single post"
_FORM_VALUES = {_WIKI: 1.0, _SERIES: 1.0, _REPLY: 0.5, _POST: 0.0}
_ONLY_LISTED = Measure(None, "only on the curator's own list")


def _efforts(inputs: Inputs) -> Iterator[Measure]:
    """Each seed takes the highest effort among the posts that share it."""
    links: dict[str, list[Share]] = defaultdict(list)
    series: dict[str, int] = defaultdict(int)
    for seed in inputs.seeds:
        posts = _posts(seed)
        for post, share in posts.items():
            links[post].append(share)
        for thread in {s.thread_id for s in posts.values() if PostClass.PNA1 in s.post_classes}:
            series[thread] += 1
    efforts = {post: _of_post(shares, series) for post, shares in links.items()}
    for seed in inputs.seeds:
        if found := [efforts[post] for post in _posts(seed)]:
            yield max(found, key=lambda measure: measure.value or 0)
        elif any(map(is_listed, seed.shares)):
            yield _ONLY_LISTED
        else:
            yield ONLY_NOISE if seed.shares else NOT_SHARED


def _posts(seed: Candidate) -> dict[str, Share]:
    """One share for each post, which may spell the seed's URL in several ways."""
    return {share.post_id: share for share in seed.shares if not share.furniture and not is_listed(share)}


def _of_post(links: list[Share], series: dict[str, int]) -> Measure:
    form = _form(links[0].post_classes)
    gathered = series[links[0].thread_id] if form == _SERIES else len(links)
    # URLs take up much of a post's text, but took no effort to write.
    prose = links[0].post_length - sum(len(link.url) for link in links)
    labels = sum(len(link.anchor) for link in links if " " in link.anchor)
    characters = round(max(prose, labels) / len(links) / 10) * 10
    value = (
        _GATHERING * saturating(gathered - 1, _MORE_LINKS_FOR_HALF)
        + _ANNOTATION * saturating(characters, _CHARACTERS_FOR_HALF)
        + _FORM * _FORM_VALUES[form]
    )
    evidence = f"{form} with {counted(gathered, 'link')}, about {characters:,} characters to a link"
    return Measure(value, evidence)


def _form(classes: tuple[str, ...]) -> str:
    if PostClass.P1AN in classes:
        return _WIKI
    if PostClass.PNA1 in classes:
        return _SERIES
    return _REPLY if PostClass.PNAN in classes and PostClass.P1A1 not in classes else _POST


EFFORT = Proxy("effort", "Sharer's effort", _efforts)
