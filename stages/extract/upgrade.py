"""Telling which blogs would be read differently today, and renewing an earlier reader's rules and signs."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import UTC, date, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from ...core.folder import Folder
from ...core.models.blogs import Comment
from ...core.models.captures import History, Purpose
from ...core.models.harvests import Blog, BlogPage
from ...core.privacy.renames import comment_signs, is_same_comment
from ...core.privacy.withholding import Withholding
from ...core.settings import Settings
from ...engine.job import unreadable
from ...extract.comments.reading import read_comments
from ...extract.posts.kinds import rules_for
from ...extract.rules.model import SiteRules
from ...fetch.fetcher import Fetcher, if_held
from ...fetch.offline import OfflineFetcher
from ...fetch.responses import stored_response
from ...sources.blogs.feeds.rereading import comments_in, read_anew
from ...sources.blogs.locate import feed_of
from ...sources.blogs.scope import Exclusions
from ...sources.blogs.training import Trainer, are_blank
from ...sources.pages import document_of
from ...store.capture_index import AsOf, Timeline
from ...store.curation.decisions import append_decisions
from ...store.rereading import last_readers, note_readers, withheld_comment_readings
from ..steps.rule_files import digest_of_edits, learned_by_theme, load_rules, replace_learned, retired_rules
from .worker import as_last_seen

_ROOT = Path(__file__).parents[2]
_READING_CODE = ("core", "extract", "sources/blogs")
_IMPORTED = re.compile(rb"^ *+(?:from|import) (\w+)", re.MULTILINE)
_NAME = re.compile(r"[\w.-]+")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)
_NEW_BLOGS = ""  # stored: stands for those that were first harvested after the readers were noted


class Readers:
    """What each blog was last read with: the `reader_digest`, and a digest of the curator's edits."""

    def __init__(self, folder: Folder, blogs: Iterable[str]) -> None:
        self._folder, stored = folder, last_readers(folder)
        self._today = {blog: [reader_digest(), digest_of_edits(folder, blog)] for blog in blogs}
        self._last = {blog: stored.get(blog, stored.get(_NEW_BLOGS, ["", ""])) for blog in self._today}
        self.changed = {blog for blog, last in self._last.items() if last != self._today[blog]}
        self.upgraded = {blog for blog, (code, _) in self._last.items() if code != reader_digest()}
        self.is_upgraded = stored.get(_NEW_BLOGS, [""])[0] != reader_digest()  # what exports were read with

    def note(self, read: Iterable[str]) -> None:
        readers = self._last | {blog: self._today[blog] for blog in read}
        if (readers := readers | {_NEW_BLOGS: [reader_digest(), ""]}) != last_readers(self._folder):
            note_readers(self._folder, readers)


@cache
def reader_digest() -> str:
    """It changes with the code that reads blogs, and with the version of any library which that uses."""
    paths = sorted(path for folder in _READING_CODE for path in (_ROOT / folder).rglob("*.py"))
    code = b"".join(path.read_bytes() for path in paths)
    versions = _versions({name.decode() for name in _IMPORTED.findall(code)})
    return hashlib.sha256(code + repr(sorted(versions.items())).encode()).hexdigest()[:16]


def _versions(names: Iterable[str]) -> dict[str, str | None]:
    """Of these libraries and all that they require. A name that is no library's has None."""
    versions: dict[str, str | None] = {}
    waiting = list(names)
    while waiting:
        if (name := waiting.pop().lower().replace("-", "_")) not in versions:
            library = next(iter(metadata.distributions(name=name)), None)
            versions[name] = library and library.version
            required = (each for each in (library and library.requires) or () if "extra ==" not in each)
            waiting += [found[0] for each in required if (found := _NAME.match(each))]
    return versions


async def learn_again(
    fetcher: Fetcher, settings: Settings, blogs: Iterable[Blog], pages: Mapping[str, Sequence[BlogPage]]
) -> None:
    """Learn each theme's rules from the visit that they came from, since a blog may be gone by now."""
    folder, excluded = fetcher.folder, Exclusions(settings.harvest.exclude)
    timeline = Timeline(folder, Purpose.HARVEST.reuses)
    for blog in blogs:
        since = _LONG_AGO
        for until, old in learned_by_theme(folder, blog.blog):
            attempts = (
                [a for a in timeline.attempts_at(url) if a.fetched_at >= since] for url in old.learned_from
            )
            visit = max((each[0] for each in attempts if each), key=lambda a: a.fetched_at, default=None)
            since = until or since
            if visit is None and until:
                continue
            if visit and visit.recovered_from and not until:
                visit = None  # copies are of many days, so they make no one visit
            then = OfflineFetcher(folder, AsOf(timeline, visit)) if visit else fetcher
            try:
                trainer = Trainer(then, await as_last_seen(then, blog), excluded, if_held)
                new = await trainer.learn(old if until else None)
                if not until:  # a kind of post may have first appeared after that visit
                    today = Trainer(fetcher, await as_last_seen(fetcher, blog), excluded, if_held)
                    new = await today.with_kinds(new, pages.get(blog.blog, ()), old.kinds)
            except Exception as error:  # one blog keeps its rules, and must not hold up the others
                unreadable(error)
                continue
            if not _is_poorer(new, old):
                replace_learned(folder, blog.blog, new, until)


def _is_poorer(new: SiteRules, old: SiteRules) -> bool:
    """As when the feed, or the posts that the rules came from, are not in the WARCs."""
    return are_blank(new) or bool(new.listing_pages and not old.listing_pages and not are_blank(old))


async def renew_comment_signs(fetcher: Fetcher, blogs: Mapping[str, Blog]) -> None:
    """A withheld comment is known by hashes of its words. If they read otherwise today, log those too."""
    folder, lines = fetcher.folder, {}
    for row, capture in withheld_comment_readings(folder):
        if row["blog"] not in blogs:
            continue
        response = stored_response(folder, History(capture))
        if document := document_of(response):
            retired = (old for until, old in retired_rules(folder, row["blog"]) if capture.fetched_at < until)
            rules = rules_for(document, next(retired, None) or load_rules(folder, row["blog"]))
            comments = read_comments(document, rules.comments)
        elif feed := feed_of(response):
            comments = comments_in(await as_last_seen(fetcher, blogs[row["blog"]]), feed).get(
                row["page_key"], ()
            )
        else:
            continue
        comment = read_anew(Comment(**row["comment"]), comments)
        if comment and not is_same_comment(row["name"], row["signs"], asdict(comment)):
            line = lines.get(row["line"]) or _as_line(row)
            lines[row["line"]] = replace(line, signs=sorted({*line.signs, *comment_signs(asdict(comment))}))
    if lines:
        append_decisions(folder, lines.values())


def _as_line(row: Mapping[str, Any]) -> Withholding:
    return Withholding(
        withhold=row["url"],
        extent="comment",
        name=row["name"],
        until=row["until"] and date.fromisoformat(row["until"]),
        reason=row["reason"],
        curator=row["curator"],
        signs=row["signs"],
        decided_at=datetime.fromisoformat(row["decided_at"]),
    )
