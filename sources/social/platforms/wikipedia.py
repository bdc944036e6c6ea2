"""Wikipedia: an article's list of references, which is one page edited by many."""

import asyncio
import re
import time
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qs, quote, unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from ....core.errors import SourceError
from ....core.models.social import Link, Post, PostKind, Window
from ....core.urls import hostname, typed_url, web_url
from ..base import Reading, Session, Source, Thread
from ..checks import Answer, Check
from ..parsing import fields
from ..parsing.links import Home, distinct

if TYPE_CHECKING:
    from ....fetch.api import Api

_HOME = Home(
    "https://en.wikipedia.org/", re.compile(r"^(.+\.)?(wikipedia|wikimedia|wikidata|toolforge)\.org")
)
_EDITION = re.compile(r"([a-z-]+)(?:\.m)?\.wikipedia\.org")
_WITH_EDITION = re.compile(r"([a-z]{2,3}(?:-[a-z]+)*|simple):(.+)|(.+)@([a-z-]+)(?:\.wikipedia\.org)?")
# MediaWiki's own markup for notes and citations, which is the same in every language.
_REFERENCES = "ol.references > li, .refbegin li, cite"
_CATALOGUES = re.compile(
    r"(.+\.)?(worldcat\.org|semanticscholar\.org|adsabs\.harvard\.edu|issn\.org|d-nb\.info|zdb-katalog\.de)"
)
_ARCHIVES = re.compile(r"web\.archive\.org|archive\.(today|is|ph)|(www\.)?webcitation\.org|ghostarchive\.org")
_CONTEXT_LENGTH = 500
# Wikimedia's limits on requests, which count all its sites together.
_WITHOUT_CONTACT, _WITH_CONTACT = 10, 200
_MINUTE = 60.0
SLOW = (
    f"Wikipedia is slow to read: it allows {_WITHOUT_CONTACT} requests a minute from programs that give no "
    f"contact. For {_WITH_CONTACT}, set fetch.contact in collection.toml to your e-mail address or a URL."
)


def read(value: Any, whole_file: bool) -> Reading | None:
    """Reads a saved response of the API's `action=parse`."""
    parsed = fields.mapping(value, "parse")
    if not {"title", "pageid"} <= parsed.keys():
        return None
    language = re.search(r'mw-parser-output"[^>]{0,500} lang="([a-z-]+)"', _html(parsed))
    return Reading([_article(parsed, language[1] if language else "en")])


def _html(parsed: dict[str, Any]) -> str:
    text = parsed.get("text")
    return str((text.get("*") if isinstance(text, dict) else text) or "")


def _article(parsed: dict[str, Any], edition: str) -> Post:
    title, name = str(parsed["title"]), f"wikipedia:{edition}:{parsed['pageid']}"
    # An article with no marked-up references lists its sources as plain links.
    plain = (_HOME.link(str(url), context=title) for url in fields.items(parsed.get("externallinks")))
    links = [*_references(_html(parsed))] or [link for link in plain if link]
    return Post(
        id=name,
        thread_id=name,
        platform="wikipedia",
        kind=PostKind.WIKI,
        url=f"https://{edition}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe=':/(),')}",
        community=f"{edition}.wikipedia.org",
        title=title,
        links=distinct(link for link in links if not link.on_platform),
    )


def _references(html: str) -> Iterator[Link]:
    tree = LexborHTMLParser(html)
    for furniture in tree.css("style, .mw-cite-backlink"):
        furniture.decompose()
    for reference in tree.css(_REFERENCES):
        citation = " ".join(reference.text().split())[:_CONTEXT_LENGTH]
        anchors = (
            (node.attrs.get("href") or "", node.text().strip(' "“”«»„'))
            for node in reference.css("a.external")
        )
        links = [link for href, text in anchors if (link := _HOME.link(href, text, citation))]
        has_a_source = not all(is_secondary(link.url) for link in links)
        for link in links:
            is_noise = has_a_source and is_secondary(link.url)
            yield Link(link.url, link.anchor, link.context, link.on_platform, furniture=is_noise)


def is_secondary(url: str) -> bool:
    """Whether a URL is an archived copy of a source, or a catalogue's record of it."""
    host = hostname(web_url(url) or _HOME.base)
    return bool(_ARCHIVES.fullmatch(host) or _CATALOGUES.fullmatch(host))


def _named_by(url: str) -> tuple[str, str] | None:
    """The edition and title of an article's URL."""
    edition, parts = _EDITION.fullmatch(hostname(url)), urlsplit(url)
    in_path = unquote(parts.path.removeprefix("/wiki/")) if parts.path.startswith("/wiki/") else ""
    title = in_path or parse_qs(parts.query).get("title", [""])[0]
    return (edition[1], title.replace("_", " ")) if edition and title else None


class Wikipedia(Source):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wiki = Wiki(session.api, session.contact, session.say)
        self._read: dict[tuple[str, str], Post] = {}

    @classmethod
    def is_post(cls, url: str) -> bool:
        return _named_by(url) is not None

    def checks(self) -> list[Check]:
        async def ask() -> Answer:
            await self._wiki.search(self.session.settings.wikipedia_language, "news", 1)
            return Answer()

        return [Check("Wikipedia", ask)]

    def topic_query(self, topic: str) -> str:
        return f"{self.session.settings.wikipedia_language}:{topic}"

    async def thread(self, url: str) -> Thread:
        edition, title = _named_by(url) or ("", "")
        if (article := await self._article(edition, title)) is None:
            raise SourceError(f"{edition}.wikipedia.org has no article called “{title}”")
        return Thread([article])

    async def search(self, query: str, window: Window) -> AsyncIterator[Post]:
        """The article of that title, or else the best match for those words."""
        edition, title = edition_and_title(query, self.session.settings.wikipedia_language)
        if (article := await self._article(edition, title)) is None:
            for match in await self._wiki.search(edition, title, 1):
                if article := await self._article(edition, match.title):
                    self.note(f"Wikipedia has no article called “{title}”; its best match is {article.url}")
        if article:
            yield article

    async def _article(self, edition: str, title: str) -> Post | None:
        if (edition, title) not in self._read:
            if (found := await self._wiki.article(edition, title)) is None:
                return None
            self._read[edition, title] = self._read[edition, found.post.title or title] = found.post
        return self._read[edition, title]


class Article(NamedTuple):
    post: Post
    html: str
    is_disambiguation: bool


class Hit(NamedTuple):
    title: str
    redirect: str  # the title that matched, if it was one that redirects to the article


def edition_and_title(name: str, usual_edition: str) -> tuple[str, str]:
    """The edition and title in a URL, `de:Title`, `Title@de` or a bare title."""
    if named := (url := typed_url(name)) and _named_by(url):
        return named
    match = _WITH_EDITION.fullmatch(name)
    edition = (match[1] or match[4]) if match else usual_edition
    return edition, ((match[2] or match[3]) if match else name).strip()


class Wiki:
    """The API of every edition, at the pace that Wikimedia allows. No delay setting can make it faster.

    `say` is called once with `SLOW`, if the want of a contact causes a wait.
    """

    def __init__(self, api: "Api", contact: str, say: Callable[[str], None]) -> None:
        has_contact = "@" in contact or "://" in contact
        self._api, self._say = api, None if has_contact else say
        self._answered = deque[float](maxlen=_WITH_CONTACT if has_contact else _WITHOUT_CONTACT)

    async def article(self, edition: str, title: str) -> Article | None:
        wanted = "text|externallinks|properties"
        response = await self._call(edition, action="parse", page=title, prop=wanted, redirects=1)
        if not {"title", "pageid"} <= (parsed := fields.mapping(response, "parse")).keys():
            return None
        is_disambiguation = "disambiguation" in fields.mapping(parsed, "properties")
        return Article(_article(parsed, edition), _html(parsed), is_disambiguation)

    async def search(self, edition: str, words: str, limit: int) -> list[Hit]:
        response = await self._call(
            edition, action="query", list="search", srsearch=words, srlimit=limit, srprop="redirecttitle"
        )
        if not {"query", "batchcomplete"} & response.keys():
            raise SourceError(f"{edition}.wikipedia.org sent something other than hits")
        hits = map(fields.mapping, fields.items(fields.mapping(response, "query").get("search"))[:limit])
        return [Hit(str(hit.get("title")), str(hit.get("redirecttitle") or "")) for hit in hits]

    async def _call(self, edition: str, **parameters: Any) -> dict[str, Any]:
        url, answered = f"https://{edition}.wikipedia.org/w/api.php", self._answered
        if len(answered) == answered.maxlen and (wait := answered[0] + _MINUTE - time.monotonic()) > 0:
            self._explain()
            await asyncio.sleep(wait)
        try:
            data = await self._api.call(url, {**parameters, "format": "json", "formatversion": 2})
        finally:
            answered.append(time.monotonic())
            if self._api.was_limited(url):  # an earlier command, or a colleague, has used up the minute
                self._explain()
        response = fields.mapping(data)
        error = fields.mapping(response, "error")  # sent with status 200
        if error and error.get("code") not in ("missingtitle", "invalidtitle"):
            raise SourceError(f"{hostname(url)} failed ({error.get('code')}: {error.get('info')})")
        return response

    def _explain(self) -> None:
        if self._say:
            self._say(SLOW)
        self._say = None
