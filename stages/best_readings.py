"""Which URL to read a shared page by: a working spelling, a stub's target, an original, a clean form."""

from collections.abc import Awaitable, Callable, Container, Sequence
from dataclasses import dataclass, replace

from ..core.models.merges import ShownPage
from ..core.models.seeds import Liveness, SeedPage
from ..core.urls import bare_host, path_of
from ..core.urls.identity import page_key, without_tracking
from ..core.urls.wrappers import Wrapper, is_archive, wrapper_of
from ..extract.html.document import Document
from ..extract.pages.notice_pages import find_forwarding
from ..quality.pages.duplicates import headline
from ..quality.pages.liveness import Landing, landing
from ..quality.pages.merges import has_changed, is_same_page
from ..quality.pages.url_shapes import shape_of, without_idle_parameters

ONLY_FORWARDS = "the page only redirects, by a script or a refresh"

_SPELLINGS_TRIED = 4  # one without tracking parameters, and three that were shared
_MOST_STUBS = 3
_WORKING = {Liveness.LIVE: 0, Liveness.BLOCKED: 1}  # a refusal tells that the page may be there
_GONE = (Liveness.DEAD, Liveness.SOFT_404, Liveness.PARKED)


@dataclass(frozen=True, slots=True)
class Reading:
    page: SeedPage
    onward: str | None = None  # where it redirects by a script
    wrapper: Wrapper | None = None
    cleaner: tuple[str, ...] = ()  # shorter URLs that may give the same page, best first


Read = Callable[[str], Awaitable[Reading]]


def reading_of(page: SeedPage, document: Document | None) -> Reading:
    wrapper, stated = wrapper_of(page.url), None
    if document and page.liveness_detail == ONLY_FORWARDS and (forwarding := find_forwarding(document)):
        return Reading(page, forwarding.target, wrapper)
    if document and page.liveness == Liveness.LIVE and not wrapper:
        if is_archive(page.url):  # a copy under a short link states its long form
            wrapper = next(filter(None, map(wrapper_of, _stated_urls(document))), None)
        else:
            stated = _canonical_key(page.url, document)
    if wrapper:
        return Reading(replace(page, stated_key=page_key(wrapper.original)), wrapper=wrapper)
    page = replace(page, stated_key=stated)
    return Reading(page, cleaner=_cleaner_urls(page))


def _cleaner_urls(page: SeedPage) -> tuple[str, ...]:
    """A script may read a parameter that the server ignores, so an unknown one is doubted only with cause."""
    if page.liveness in _GONE:
        return tuple({without_idle_parameters(without_tracking(page.url), unknown_too=False)} - {page.url})
    if page.liveness != Liveness.LIVE:
        return ()
    if "?" not in (plain := without_tracking(page.url)):
        return (plain,) if plain != page.url else ()
    shape = shape_of(page_key(plain))
    is_stated = bool(page.stated_key) and shape_of(page.stated_key or "").place == shape.place
    is_named = shape.is_article or shape.echoes(headline(page.title))
    is_doubted = is_stated or bool(page.static_digest or (is_named and page.published))
    bare = without_idle_parameters(plain, unknown_too=is_doubted)
    return tuple(dict.fromkeys(url for url in (bare if page.title else plain, plain) if url != page.url))


def _stated_urls(document: Document) -> list[str]:
    tree = document.tree
    nodes = (tree.css_first(f"link[rel={name}]") for name in ("canonical", "bookmark"))
    written = [node.attrs.get("href") for node in nodes if node]
    written += [node.attrs.get("content") for node in tree.css('meta[property="og:url"]')[:1]]
    return [url for each in written if each and (url := document.resolve(each))]


def _canonical_key(url: str, document: Document) -> str | None:
    """Themes often give the front page's URL, and a syndicated copy gives another site's. Neither counts."""
    stated = next(iter(_stated_urls(document)), None)
    if stated is None or "#" in url or (key := page_key(stated)) == page_key(url):
        return None
    is_front_page = path_of(stated) == "/" and "?" not in key
    return None if is_front_page or shape_of(key).brand != shape_of(page_key(url)).brand else key


async def best_reading(urls: Sequence[str], read: Read, withheld: Container[str]) -> SeedPage:
    """The row for a page with these spellings. Its `url` is the cleanest that proved to give the page."""
    readings: list[Reading] = []
    for url in urls[:_SPELLINGS_TRIED]:
        readings.append(await _past_stubs(await read(url), read))
        if readings[-1].page.liveness == Liveness.LIVE:
            break
    reading = min(readings, key=lambda each: _WORKING.get(each.page.liveness, len(_WORKING)))
    page = reading.page
    if reading.wrapper:
        return await _unwrapped(page, reading.wrapper, read)
    for url in reading.cleaner:
        if url in withheld:
            return replace(page, stated_key=page_key(url))
        if _is_clean_form(page, other := (await read(url)).page):
            return _in_place_of(page, other)
    return page


def _is_clean_form(page: SeedPage, other: SeedPage) -> bool:
    one, two = page_key(page.url), page_key(other.url)
    first, second = shape_of(one), shape_of(two)
    if first.place != second.place or len(other.url) > len(page.url) + 1:
        return False
    if page.liveness in _GONE:  # with nothing to compare, the names of the parameters must do
        is_likely = other.liveness in _GONE or (other.liveness == Liveness.LIVE and first.is_article)
        return is_likely and first.untracked == second.untracked
    if one == two:
        return other.liveness == Liveness.LIVE
    return is_same_page(ShownPage.of(page), ShownPage.of(other))


def _in_place_of(page: SeedPage, other: SeedPage) -> SeedPage:
    """`landed_key` is for redirects alone, since old decisions on those hold for both ends."""
    return replace(other, landed_key=page.landed_key)


async def _past_stubs(first: Reading, read: Read) -> Reading:
    """A stub gives way to its target only if that can be taken for the same page, as after a redirect."""
    last, seen = first, {first.page.url}
    while last.onward and last.onward not in seen and len(seen) <= _MOST_STUBS:
        seen.add(last.onward)
        last = await read(last.onward)
    if last is first or last.page.liveness_detail == ONLY_FORWARDS:
        return first
    stub, target = first.page, last.page
    place = landing(stub.url, target.url)
    # A site that renames an article leaves a stub for that article alone.
    is_renamed = bare_host(stub.url) == bare_host(target.url) and shape_of(page_key(target.url)).is_article
    is_likely = place is Landing.LIKELY_SAME or (place is Landing.UNSURE and is_renamed)
    is_same = place is Landing.SAME or (is_likely and target.liveness == Liveness.LIVE)
    if is_same and target.record_id:
        return replace(last, page=_in_place_of(stub, target))
    liveness = {Landing.GATE: Liveness.BLOCKED, Landing.PARKED: Liveness.PARKED}.get(place, stub.liveness)
    detail = f"{ONLY_FORWARDS}, to {target.url}"
    stub = replace(stub, ended_key=target.ended_key, settled=target.settled)
    return Reading(replace(stub, liveness=liveness, liveness_detail=detail))


async def _unwrapped(copy: SeedPage, wrapper: Wrapper, read: Read) -> SeedPage:
    """The original, unless the copy is all that is left of what people shared."""
    original = (await _past_stubs(await read(without_tracking(wrapper.original)), read)).page
    if not original.record_id:  # it was not requested, so a later run must
        return replace(copy, ended_key=original.ended_key, settled=False)
    shows_it = wrapper.is_copy or shape_of(page_key(wrapper.original)).echoes(headline(copy.title))
    if copy.liveness != Liveness.LIVE or not shows_it:
        return _in_place_of(copy, original)
    if original.liveness == Liveness.BLOCKED:  # the copy tells ranking what a reader would find
        told = {name: getattr(copy, name) for name in ("title", "description", "text", "terms", "language")}
        return replace(_in_place_of(copy, original), **told)
    if original.liveness == Liveness.LIVE:
        if not has_changed(ShownPage.of(copy), ShownPage.of(original)):
            return _in_place_of(copy, original)
        fate = "shows something else"
    else:
        fate = f"is {'gone' if original.liveness in _GONE else 'out of reach'}: {original.liveness_detail}"
    detail = f"{copy.liveness_detail}, a copy of {wrapper.original}, which {fate}"
    return replace(copy, liveness_detail=detail, settled=copy.settled and original.settled)
