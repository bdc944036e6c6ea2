"""What ranking draws on besides the seeds: example pages, Wikipedia, and the curator's domain table."""

from pathlib import Path
from typing import Any

from ...core.decoding import NotText, decode_list
from ...core.errors import SourceError, UsageError
from ...core.events import first_few, present
from ...core.folder import Folder
from ...core.models.captures import Purpose
from ...core.models.seeds import Citations, Liveness, ReferenceData, TopicSpec
from ...core.progress import Outcome, Progress
from ...core.settings import FetchSettings
from ...core.urls import typed_url
from ...core.wording import printable
from ...engine.job import Job, Save
from ...engine.run import run_job
from ...extract.pages.pdf import read_pdf
from ...extract.pages.text import read_page
from ...fetch.client import each_by_host
from ...fetch.fetcher import Fetcher
from ...sources.pages import get_page
from ...sources.reference.domain_tables import read_domain_table
from ...store.reference_data import (
    FOUND,
    Lookups,
    archived_seeds,
    cached_lookups,
    dated,
    from_wikipedia,
    save_lookups,
)
from ..collection import Collection
from ..events.seeds import ScoreEvent
from ..steps.seed_pages import BYTES_FOR_SCORING, verdict_on
from .wikipedia import refresh_wikipedia

_NOTES_SHOWN = 5
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def refresh_reference_data(
    collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> None:
    """Fetch what the settings under [about] ask for, unless it is held already."""
    _refresh_examples(collection, fetching, outcome, progress)
    refresh_wikipedia(collection, fetching, outcome, progress)


def load_reference_data(collection: Collection, outcome: Outcome) -> tuple[TopicSpec, ReferenceData]:
    """The topic and the reference data that are stored. Makes no request."""
    about = collection.settings.about
    examples = _examples(collection.folder)
    article, subject, found = (
        from_wikipedia(collection.folder, collection.settings, name)
        for name in ("wikipedia", "wider_subject", FOUND)
    )
    if found and found["total"] and not outcome.of(ScoreEvent.ARTICLE_FOUND):  # a run may rank twice
        outcome.add(
            ScoreEvent.ARTICLE_FOUND, found.get("article"), title=found.get("title"), count=found["total"]
        )
    lacking = {
        "about.examples": any(example not in examples for example in about.examples),
        "about.wikipedia": about.wikipedia.strip() and not article,
        "about.wider_subject": about.wider_subject.strip() and not subject,
    }
    for setting, is_lacking in lacking.items():
        if is_lacking and all(event.subject != setting for event in outcome.events):
            outcome.add(ScoreEvent.NOT_FETCHED, setting)
    # An article that was only found does not steer relevance, so that a wrong one costs little.
    texts = (held.get("text") for held in (*map(examples.get, about.examples), article) if held)
    topic = TopicSpec(
        topic=collection.settings.topic,
        description=about.description,
        include=about.include,
        exclude=about.exclude,
        examples=tuple(filter(None, texts)),
        place=about.place,
        began=about.began,
    )
    return topic, ReferenceData(
        event_references=_citations(article or found),
        subject_articles=_citations(subject),
        ratings=read_ratings(collection, outcome),
        archived=archived_seeds(collection.folder, collection.settings.ranking.archive_index),
    )


def _examples(folder: Folder) -> Lookups:
    return cached_lookups(folder, "examples", text=str)


def _refresh_examples(
    collection: Collection, fetching: FetchSettings, outcome: Outcome, progress: Progress
) -> None:
    folder, named = collection.folder, collection.settings.about.examples
    held = {example: response for example, response in _examples(folder).items() if example in named}
    wanted = {example: typed_url(example) or "" for example in named if example not in held}

    def give_up(example: str, cause: str) -> None:
        outcome.add(ScoreEvent.EXAMPLE_FAILED, "about.examples", url=example, cause=cause)

    async def read_all(fetcher: Fetcher, _save: Save) -> None:
        async def read(example: str) -> None:
            try:
                held[example] = dated(await _read_example(fetcher, wanted[example]))
            except SourceError as error:
                give_up(example, str(error))

        await each_by_host(wanted, wanted.__getitem__, read)

    for example in [example for example, url in wanted.items() if not url]:
        give_up(example, "it is not a URL")
        del wanted[example]
    if wanted:
        progress.begin("Fetching example pages", len(wanted))
        run_job(Job(folder, Purpose.REFERENCE, read_all, fetching.allowing(*wanted.values())), progress)
        save_lookups(folder, "examples", held)


async def _read_example(fetcher: Fetcher, url: str) -> dict[str, Any]:
    response, document = await get_page(fetcher, url, lambda held: held.latest.succeeded, BYTES_FOR_SCORING)
    if (verdict := verdict_on(url, response, document)).liveness != Liveness.LIVE:
        raise SourceError(verdict.detail)
    page = read_page(document) if document else read_pdf(response.body())
    if not page.text:
        raise SourceError("it has no text that can be read")
    return {"record_id": response.record.record_id, "text": f"{page.title or ''}\n{page.text}".strip()}


def _citations(response: dict[str, Any] | None) -> Citations | None:
    if not (response and response["total"]):
        return None
    return Citations(response["by_domain"], response["total"], response.get("title") or "")


def read_ratings(collection: Collection, outcome: Outcome) -> dict[str, float]:
    if not (name := collection.settings.ranking.domain_table.strip()):
        return {}
    path, notes = collection.folder.root / Path(name).expanduser(), []
    try:
        if (data := path.read_bytes()).startswith(_WORKBOOK_MARKS):
            raise UsageError("it is a spreadsheet's own file. Save it as CSV.")
        ratings = read_domain_table(
            decode_list(data, lambda rest: notes.append(f"the text {rest}")), notes.append
        )
    except OSError as error:
        raise UsageError(
            f"ranking.domain_table: {path} cannot be read ({error.strerror}). "
            "Give its whole path, or its path from the collection's folder."
        ) from None
    except NotText as error:
        raise UsageError(f"ranking.domain_table: {name} {error}") from None
    except UsageError as error:
        raise UsageError(printable(f"ranking.domain_table: in {name}, {error}")) from None
    if not outcome.of(ScoreEvent.DOMAIN_TABLE_NOTE):  # a run may rank twice
        events = [present(ScoreEvent.DOMAIN_TABLE_NOTE, name, note=note) for note in notes]
        shown = _NOTES_SHOWN + (len(notes) == _NOTES_SHOWN + 1)
        outcome.extend(first_few(events, shown, ScoreEvent.DOMAIN_TABLE_MORE, name))
    return ratings
