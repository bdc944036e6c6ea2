"""Following the seeds back to the threads: asking each platform who else shared the best of them."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from ...core.decoding import decode_saved
from ...core.errors import SeedloftError, SourceError, StorageError
from ...core.events import Event, present
from ...core.folder import Folder
from ...core.models.social import Post, SourceMark
from ...core.privacy.credentials import logins_in
from ...core.privacy.redaction import redact
from ...core.progress import say
from ...core.settings import Settings
from ...core.urls import hostname, typed_page, typed_url
from ...core.urls.identity import page_key
from ...sources.social.base import Source, Unusable
from ...sources.social.registry import live_platforms
from ...sources.social.sharing import Confidential, Page, linking_to, one_for_each_thread, page_to_look_up
from ...store.database import visit
from ...store.look_ups import held_posts, leading_seeds, private_urls, rejected_keys
from ...store.privacy.withholdings import withheld
from ...store.queries.social import source_marks
from ..events.look_ups import LookUpEvent
from .intake import Intake

if TYPE_CHECKING:
    from ...sources.social.collector import Collector

# Only seeds near the top are followed, or each run would go further down the ranking and off the topic.
_LAST_RANK = 100
_SHARE_OF_BEST_SCORE = 0.5
_AGAIN_AFTER = timedelta(days=30)
_MOST_HITS = 100  # for one spelling
_MOST_THREADS = 10  # for one page on one platform
_MARK, _FAILED = "shared ", "failed "
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(slots=True)
class _Tally:
    pages: int = 0
    posts: int = 0
    threads: int = 0
    left: int = 0


@dataclass(frozen=True, slots=True)
class LookUps:
    intake: Intake
    settings: Settings
    due: Mapping[str, Sequence[Page]]  # by platform
    waiting: int  # pages that are due, but over the budget
    kept_back: int
    _private: set[Page] = field(default_factory=set)  # as DNS has shown

    async def on(self, collector: "Collector") -> Event | None:
        """A platform that fails gets one note, and is not asked again in this run."""
        tally, name = _Tally(), collector.name
        for page in self.due.get(name, ()):
            try:
                if tally.threads < self.settings.collect.limit:
                    await self._look_up(page, collector, tally)
            except (StorageError, OSError):
                raise
            except Unusable as reason:
                self.intake.outcome.add(LookUpEvent.SKIPPED, name, reason=reason)
                break
            except Exception as error:  # the run's own sources decide whether it fails
                unread = f"its response could not be read ({error!r})"
                cause = error if isinstance(error, SeedloftError) else unread
                self.intake.outcome.add(LookUpEvent.STOPPED, name, cause=cause)
                self.intake.save(SourceMark(_mark(name, page, _FAILED), datetime.now(UTC)))
                break
        if not (tally.pages or tally.threads):
            return None
        is_capped = tally.threads == self.settings.collect.limit
        return present(LookUpEvent.ASKED, collector.name, **asdict(tally), is_capped=is_capped)

    async def _look_up(self, page: Page, collector: "Collector", tally: _Tally) -> None:
        source, began = collector.source, datetime.now(UTC)
        done = SourceMark(_mark(collector.name, page), began)
        if any([await source.api.resolves_privately(url) for url in page.spellings]):
            self._private.add(page)
            self.intake.save(done)
            return
        source.coverage.clear()
        found = {hit.id: hit for url in page.spellings async for hit in source.posts_linking(url, _MOST_HITS)}
        if hits := linking_to(page, found.values()):
            self.intake.flush()
        new = one_for_each_thread(hits, held_posts(self.intake.folder, found) if hits else ())
        wanted = new[:_MOST_THREADS]
        taken = wanted[: self.settings.collect.limit - tally.threads]
        await collector.take(_each(taken), quiet=())
        tally.posts += len(hits)
        tally.threads += len(taken)
        tally.left += len(new) - len(taken)
        if source.coverage.is_partial:
            raise SourceError("; ".join(source.coverage.remarks))
        tally.pages += 1
        if taken == wanted:
            self.intake.save(done)

    def summary(self) -> list[Event]:
        budget, events = self.settings.collect.seed_look_ups, []
        if self.waiting:
            events.append(present(LookUpEvent.WAITING, count=self.waiting, budget=budget))
        if kept_back := self.kept_back + len(self._private):
            events.append(present(LookUpEvent.KEPT_BACK, count=kept_back))
        return events


def planned_look_ups(intake: Intake, settings: Settings, marks: Mapping[str, SourceMark]) -> LookUps | None:
    """None if no page is due. Pages that were never looked up come first, and then those longest ago."""
    if not (budget := settings.collect.seed_look_ups):
        return None
    pages, kept_back = _leading_pages(intake.folder, settings)
    if not pages:
        return None
    platforms, stale = _platforms_with_look_ups(), datetime.now(UTC) - _AGAIN_AFTER

    def done_at(platform: str, page: Page, kind: str = _MARK) -> datetime:
        return mark.collected_at if (mark := marks.get(_mark(platform, page, kind))) else _NEVER

    if not (due := [page for page in pages if any(done_at(name, page) < stale for name in platforms)]):
        return None
    # The latest mark counts, so that one platform that always refuses does not hold up the others.
    due.sort(key=lambda page: max(done_at(platform, page) for platform in platforms))
    chosen = {name: [page for page in due[:budget] if done_at(name, page) < stale] for name in platforms}
    for name in platforms:  # a page on which a platform failed goes last, since it may always do so
        chosen[name].sort(key=partial(done_at, name, kind=_FAILED))
    waiting = sum(max(done_at(name, page) for name in platforms) < stale for page in due[budget:])
    asked = [name for name in platforms if chosen[name]]
    say(intake.progress, present(LookUpEvent.BEGUN, platforms=asked, count=len(due[:budget])))
    return LookUps(intake, settings, chosen, waiting, kept_back)


def note_logins_of_examples(intake: Intake, settings: Settings) -> None:
    """Only the file still has an example's password, and only until it is next written."""
    written = decode_saved(intake.folder.settings.read_bytes())
    for login in logins_in(written):
        for url in settings.about.examples:
            if url.replace("//", f"//{login}", 1) in written:
                intake.note_login(url)
    intake.flush()


def look_ups_offered(folder: Folder, settings: Settings) -> list[Event]:
    """For the end of a ranking: how to follow the seeds back, until that has once been done."""
    if not settings.collect.seed_look_ups or any(name.startswith(_MARK) for name in source_marks(folder)):
        return []
    return [present(LookUpEvent.OFFERED, folder.root)] if _leading_pages(folder, settings)[0] else []


def _leading_pages(folder: Folder, settings: Settings) -> tuple[list[Page], int]:
    """The examples, the accepted seeds and the best ones; and how many more of them are confidential."""
    with visit(folder):
        seeds = leading_seeds(folder, max(_LAST_RANK, settings.collect.seed_look_ups), _SHARE_OF_BEST_SCORE)
        if not (seeds or settings.about.examples):
            return [], 0
        keys = rejected_keys(folder).union(map(page_key, private_urls(folder)))
        hosts = {hostname(url) for name in settings.fetch.allow_hosts if (url := typed_url(name))}
        confidential = Confidential(withheld(folder), keys, hosts, source_marks(folder))
    # Reading a typed URL drops a token that stands as its user's name, so that is looked for first.
    typed = [text for text in settings.about.examples if redact(text) == text]
    examples = {page_key(url): url for url in map(typed_page, typed) if url}
    # An example that is also a seed is looked up as that seed, in the example's place.
    seed_of = {page_key(url): seed for seed in seeds for url in (*seed["variants"], seed["url"])}
    first = [seed_of.get(key, {"url": url, "variants": []}) for key, url in examples.items()]
    variants = {seed["url"]: seed["variants"] for seed in (*first, *seeds)}
    pages = [page_to_look_up(url, shared, confidential) for url, shared in variants.items()]
    return list(filter(None, pages)), pages.count(None) + len(settings.about.examples) - len(typed)


def _platforms_with_look_ups() -> list[str]:
    return [
        each.name
        for each in live_platforms()
        if each.source_class().posts_linking is not Source.posts_linking
    ]


def _mark(platform: str, page: Page, kind: str = _MARK) -> str:
    """The stored name of a look-up. It is hashed, since the page may be withheld later."""
    return f"{kind}{platform} {sha256(page_key(page.spellings[0]).encode()).hexdigest()}"


async def _each(hits: Iterable[Post]) -> AsyncIterator[Post]:
    for hit in hits:
        yield hit
