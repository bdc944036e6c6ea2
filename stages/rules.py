"""Trying rules on one archived page. Nothing is fetched, and nothing is changed."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ..core.errors import SourceError, UsageError
from ..core.events import WARNING, Message
from ..core.folder import Folder
from ..core.models.blogs import FailedCheck
from ..core.progress import SILENT, Outcome, Progress
from ..core.urls import typed_url
from ..core.wording import counted
from ..extract.html.forms import submissions
from ..extract.posts.read import read_post
from ..extract.rules.declared_records import link_at, read_records, with_details
from ..extract.rules.layers import layered
from ..extract.rules.model import FIELDS, LEARNED, TAUGHT, RecordRule, SiteRules
from ..sources.records.walk import Page
from .collection import Collection, open_collection
from .events.rules import RuleEvent
from .steps.archived_pages import Archive, archived_pages
from .steps.declared_records import record_sites
from .steps.rule_files import (
    learned_rules,
    load_rules,
    place_of_records,
    places_above,
    read_layer,
    rule_path,
    taught_path,
)
from .steps.rule_reports import FAILED, note_unused_files, sum_up_rules
from .steps.selection import every_blog

_SHOWN = 5
_WIDTH = 100


def try_rules(
    directory: str | Path,
    url: str | None = None,
    *,
    file: str | Path | None = None,
    progress: Progress = SILENT,
) -> Outcome:
    """What the rules read on the latest capture of `url`. `file` takes the place of the site's own.

    With no `url`, the files are checked for mistakes, and the last results are told.
    """
    collection = open_collection(directory)
    folder, draft = collection.folder, Path(file).expanduser() if file else None
    if draft and not draft.is_file():
        raise UsageError(f"There is no file {draft}. Give --file a rules file, or leave it out.")
    if url is None:
        return _check_files(folder, [draft]) if draft else _check_folder(collection)
    if (address := typed_url(url)) is None:
        raise UsageError(f"“{url}” is not a URL. Give a page as https://example.org/page.")
    places = places_above(address)
    site = next((place for place in places if rule_path(folder, place).exists()), places[-1])
    path = draft or rule_path(folder, site)
    taught = read_layer(taught_path(folder, site), TAUGHT)
    rules = layered(learned_rules(folder, site) or SiteRules(), taught, read_layer(path))
    if not draft and (place := place_of_records(folder, places)):
        path, rules = rule_path(folder, place), load_rules(folder, place)
    outcome = Outcome().add(
        Message.TABLE, lines=[f"Rules: {path}" + ("" if path.exists() else " (yet to be written)")]
    )
    archive = archived_pages(folder)
    if (page := archive(address)) is None:
        return outcome.add(RuleEvent.NOT_ARCHIVED, address, directory=directory)
    lines = [f"Page: {page.capture.url}, captured {page.capture.fetched_at:%Y-%m-%d %H:%M} UTC"]
    if not rules.records_only:
        lines += _as_post(page, rules)
    for name, rule in rules.records.items():
        lines += _as_records(page, name, rule, rules, archive)
    return outcome.add(Message.TABLE, lines=lines)


def _check_folder(collection: Collection) -> Outcome:
    folder = collection.folder
    outcome = _check_files(folder, sorted(folder.rules.glob("[!.]*.toml")))
    urls = every_blog(folder, collection.settings)
    note_unused_files(folder, urls, record_sites(folder, urls).values(), outcome)
    return outcome


def _check_files(folder: Folder, paths: list[Path]) -> Outcome:
    outcome = Outcome() if paths else Outcome().add(RuleEvent.NO_FILES, folder.rules)
    for path in paths:
        parts = sorted(read_layer(path).parts)
        outcome.add(RuleEvent.FILE_EDITED if parts else RuleEvent.FILE_UNEDITED, path, parts=parts)
    for path in sorted(folder.rules.glob("taught/[!.]*.toml")):
        read_layer(path, TAUGHT)
    sum_up_rules(folder, outcome, no_record=WARNING)
    return outcome


def _as_post(page: Page, rules: SiteRules) -> Iterator[str]:
    post = read_post(page.document, rules)
    is_plain = post is not None
    if post is None and (rules.records or not (post := read_post(page.document, rules, listed=True))):
        return
    yield "\nAs a post" + ("" if is_plain else ", which it is only if a feed or a sitemap lists it")
    for name, value in {**{name: getattr(post, name) for name in FIELDS}, "body": post.text}.items():
        source = post.sources.get(name)
        yield (
            f"    {name}"
            + (f" ({'learned' if source == LEARNED else source})" if source else "")
            + _shown(value)
        )
    yield from (f"    {name}{_shown(value)}" for name, value in (post.fields or {}).items())
    yield from _failures(post.failed_checks)


def _as_records(page: Page, name: str, rule: RecordRule, rules: SiteRules, archive: Archive) -> Iterator[str]:
    records = read_records(page.document, rule, rules)
    yield f"\n{name}: {counted(len(records), 'record')}" + (
        f", beginning with these {_SHOWN}" if records[_SHOWN:] else ""
    )
    for at, record in enumerate(records[:_SHOWN]):
        if details := archive(record.link) if record.link else None:
            record = records[at] = with_details(record, details.document, rule, rules)
        lines = [f"{field}{_shown(value)}" for field, value in record.fields.items()]
        if rule.follow:
            lines.append(
                f"details: {record.link or 'no link'}"
                + (" (not archived)" if record.link and not details else "")
            )
        yield from (f"  {'' if row else at + 1:>2}  {line}" for row, line in enumerate(lines))
    yield from _failures(check for record in records for check in record.failed)
    if rule.next:
        yield f"    next page: {link_at(page.document, page.document.tree, rule.next) or 'none'}"
    try:
        for search in islice(
            submissions(page.document, rule.form, page.encoding) if rule.form else (), _SHOWN
        ):
            yield f"    search: {search.url}" + (f" by POST, {search.post.decode()}" if search.post else "")
    except SourceError as error:
        yield f"    search: {error}"


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return f": {text if len(text) <= _WIDTH else text[: _WIDTH - 30] + ' … ' + text[-27:]}"


def _failures(checks: Iterable[FailedCheck]) -> Iterator[str]:
    failed = list(checks)
    examples = {(check.field, check.kind): check.found for check in reversed(failed)}
    for (name, kind), count in Counter((check.field, check.kind) for check in failed).items():
        example = f", such as{_shown(found)[1:]}" if (found := examples[name, kind]) else ""
        yield f"    failed check, {name}: {count:,} {FAILED[kind]}{example}"
