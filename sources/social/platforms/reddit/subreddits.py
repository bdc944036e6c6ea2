"""Finding the subreddits in which a topic is likely to be discussed."""

import re
import unicodedata
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from .....core.errors import SourceError
from ...base import Session
from ...dumps.prefilter import Topic
from ...parsing import fields
from . import urls
from .archives import ArcticShift
from .posts import Row

MOST_FOUND = 10  # beside those of the settings
_GENERAL = ("news", "worldnews")
_MOST_WORDS = 4
_MOST_NEIGHBOURS = 3
_MOST_NAMESAKES = 2
_FEWEST_SUBSCRIBERS = 100
_FEWEST_ON_TOPIC = 2  # for a subreddit that was evidently made for the topic
_STOP_WORDS = {
    *("a", "about", "after", "an", "and", "are", "as", "at", "by", "for", "from", "in", "into", "is", "it"),
    *("of", "on", "or", "over", "the", "to", "vs", "was", "with"),
}
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_MENTION = re.compile(r"(?<!\w)r/(\w{2,21})\b", re.ASCII)
_REGION = re.compile(r"\b([A-Z][a-z]{1,20}), ([A-Z][a-z]{1,20}(?: [A-Z][a-z]{1,20})?)")


class Subreddit(NamedTuple):
    name: str
    subscribers: int | None
    summary: str  # its title and short description
    sidebar: str


async def find(session: Session, arctic: ArcticShift, words: str, hits: Sequence[Row]) -> list[str]:
    """Those of the settings, and then one from each other kind of evidence in turn."""
    wanted, unwanted = _settings(session)

    async def look_up(name: str, exact: bool) -> list[Subreddit]:
        try:
            return usable(await arctic.subreddits(name, exact=exact))
        except SourceError:
            session.coverage.remark(f"{arctic.name}'s search for subreddits failed, so names were guessed")
            return usable([{"display_name": name}])

    named, neighbours = await _by_name(look_up, name_words(words), session.place)
    kinds = (session.communities(), named, of_hits(hits), neighbours)
    found = _distinct(filter(None, chain.from_iterable(zip_longest(*kinds))), [*wanted, *unwanted])
    return [*wanted, *[name for name in found if not name.startswith("u_")][:MOST_FOUND]]


def general(session: Session, searched: Sequence[str]) -> list[str]:
    """Where to look when the topic has no subreddit."""
    return _distinct(_GENERAL, [*searched, *_settings(session)[1]])


def _settings(session: Session) -> tuple[list[str], list[str]]:
    """The subreddits that the curator wants, and those that are left out by a minus sign."""
    written = [name.strip() for name in session.settings.subreddits]
    unwanted = [urls.subreddit(name[1:]) for name in written if name.startswith("-")]
    return _distinct((urls.subreddit(n) for n in written if not n.startswith("-")), unwanted), unwanted


async def _by_name(
    look_up: Callable[[str, bool], Awaitable[list[Subreddit]]], words: Sequence[str], place: str
) -> tuple[list[str], list[str]]:
    """The subreddits that are named for the topic, and those of its place or that the former point to."""
    by_word = {word: await look_up(word, False) for word in words}
    named = named_for(by_word)
    places = ["".join(name_words(part)) for part in place.split(",")]
    candidates = _distinct(filter(None, [*places, *pointed_to(named, words)]), [sub.name for sub in named])
    neighbours = []
    for name in candidates[:_MOST_NEIGHBOURS]:
        found = await look_up(name, True)
        neighbours += [
            s.name for s in found if s.name.lower() == name.lower() and _has(s, _FEWEST_SUBSCRIBERS)
        ]
    return [sub.name for sub in named], neighbours


def phrases(query: str) -> tuple[str, ...]:
    """A query's alternatives, as words that a post must have. Excluded words and stop words do not count."""
    alternatives = ([w for w in part.split() if w[0] != "-"] for part in query.split(" OR "))
    return tuple(
        " ".join([w for w in words if w.lower() not in _STOP_WORDS] or words) for words in alternatives
    )


def name_words(query: str) -> list[str]:
    """The first words of a query that a subreddit's name could begin with, in plain letters."""
    text = unicodedata.normalize("NFKD", " ".join(phrases(query)).lower()).encode("ascii", "ignore").decode()
    return list(dict.fromkeys(re.findall(r"[a-z0-9]{2,}", text)))[:_MOST_WORDS]


def usable(rows: Sequence[Row]) -> list[Subreddit]:
    """Subreddits as Arctic Shift describes them, less those for adults."""
    return [
        Subreddit(
            name,
            fields.count(row.get("subscribers")),
            "\n".join(fields.text(row.get(part)) or "" for part in ("title", "public_description")),
            fields.text(row.get("description")) or "",
        )
        for row in rows
        if (name := fields.text(row.get("display_name"))) and not row.get("over18") and urls.is_name(name)
    ]


def named_for(by_word: dict[str, list[Subreddit]]) -> list[Subreddit]:
    """Of the subreddits whose names begin with each word, those that seem to be about the topic, best first.

    They are r/RenoFire, then r/reno and r/fire, then r/RenoNV, but not r/Renovations or r/FireEmblem.
    """
    words = sorted(by_word, key=str.isdigit)  # a topic's first word, a year aside, tends to say most
    made_for_it, exact, namesakes = [], [], []
    for word in words:
        for sub in sorted(by_word[word], key=lambda sub: -(sub.subscribers or 0)):
            name = sub.name.lower()
            whole = {part.lower() for part in chain(_NAME_PART.findall(sub.name), _words(sub.summary))}
            is_meant = word in whole or f"{word}s" in whole
            others = [other for other in words if other != word and not other.isdigit()]
            is_compound = any(name.replace("_", "").startswith(word + other) for other in others)
            if is_compound or (
                is_meant and any(Topic([o]).is_in([sub.name, sub.summary], ()) for o in others)
            ):
                made_for_it += [sub] if _has(sub, _FEWEST_ON_TOPIC) else []
            elif word.isdigit() or not _has(sub, _FEWEST_SUBSCRIBERS):
                continue
            elif name in (word, f"{word}s"):
                exact.append(sub)
            elif is_meant and word == words[0]:
                namesakes.append(sub)
    best = [*made_for_it[:2], *exact[:1], *made_for_it[2:4], *exact[1:], *namesakes[:_MOST_NAMESAKES]]
    return list(dict.fromkeys(best))


def pointed_to(named: Sequence[Subreddit], words: Sequence[str]) -> list[str]:
    """The region in a description such as "Reno, Nevada", and what the best three subreddits recommend."""
    regions = [
        region.replace(" ", "")
        for sub in named
        for town, region in _REGION.findall(f"{sub.summary}\n{sub.sidebar}")
        if town.lower() in words
    ]
    mentions = Counter(
        name for sub in named[:3] for name in dict.fromkeys(_MENTION.findall(f"{sub.summary}\n{sub.sidebar}"))
    )
    return [*regions, *(name for name, _ in mentions.most_common())]


def of_hits(rows: Sequence[Row]) -> list[str]:
    """The subreddits of a search's hits, those with most hits first."""
    names = (fields.text(row.get("subreddit")) for row in rows if not row.get("over_18"))
    return [name for name, _ in Counter(name for name in names if name and urls.is_name(name)).most_common()]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _has(sub: Subreddit, subscribers: int) -> bool:
    return sub.subscribers is None or sub.subscribers >= subscribers


def _distinct(names: Iterable[str], without: Iterable[str]) -> list[str]:
    """Reddit ignores the case of a name."""
    first = dict.fromkeys(map(str.lower, without), "")
    for name in names:
        first.setdefault(name.lower(), name)
    return list(filter(None, first.values()))
