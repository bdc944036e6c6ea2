"""Finding the sites that are about the event, each of which is better taken whole than page by page.

Shared pages alone cannot tell: those of a town's newspaper are all on the topic too. So a site must also
name the event, in its host name, in a folder's name or on its home page.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

from ..core.models.seeds import Candidate, Liveness, TopicSpec
from ..core.models.sites import site_key
from ..core.urls import bare_host, hostname, origin, path_of
from ..core.wording import quoted
from .geo.places import fold, gazetteer
from .pages.spam import FLAGGED
from .relevance.terms import read_run, terms, words

_ON_TOPIC = 0.5  # of the relevance of the collection's best pages
_BEST_PAGES = 0.05  # their share of the collection
_NEARLY_ALL = 0.75
_FEWEST_ON_A_HOST, _FEWEST_IN_DOUBT = 2, 3
_DEEPEST_FOLDER = 4
_LONGEST_FOLDER_NAME = 5  # words; a longer one is an article's
_OFTEN_ALONE = 0.4
_ALWAYS_CAPITALISED = 0.9
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d_]+")
# Beside the name of a place, these name its council, its newspaper or its guide.
_GENERAL = """
    borough bulletin chamber chronicle city college community council county courier daily district echo
    examiner express gazette gov government guide herald journal library live local mail municipal news
    observer official online police post press radio school schools star sun telegraph times today tourism
    town township tribune tv university village visit weekly welcome
    ayuntamiento comune diario gemeente gemeinde mairie stadt ville zeitung
"""
_GENERAL_WORDS = frozenset(_GENERAL.split())
_NOT_SITES_WITHIN = ("news", "shop")  # the folders of these genres only file their pages


@dataclass(frozen=True, slots=True)
class EventSite:
    home: str
    scope: str  # prefix, host or domain
    reason: str
    seeds: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HomePage:
    title: str = ""
    description: str = ""


def event_sites(
    seeds: Sequence[Candidate],
    relevance: Sequence[float | None],
    topic: TopicSpec,
    home_pages: Mapping[str, HomePage] | None = None,
) -> list[EventSite]:
    """No seed is in two of them. `home_pages` are by `site_key`, and add to those that are seeds."""
    live = {
        seed.seed: 0 if (seed.spam or 0) >= FLAGGED else value
        for seed, value in zip(seeds, relevance, strict=True)
        if seed.liveness == Liveness.LIVE and value is not None
    }
    if not any(live.values()):
        return []
    least = _ON_TOPIC * sorted(live.values(), reverse=True)[int(_BEST_PAGES * sum(map(bool, live.values())))]
    on_topic = {key for key, value in live.items() if value >= least}
    event = _EventName(topic, [seed for seed in seeds if seed.seed in on_topic])
    found, taken = [], set[str]()
    for home, scope, members in _places(seeds, {seed.site for seed in event.pages}, event):
        read, good = sum(s.seed in live for s in members), [s for s in members if s.seed in on_topic]
        if not good or len(good) < _NEARLY_ALL * read or any(seed.seed in taken for seed in members):
            continue
        own = next((s for s in members if s.seed in live and _is_home(s.url, home)), None)
        page = (home_pages or {}).get(site_key(home)) or (
            own and HomePage(own.title or "", own.description or "")
        )
        if sign := _sign(event, home, scope, page, good):
            found.append(EventSite(home, scope, f"{sign}, and {_share(len(good), read)}", _keys(members)))
            taken.update(_keys(members))
    return found


def _keys(seeds: Sequence[Candidate]) -> tuple[str, ...]:
    return tuple(sorted(seed.seed for seed in seeds))


def _share(good: int, read: int) -> str:
    if read <= 2:
        return f"{'its one live seed is' if read == 1 else 'both its live seeds are'} on the topic"
    return f"{'all' if good == read else good} of its {read:,} live seeds are on the topic"


def _is_home(url: str, home: str) -> bool:
    rest = site_key(url).removeprefix(site_key(home).rstrip("/")).lstrip("/")
    return "?" not in url and rest.partition(".")[0] in ("", "index")


class _EventName:
    """The topic's words, and how the pages on the topic use them."""

    def __init__(self, topic: TopicSpec, pages: Sequence[Candidate]) -> None:
        self.pages, self._place = pages, set(terms(topic.place))
        self._spellings = {term: word for term, word, _ in read_run(topic.topic) if not term.isdigit()}
        self._years = set(_YEAR.findall(topic.topic))

    def in_name(self, name: str) -> set[str]:
        """The topic's terms in a name whose words may run together."""
        if self._years and not self._years.issuperset(_YEAR.findall(name)):
            return set()
        joined = "".join(words(name))
        return {term for term in self._spellings if term in joined}

    def in_text(self, text: str) -> set[str]:
        return self._spellings.keys() & terms(text)

    def spelled(self, found: set[str]) -> list[str]:
        return [word for term, word in self._spellings.items() if term in found]

    def is_whole(self, found: set[str]) -> bool:
        return len(found) == len(self._spellings) > 1

    def is_most(self, found: set[str]) -> bool:
        """Whether they say both which and what: "Millbrook dam" does, but not "Mill Creek" or "dam burst"."""
        if len(found) < max(2, len(self._spellings) / 2) or self._is_place(found):
            return False
        return bool(found - self._proper) and bool(found & self._proper or not self._proper)

    def stands_alone(self, found: set[str]) -> bool:
        """Whether titles often call the event by this name alone, as they do a storm but not a town."""
        if not found or not found <= self._proper or self._is_place(found):
            return False
        using = [title for title in self._titles if found <= title]
        return bool(using) and using.count(found) >= _OFTEN_ALONE * len(using)

    def is_general(self, name: str, title: str) -> bool:
        """Whether a site calls itself a town's, or a newspaper."""
        rest = "|".join(words(name))
        for word in self._spellings.values():
            rest = rest.replace(word, "|")
        parts = {part.removeprefix("the").removesuffix("of") for part in rest.split("|")}
        return bool(_GENERAL_WORDS.difference(self._spellings.values()) & {*parts, *words(title)})

    def _is_place(self, found: set[str]) -> bool:
        name = fold(" ".join(self.spelled(found)))
        return found <= self._place or name in gazetteer().towns or name in gazetteer().areas

    @cached_property
    def _titles(self) -> list[set[str]]:
        return [self.in_text(page.title or "") for page in self.pages]

    @cached_property
    def _proper(self) -> set[str]:
        """The terms that are capitalised even inside a sentence."""
        uses, capitalised = Counter[str](), Counter[str]()
        for text in (text for page in self.pages for text in (page.title, page.description) if text):
            written = _WORD.findall(text)
            if 2 * sum(map(str.islower, written)) >= len(written):  # not in title case
                for place, word in enumerate(written):
                    for term in self.in_text(word) if place or word.islower() else ():
                        uses[term] += 1
                        capitalised[term] += not word.islower()
        return {term for term, count in uses.items() if capitalised[term] >= _ALWAYS_CAPITALISED * count}


def _places(
    seeds: Sequence[Candidate], sites: set[str], event: _EventName
) -> Iterator[tuple[str, str, list[Candidate]]]:
    """The home, scope and seeds of each domain, host and folder that could be a site, the widest first."""
    by_site = defaultdict[str, list[Candidate]](list)
    for seed in sorted((seed for seed in seeds if seed.site in sites), key=lambda seed: seed.seed):
        by_site[seed.site].append(seed)
    for site, members in by_site.items():
        within = defaultdict[tuple[str, str], list[Candidate]](list)
        for seed in members:
            folders = f"{path_of(seed.url).removesuffix('/')}/".split("/")[1:-1][:_DEEPEST_FOLDER]
            for depth in range(len(folders) + 1):
                within[bare_host(seed.url), "".join(f"{name}/" for name in folders[:depth])].append(seed)
        if len({host for host, _ in within}) > 1 and event.in_name(site.partition(".")[0]):
            yield f"{members[0].url.partition(':')[0]}://{site}/", "domain", members
        for (_, path), inside in sorted(within.items(), key=lambda place: len(place[0][1])):
            if "//" not in path:  # or the path holds another site's URL
                start = Counter(origin(seed.url) for seed in inside).most_common(1)[0][0]
                yield f"{start}/{path}", "prefix" if path else "host", inside


def _sign(
    event: _EventName, home: str, scope: str, page: HomePage | None, good: Sequence[Candidate]
) -> str | None:
    """How the site names the event, in words. `good` are its pages on the topic."""
    pages, is_folder = len({seed.title or seed.seed for seed in good}), scope == "prefix"
    name = unquote(home.split("/")[-2]) if is_folder else hostname(home).rpartition(".")[0]
    named, title = event.in_name(name), page.title if page else ""
    has = f"its name has {quoted(event.spelled(named))}"
    if is_folder:
        is_filing = good[0].genre in _NOT_SITES_WITHIN
        is_article = len(words(name)) > _LONGEST_FOLDER_NAME or not (named or good[0].genre == "blog")
        if is_filing or is_article or pages < _FEWEST_IN_DOUBT:
            return None
    if pages < _FEWEST_ON_A_HOST:
        return has if page and event.is_whole(named) else None
    if event.is_whole(named) or event.is_most(named):
        return has
    if event.is_general(name, ""):
        return None
    is_general = event.is_general(name, title)
    if event.is_whole(titled := event.in_text(title)) or (not is_general and event.is_most(titled)):
        return f"its home page's title has {quoted(event.spelled(titled))}"
    if is_general or pages < _FEWEST_IN_DOUBT:
        return None
    if page and event.is_whole(said := event.in_text(f"{title} {page.description}")):
        return f"its home page's title and description have {quoted(event.spelled(said))}"
    return has if (page or not is_folder) and event.stands_alone(named) else None
