"""What Wikipedia says of an event, and which domains it cites."""

import re
from collections import Counter
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from ...core.errors import SourceError
from ...core.models.social import Post
from ...core.urls import hostname, registered_domain, typed_url
from ...core.urls.identity import page_key, unwrap
from ..social.platforms.wikipedia import Article, Wiki, edition_and_title, is_secondary

ARTICLES_ON_A_SUBJECT = 25
_MOST_TEXT = 50_000
_NOT_PROSE = "style, sup, table, ol.references, .refbegin, .navbox, .hatnote, .mw-editsection"
# The URL of an archived copy. The original URL follows a timestamp or an id, or is a parameter.
_COPY = re.compile(
    r"https?://(?:(?:web|wayback)\.archive\.org(?:/web)?|archive\.(?:today|is|ph|li|md|fo|vn)"
    r"|wayback\.archive-it\.org/\w+|ghostarchive\.org/archive|(?:www\.)?(?:webarchive\.[a-z.]+|arquivo\.pt)"
    r"(?:/[a-z]+)*)/\d[\w.*-]{3,}/(?P<path>.+)"
    r"|https?://(?:www\.)?webcitation\.org/\w*\?url=(?P<parameter>[^&]+).*"
)


async def event_article(wiki: Wiki, name: str, usual_edition: str) -> dict[str, Any]:
    """The event's Wikipedia article: its text, and how many pages it cites on each domain."""
    edition, title = _edition_and_title(name, usual_edition)
    if (article := await wiki.article(edition, title)) is None:
        # Only suggest similar titles: the best match may be another event, and would skew the ranking.
        similar = "”, “".join(hit.title for hit in await wiki.search(edition, title, 3))
        hint = f"; the nearest titles are “{similar}”" if similar else ""
        raise SourceError(f"{edition}.wikipedia.org has no article called “{title}”{hint}")
    return references_of(article) | {"text": prose(article.html)}


def references_of(article: Article) -> dict[str, Any]:
    cited = cited_domains(article.post)
    return {
        "article": article.post.url,
        "title": article.post.title,
        "total": cited.total(),
        "by_domain": dict(cited.most_common()),
    }


async def subject_articles(wiki: Wiki, name: str, usual_edition: str) -> dict[str, Any]:
    """How many of the best articles on a subject cite each domain."""
    edition, words = _edition_and_title(name, usual_edition)
    cited: dict[str | None, Counter[str]] = {}
    for hit in await wiki.search(edition, words, ARTICLES_ON_A_SUBJECT):
        if (article := await wiki.article(edition, hit.title)) and (domains := cited_domains(article.post)):
            cited[article.post.url] = domains
    if not cited:
        raise SourceError(f"{edition}.wikipedia.org has no articles with references on “{words}”")
    citing = Counter(domain for domains in cited.values() for domain in domains)
    return {"articles": list(cited), "total": len(cited), "by_domain": dict(citing.most_common())}


def cited_pages(article: Post) -> dict[str, str]:
    """Their URLs, by page key. An archived copy counts as its original."""
    sources = (_original(link.url) for link in article.links if not link.furniture)
    return {page_key(url): url for url in sources if url and not is_secondary(url)}


def cited_domains(article: Post) -> Counter[str]:
    """The number of cited pages on each domain."""
    return Counter(registered_domain(hostname(url)) for url in cited_pages(article).values())


def _original(url: str) -> str | None:
    while copy := _COPY.fullmatch(url):
        url = copy["path"] or unquote(copy["parameter"])
    return typed_url(unwrap(url))


def _edition_and_title(name: str, usual_edition: str) -> tuple[str, str]:
    edition, title = edition_and_title(name.strip(), usual_edition)
    if "://" in title:
        raise SourceError(f"{name} is not the URL of a Wikipedia article")
    return edition, title


def prose(html: str) -> str:
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_NOT_PROSE)):
        node.decompose()
    paragraphs = (" ".join(node.text().split()) for node in tree.css("p"))
    return "\n".join(filter(None, paragraphs))[:_MOST_TEXT]
