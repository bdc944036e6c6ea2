"""What the shape of a page key says: whose page it is, and which of its parameters may choose the page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from ...core.urls import registered_domain
from ...core.urls.identity import SHARED_HOSTS
from .duplicates import tokens

_CHOOSES = re.compile(
    r"(?:(?:article|story|news|post|item|doc|document|video|page|product|topic|thread|content|event|file"
    r"|record|entry|release|photo|image|cat|category|forum|old|cur)[_-]?(?:id|no|num|number)?)"
    r"|id|ids|p|pg|paged|v|q|search|keywords?|term|title|name|slug|path|url|tab|slide|img|pic|start|offset"
    r"|chapter|part|episode|year|month|week|day|date|version|rev|diff|sort|order|filter|tag|list|variant|sku|colou?r"
    r"|lang|language|locale|lng|hl|cl|tl|country|currency|state|city|zip|gid|key|token|code"
    r"|[^/]*/.*"  # a path in the query's place
)
# These names nearly always track, but not so surely that a page key could ignore them.
_TRACKS = re.compile(
    r"(?:[a-z]{1,8}[_.-]?)?(?:ref(?:err?er)?|src|source|campaign|cmp(?:id)?|medium|share[ds]?|trk|track(?:ing)?)"
    r"|(?:[a-z]{1,3}_|[a-z]|int|ext)?cid|mbid|xid|linkid|via|from|partner|usp|mobile|rss|feed|spm|smid|_r"
    r"|irpc|ito|spref|hpt"
)
# Any other subdomain may be another town's site, or another author's.
_EDITION = re.compile(r"www\d?|edition|international|intl|global|m|mobile|amp|us|uk|au")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?")
_IDENTIFIER = re.compile(r"\d{5}")
_WORD = re.compile(r"[^\W\d_]{2,}")
_SLUG_WORDS = 3
_COUNTER = re.compile(r"[1-9]\d{0,2}")


@dataclass(frozen=True, slots=True)
class Shape:
    host: str
    brand: str  # the name that example.com, edition.example.com and example.co.uk share
    subdomain: tuple[str, ...]  # less the labels that name an edition
    segments: tuple[str, ...]
    parameters: frozenset[tuple[str, str]]
    route: str

    @property
    def place(self) -> tuple[str, tuple[str, ...], str]:
        """The same for a page's editions. A number and a headline name an article in any section."""
        last = self.segments[-1:]
        is_unique = last and _IDENTIFIER.search(last[0]) and _is_slug(last[0])
        languages = tuple(filter(_LANGUAGE.fullmatch, self.segments[:-1]))
        return self.brand, (*languages, *last) if is_unique else self.segments, self.route

    @property
    def words(self) -> set[str]:
        return set(tokens(" ".join(self.segments)))

    @property
    def is_article(self) -> bool:
        return any(_IDENTIFIER.search(segment) or _is_slug(segment) for segment in self.segments)

    @property
    def untracked(self) -> set[tuple[str, str]]:
        """Its parameters, less the likely trackers. Where the path names no article, a number may."""
        likely = {pair for pair in self.parameters if _TRACKS.fullmatch(pair[0])}
        return set(self.parameters) - {pair for pair in likely if self.is_article or not pair[1].isdigit()}

    def echoes(self, headline: Sequence[str]) -> bool:
        """Whether the end of the path repeats a headline's words."""
        words = {word for word in tokens("".join(self.segments[-1:]).rsplit(".", 1)[0]) if len(word) > 2}
        return bool(words) and 2 * len(words.intersection(headline)) >= len(words)

    def is_site_name(self, headline: Sequence[str]) -> bool:
        name = "".join(headline).removeprefix("the")
        return name in ("".join(tokens(each)).removeprefix("the") for each in (self.brand, self.host))

    def contradicts(self, other: "Shape") -> bool:
        """Whether the two give different values to a parameter that chooses the page."""
        mine, theirs = dict(self.parameters), dict(other.parameters)
        return any(mine[name] != theirs[name] and _CHOOSES.fullmatch(name) for name in mine.keys() & theirs)


def _is_slug(segment: str) -> bool:
    return len(_WORD.findall(segment.rsplit(".", 1)[0])) >= _SLUG_WORDS


@lru_cache(maxsize=1024)
def shape_of(key: str) -> Shape:
    rest, _, route = key.partition("#")
    rest, _, query = rest.partition("?")
    host, *segments = rest.split("/")
    name, _, port = host.partition(":")
    domain = registered_domain(name) if name[-1:].isalpha() and not port else None
    labels = name.removesuffix(domain).split(".")[:-1] if domain else ()
    pairs = (pair.partition("=") for pair in query.split("&") if pair)
    return Shape(
        host,
        domain.partition(".")[0] if domain and domain not in SHARED_HOSTS else host,
        tuple(label for label in labels if not _EDITION.fullmatch(label)),
        tuple(unquote(segment).lower() for segment in segments if segment),
        frozenset((name.lower(), value) for name, _, value in pairs),
        route,
    )


def may_be_one_page(one: Shape, other: Shape, *, has_text: bool) -> bool:
    """Whether two URLs with the same `place` differ in nothing that chooses a page.

    Without a text to compare, a small number or a language's subdomain is taken to choose one.
    """
    odd = one.parameters ^ other.parameters
    if any(_CHOOSES.fullmatch(name) for name, _ in odd):
        return False
    counted = [name for name, value in one.untracked ^ other.untracked if _COUNTER.fullmatch(value)]
    if has_text:
        return len(set(counted)) == len(counted)
    languages = {each.host.partition(".")[0] for each in (one, other)} - {"uk", "us", "au"}
    return not counted and (one.host == other.host or not any(map(_LANGUAGE.fullmatch, languages)))


def without_idle_parameters(url: str, *, unknown_too: bool) -> str:
    """The URL less the parameters that may not matter. Only fetching it can tell whether they do."""
    page, hash_sign, route = url.partition("#")
    page, _, query = page.partition("?")
    named = ((pair, pair.partition("=")[0].lower()) for pair in query.split("&") if pair)
    kept = [
        pair
        for pair, name in named
        if _CHOOSES.fullmatch(name) or not (unknown_too or _TRACKS.fullmatch(name))
    ]
    return f"{page}{'?' if kept else ''}{'&'.join(kept)}{hash_sign}{route}"
