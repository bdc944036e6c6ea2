"""Which shared pages are one, though their page keys differ and no redirect joins them.

It takes two things: URLs that are related, and pages that show the same. The less a page shows, the more its
URL must say. A missed merge costs a duplicate; a wrong one loses a page.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...core.models.merges import PageMerge, ShownPage
from ...core.models.seeds import Liveness
from ...core.urls.identity import page_key, without_tracking
from ...core.urls.wrappers import carried_url, is_archive, wrapper_of
from .duplicates import headline, is_long, similarity, tokens
from .liveness import hidden_without_browser
from .url_shapes import Shape, may_be_one_page, shape_of

_SAME_TEXT = 0.85
_SAME_SHORT_TEXT = 0.7  # a word that differs spoils a larger share of its runs
_OTHER_TEXT = 0.3
_SENTENCE_WORDS = 5
_HEADLINE_WORDS = 4
_MOST_COMPARED = 20  # which keeps the work linear
_MAY_BE_THERE = (Liveness.LIVE, Liveness.BLOCKED, None)
_WIKI_PAGE = re.compile(r"[^/]+/wiki/[^?#]+")

_Pair = tuple[str, str]


@dataclass(frozen=True, slots=True)
class _Page:
    shown: ShownPage
    key: str  # of its URL
    shape: Shape
    title: tuple[str, ...]
    headline: tuple[str, ...]
    original: str | None  # the key of the page that it wraps

    @property
    def is_read(self) -> bool:
        shown = self.shown
        is_shell = hidden_without_browser(shown.liveness_detail)
        return shown.liveness == Liveness.LIVE and bool(self.title) and not is_shell


def merges(shown: Iterable[ShownPage], fixed: Collection[str], withheld: Collection[str]) -> list[PageMerge]:
    """`fixed` has the URLs that seeds must keep, and `withheld` the keys of the withheld pages."""
    pages = sorted(map(_page, shown), key=_preference)
    own = [page for page in pages if page.is_read and not page.original and not is_archive(page.shown.url)]
    generic = _generic_titles(own)
    kept = {page_key(url): url for url in sorted(fixed, reverse=True)}
    kept |= {page.key: page.shown.url for page in pages if page.shown.url in fixed}
    # A page with a cleaner URL than was shared, or than it must keep, needs a row even if it is alone.
    renamed = (p for p in pages if p.shown.key != p.key or kept.get(p.key, p.shown.url) != p.shown.url)
    groups = _joined(
        [
            *((page.shown.key, page.key) for page in renamed),
            *_by_wrapper(pages),
            *_by_short_copy(pages, own),
            *_alike(own, lambda page: (page.shape.place, page.headline), _are_editions, generic),
            *_alike(own, lambda p: (p.shown.stated_key or p.key, p.headline), _are_stated, generic),
            *_alike(own, _wiki_title, _are_one_article, generic),
            *_with_withheld(pages, withheld),
        ]
    )
    members = _grouped((p for p in pages if p.shown.key in groups), lambda p: groups[p.shown.key][0])
    hidden = {groups[key][0] for key in withheld if key in groups}
    return [
        row
        for name, group in members.items()
        for row in _rows(groups[group[0].shown.key], group, kept, name in hidden)
    ]


def _page(shown: ShownPage) -> _Page:
    key, wrapper = page_key(shown.url), wrapper_of(shown.url)
    original = page_key(wrapper.original) if wrapper else shown.stated_key if is_archive(shown.url) else None
    title = shown.title or ""
    return _Page(shown, key, shape_of(key), tuple(tokens(title)), tuple(headline(title)), original)


def _preference(page: _Page) -> tuple[object, ...]:
    """A copy stands for its original only if that is gone or out of reach."""
    shown, shape = page.shown, page.shape
    return (
        shown.liveness not in _MAY_BE_THERE,
        bool(page.original) or is_archive(shown.url),
        shown.liveness != Liveness.LIVE,
        not page.title,
        shown.stated_key is not None,
        len(shape.parameters),
        len(set(page.title) ^ shape.words) if _WIKI_PAGE.fullmatch(page.key) else 0,
        len(page.key),
        without_tracking(shown.url) != shown.url,
        shown.url.startswith("http:"),
        sum(map(str.isupper, page.key)),
        shown.url,
        shown.page_key,
    )


def _rows(
    keys: list[str], group: list[_Page], kept: dict[str, str], is_withheld: bool
) -> Iterator[PageMerge]:
    """Each URL that is kept has a row of its own, and the other pages join the best of those."""
    own = {page.shown.key for page in group}
    faces: dict[str, _Page] = {}
    for page in group:
        if url := kept.get(page.shown.key) or (page.key not in own and kept.get(page.key)):
            faces.setdefault(url, page)
    url, face = next(iter(faces.items()), (group[0].shown.url, group[0]))
    apart = {page.shown.key: url for url, page in faces.items()} if len(faces) > 1 and not is_withheld else {}
    for key in keys:
        if key in apart:
            yield PageMerge(key=key, seed=key, url=apart[key])
        else:
            seed = face.shown.key if apart else face.key
            yield PageMerge(key=key, seed=seed, url=url if key == face.shown.key else None)


def _joined(pairs: Iterable[_Pair]) -> dict[str, list[str]]:
    """Each key with all that it is joined to."""
    groups: dict[str, list[str]] = {}
    for pair in pairs:
        smaller, larger = sorted((groups.setdefault(key, [key]) for key in pair), key=len)
        if smaller is not larger:
            larger += smaller
            groups |= dict.fromkeys(smaller, larger)
    return groups


def _by_wrapper(pages: Sequence[_Page]) -> Iterator[_Pair]:
    named = {key: page for page in reversed(pages) for key in (page.shown.page_key, page.shown.key, page.key)}
    for page in pages:
        if page.original:
            first = named.setdefault(page.original, page)
            if first is not page and not _is_other_version(page, first):
                yield page.key, first.key
                if page.is_read and first.shown.liveness not in _MAY_BE_THERE:
                    named[page.original] = page
            elif first is page and "/" in page.original:  # a front page's copy shows another day's news
                yield page.key, page.original
        elif page.is_read and (inner := carried_url(page.shown.url)):
            other = named.get(page_key(inner))
            is_elsewhere = other and other.shape.brand != page.shape.brand
            if other and is_elsewhere and _is_copy_of(page, other):
                yield page.key, other.key


def _is_other_version(copy: _Page, first: _Page) -> bool:
    """Two copies of a page that is gone are all that is left of it, so both stay if their texts differ."""
    if not (first.original and first.is_read and copy.is_read):
        return has_changed(copy.shown, first.shown)
    if copy.shown.sketch and first.shown.sketch:
        return similarity(copy.shown.sketch, first.shown.sketch) <= _OTHER_TEXT
    one, two = _own_words(copy), _own_words(first)
    return min(len(one), len(two)) >= _SENTENCE_WORDS and 2 * len(one & two) < len(one | two)


def has_changed(copy: ShownPage, original: ShownPage) -> bool:
    """Whether an archive's copy shows something that its URL has ceased to show, as a front page's does."""
    if not (copy.sketch and original.liveness == Liveness.LIVE and original.title):
        return False
    if original.sketch and similarity(copy.sketch, original.sketch) > _OTHER_TEXT:
        return False
    then, now = set(tokens(copy.title or "")), set(headline(original.title))
    is_front_page = not shape_of(page_key(original.url)).segments
    return is_front_page or (bool(original.sketch) and 2 * len(then & now) < len(now))


def _by_short_copy(pages: Sequence[_Page], own: Sequence[_Page]) -> Iterator[_Pair]:
    """An archive's short link that names no original is a copy of the one page that has its title."""
    titled = _grouped(own, lambda page: page.title)
    for page in pages:
        if page.is_read and not page.original and is_archive(page.shown.url):
            others = titled.get(page.title, [])
            if len({other.shape.place for other in others}) == 1 and _is_copy_of(page, others[0]):
                yield page.key, others[0].key


def _is_copy_of(page: _Page, other: _Page) -> bool:
    one, two = page.shown.sketch, other.shown.sketch
    is_alike = similarity(one, two) > _OTHER_TEXT if one and two else _is_named_by_title(other)
    return is_alike and page.headline == other.headline and len(page.headline) >= _HEADLINE_WORDS


def _is_named_by_title(page: _Page) -> bool:
    return page.shape.is_article or page.shape.echoes(page.headline)


def _with_withheld(pages: Sequence[_Page], withheld: Iterable[str]) -> Iterator[_Pair]:
    """A withheld page is never fetched, so nothing could prove its other URLs. Their shape must do."""
    shapes = {key: shape_of(key) for key in sorted(withheld)}
    placed = _grouped(pages, lambda page: page.shape.place) if shapes else {}
    for key, shape in shapes.items():
        for page in placed.get(shape.place, ()) if shape.is_article else ():
            if page.key != key and may_be_one_page(shape, page.shape, has_text=False):
                yield page.key, key


def _generic_titles(pages: Sequence[_Page]) -> set[Hashable]:
    """A title that a site gives to pages in several places says nothing of any of them."""
    titled = _grouped(pages, lambda page: (page.shape.brand, page.title))
    return {
        name
        for name, group in titled.items()
        if len({shape_of(page.shown.stated_key or page.key).place for page in group}) > 2
    }


def _grouped(pages: Iterable[_Page], name: Callable[[_Page], Hashable]) -> dict[Hashable, list[_Page]]:
    groups: defaultdict[Hashable, list[_Page]] = defaultdict(list)
    for page in pages:
        groups[name(page)].append(page)
    return groups


def _alike(
    pages: Sequence[_Page],
    name: Callable[[_Page], Hashable],
    are_one: Callable[[_Page, _Page, bool], bool],
    generic: set[Hashable],
) -> Iterator[_Pair]:
    """A page must match every page of the set that it joins, so that a third cannot link two that differ."""
    for group in _grouped(pages, name).values():
        sets: list[list[_Page]] = []
        for page in group:
            is_generic = (page.shape.brand, page.title) in generic or page.shape.is_site_name(page.headline)
            for found in sets[:_MOST_COMPARED]:
                others = (other for other in found[:_MOST_COMPARED] if other.key != page.key)
                if all(_show_the_same(page, other) and are_one(page, other, is_generic) for other in others):
                    found.append(page)
                    break
            else:
                sets.append([page])
        yield from (
            (one.key, other.key) for found in sets for one, other in pairwise(found) if one.key != other.key
        )


def _show_the_same(one: _Page, other: _Page) -> bool:
    """Whether they differ by no more than an advert or an edition's name would make them."""
    sketches = (one.shown.sketch or "", other.shown.sketch or "")
    if all(map(is_long, sketches)):
        return similarity(*sketches) >= _SAME_TEXT
    if all(sketches) and similarity(*sketches) < _SAME_SHORT_TEXT:
        return False
    is_other_host = one.shape.host != other.shape.host and len(one.headline) >= _HEADLINE_WORDS
    if one.title != other.title and not is_other_host:  # an edition adds its own name to the headline
        return False
    # In a short text, a price or a date may be all that tells two pages apart.
    first, second = _own_words(one), _own_words(other)
    odd = first ^ second
    has_other_numbers = all(any(word.isdigit() for word in odd & each) for each in (first, second))
    return len(odd) <= (1 - _SAME_TEXT) * len(first | second) and not has_other_numbers


def _own_words(page: _Page) -> set[str]:
    return set(tokens(page.shown.text or "")) - set(page.title)


def _has_text(one: _Page, other: _Page) -> bool:
    return bool(one.shown.sketch and other.shown.sketch)


def _are_editions(one: _Page, other: _Page, is_generic: bool) -> bool:
    """One path on hosts of one name, or under different parameters."""
    has_text, first, second = _has_text(one, other), one.shape, other.shape
    says_something = has_text or len(_own_words(one)) >= _SENTENCE_WORDS
    is_titled = len(one.headline) >= _HEADLINE_WORDS - 1 and not is_generic
    is_identical = one.shown.static_digest and one.shown.static_digest == other.shown.static_digest
    if not may_be_one_page(first, second, has_text=has_text or bool(is_identical and says_something)):
        return False
    if is_identical and (says_something or is_titled):
        return True
    # One line of a template may be all that a parameter or a subdomain changes.
    is_stated = (one.shown.stated_key or one.key) == (other.shown.stated_key or other.key)
    is_plain = first.untracked == second.untracked
    if not (is_stated or (is_plain and first.subdomain == second.subdomain) or _have_one_text(one, other)):
        return False
    if has_text:
        # Where scripts fill a template, the template's text is the same for every value of a parameter.
        return is_plain or first.is_article or (is_long(one.shown.sketch) and not is_generic)
    if says_something and is_titled and (is_plain or _is_named_by_title(one)):
        return True
    # A shell that scripts fill has the same title whatever its parameters, but does not show it.
    is_shown = all(set(page.headline) <= set(tokens(page.shown.text or "")) for page in (one, other))
    is_telling = is_titled or (first.host == second.host and not is_generic)
    return (is_plain or first.is_article) and is_shown and is_telling and _is_named_by_title(one)


def _have_one_text(one: _Page, other: _Page) -> bool:
    return (
        one.shown.text == other.shown.text if _has_text(one, other) else _own_words(one) == _own_words(other)
    )


def _are_stated(one: _Page, other: _Page, is_generic: bool) -> bool:
    """Pages with one canonical link. Themes get it wrong, so it is never proof by itself."""
    if one.shape.place == other.shape.place or one.shape.contradicts(other.shape):
        return False
    stated = shape_of(one.shown.stated_key or one.key)
    return not is_generic and (_has_text(one, other) or stated.echoes(one.headline))


def _wiki_title(page: _Page) -> Hashable:
    return (page.shape.host, page.title) if _WIKI_PAGE.fullmatch(page.key) else page.key


def _are_one_article(one: _Page, other: _Page, _is_generic: bool) -> bool:
    """A wiki serves an article under each of its former names, with no redirect."""
    return one.shape.echoes(one.title) or other.shape.echoes(one.title)


def is_same_page(one: ShownPage, other: ShownPage) -> bool:
    """Whether a page and what its URL gives without some parameters prove to be one."""
    first, second = _page(one), _page(other)
    return (
        first.is_read
        and second.is_read
        and first.headline == second.headline
        and _show_the_same(first, second)
        and _are_editions(first, second, first.shape.is_site_name(first.headline))
    )
