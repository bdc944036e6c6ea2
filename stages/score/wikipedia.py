"""What ranking takes from Wikipedia: the articles that the settings name, or else the one that is found."""

from collections import Counter
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any

from ...core.errors import SourceError
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...fetch.api import Api
from ...fetch.client import Client, run_to_end
from ...fetch.http_proxies import ProxyError
from ...quality.event_article import Evidence, SharedPage
from ...sources.reference.citations import (
    cited_domains,
    cited_pages,
    event_article,
    prose,
    references_of,
    subject_articles,
)
from ...sources.social.platforms.wikipedia import Article, Wiki
from ...store.reference_data import (
    FOUND,
    dated,
    from_wikipedia,
    is_recent,
    sample_of_pages,
    save_lookups,
    wikipedia_question,
)
from ..collection import Collection
from ..events.seeds import ScoreEvent

Ask = Callable[[Wiki, str, str], Awaitable[dict[str, Any]]]

_NAMED: dict[str, Ask] = {"wikipedia": event_article, "wider_subject": subject_articles}
_LIFETIME = timedelta(days=30)
_LIFETIME_OF_NONE = timedelta(days=1)  # a new event soon gets its article
_PAGES_CONSULTED = 5000
_HITS, _ARTICLES_READ, _TITLES_OFFERED = 10, 4, 3
_TIMEOUT_UNASKED = 15.0  # seconds, for a search that the curator did not ask for


def refresh_wikipedia(
    collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> None:
    due = [name for name in (*_NAMED, FOUND) if _is_due(collection, name)]
    if FOUND in due and outcome.of(ScoreEvent.NO_NETWORK):
        due.remove(FOUND)
    if due == [FOUND]:
        fetching = fetching.model_copy(update={"timeout": min(fetching.timeout, _TIMEOUT_UNASKED)})
    if due:
        progress.begin("Reading Wikipedia")
        run_to_end(_ask(collection, fetching, due, outcome, progress))


def _is_due(collection: Collection, name: str) -> bool:
    held = from_wikipedia(collection.folder, collection.settings, name)
    lifetime = _LIFETIME if held and held["total"] else _LIFETIME_OF_NONE
    return bool(wikipedia_question(collection.settings, name)) and not is_recent(held, lifetime)


async def _ask(
    collection: Collection, fetching: FetchSettings, due: list[str], outcome: Outcome, progress: Progress
) -> None:
    client, settings = Client(fetching, collection.folder.staging), collection.settings
    wiki = Wiki(Api(client), fetching.contact, progress.say)
    try:
        for name in due:
            if name == FOUND:
                await _search(wiki, collection, outcome)
                continue
            try:
                answer = await _NAMED[name](
                    wiki, getattr(settings.about, name), settings.collect.wikipedia_language
                )
            except SourceError as error:
                is_held = from_wikipedia(collection.folder, collection.settings, name)
                kind = ScoreEvent.WIKIPEDIA_STALE if is_held else ScoreEvent.WIKIPEDIA_FAILED
                outcome.add(kind, f"about.{name}", cause=error)
            else:
                _save(collection, name, answer)
    finally:
        await client.close()


def _save(collection: Collection, name: str, answer: dict[str, Any]) -> None:
    save_lookups(collection.folder, name, {wikipedia_question(collection.settings, name): dated(answer)})


async def _search(wiki: Wiki, collection: Collection, outcome: Outcome) -> None:
    """Search the collection's edition, and then, unless that was chosen, the one in its pages' language."""
    topic, collecting = collection.settings.topic, collection.settings.collect
    if not (rows := sample_of_pages(collection.folder, _PAGES_CONSULTED)):
        return
    languages = Counter(filter(None, (row.pop("language") for row in rows)))
    evidence = Evidence(topic, [SharedPage(**row) for row in rows])
    editions, nearest = [collecting.wikipedia_language], list[str]()
    if "wikipedia_language" not in collecting.model_fields_set:
        editions += [code for code, _ in languages.most_common(1) if _is_code(code) and code not in editions]
    try:
        for edition in editions:
            article, titles = await _find(wiki, edition, topic, evidence)
            if article:
                _save(collection, FOUND, references_of(article))
                return
            nearest = [
                title if edition == editions[0] else f"{edition}:{title}" for title in titles
            ] or nearest
    except (SourceError, ProxyError) as error:
        outcome.add(ScoreEvent.ARTICLE_NOT_SOUGHT, cause=error)
        return
    _save(collection, FOUND, {"total": 0, "by_domain": {}})
    outcome.add(ScoreEvent.NO_ARTICLE, topic, nearest=nearest[:_TITLES_OFFERED])


def _is_code(language: str) -> bool:
    """Pages state their own language, and it becomes part of a host name."""
    return len(language) == 2 and language.isascii() and language.isalpha()


async def _find(wiki: Wiki, edition: str, topic: str, evidence: Evidence) -> tuple[Article | None, list[str]]:
    """The article on the event if there clearly is one, and the titles that the search gave."""
    hits = await wiki.search(edition, topic, _HITS)
    suited = sorted(
        (hit for hit in hits if evidence.suits(*hit)), key=lambda hit: evidence.promise(hit.title)
    )
    agreeing: dict[str, Article] = {}
    for hit in suited[:_ARTICLES_READ]:
        article = await wiki.article(edition, hit.title)
        if not article or article.is_disambiguation or not (pages := cited_pages(article.post)):
            continue
        title = article.post.title or hit.title  # they differ if the page has since become a redirect
        if evidence.suits(title, hit.redirect) and evidence.agrees_with(
            title, hit.redirect, prose(article.html), pages, cited_domains(article.post)
        ):
            agreeing[title] = article
            if evidence.is_exact(title):
                break
    best = evidence.best({title: cited_pages(article.post) for title, article in agreeing.items()})
    return agreeing.get(best or ""), [hit.title for hit in hits]
