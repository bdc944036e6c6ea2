"""The chosen seeds with their scopes, from which every format is written."""

from dataclasses import dataclass
from typing import Any

from ..core.errors import UsageError
from ..core.events import Event, present
from ..core.privacy.redaction import WITHHELD_URL, redact
from ..core.privacy.withholding import Withheld
from ..core.urls.identity import page_key
from ..core.urls.scopes import CrawlScope, covers, scope_of
from ..stages.collection import Collection
from ..stages.events.exports import ExportEvent
from ..store.curation import exports
from ..store.database import Row, visit
from ..store.privacy import withholdings
from ..store.queries import seeds
from .scopes import needs_browser
from .seed_filters import emptied_by, unknown_values

_NEEDS_BROWSER = {None: (True, False), "only": (True,), "skip": (False,)}


@dataclass(frozen=True, slots=True)
class SeedList:
    rows: list[Row]
    # The `home`, `title` and `feed` of these seeds' blogs; and of every harvested one, unless narrowed.
    blogs: list[Row]
    withheld: list[str]  # for warnings; never to be written
    topic: str
    contact: str
    notes: list[Event]  # on filters that match nothing

    @property
    def rows_for_readers(self) -> list[Row]:
        """The rows without access tokens even in the seed's own URL, which only a crawler needs whole."""
        return [row | redact({name: row[name] for name in ("url", "crawl_prefix")}) for row in self.rows]


def read_seed_list(
    collection: Collection, selection: seeds.Selection, browser: str | None, with_blogs: bool = True
) -> SeedList:
    """`browser` is applied after the selection, so that "only" and "skip" together give all of it.

    Without `with_blogs` no blog is looked up, which will do for a format that has no scopes.
    """
    if browser not in _NEEDS_BROWSER:
        raise UsageError(f"--browser cannot be “{browser}”: give only or skip.")
    folder = collection.folder
    with visit(folder):
        held = withholdings.withheld(folder)
        held_urls = withholdings.withheld_urls(folder) if held else []
        chosen = list(seeds.selected_seeds(folder, selection))
        notes = [*unknown_values(folder, selection), *(() if chosen else emptied_by(folder, selection))]
        blogs = exports.known_blogs(folder) if with_blogs else []
        harvested = exports.harvested_seeds(folder) if with_blogs else {}
        limited = set(map(page_key, exports.limited_pages(folder))) if blogs else set()
    known = {page_key(blog["home"]): blog for blog in blogs if blog["home"] not in held}
    # A crawler cannot be told to avoid a withheld page without naming it, so its blog is not crawled whole.
    whole = {
        key: blog
        for key, blog in known.items()
        if key not in limited
        and not any(covers(CrawlScope("prefix", blog["home"]), url) for url in held_urls)
    }
    rows, wanted = [], {}
    for row in chosen:
        row["blog"] = harvested.get(row["url"], row["blog"])
        if row["url"] in held:  # withheld under a spelling that the SQL filter cannot match
            continue
        # Leave `url` whole for crawlers, and `site`, which would be masked if its home page were withheld.
        row = _redacted(held, row) | {"url": row["url"], "site": row["site"]}
        key = page_key(row["blog"] or row["url"])
        blog = (row["blog"] or whole[key]["home"]) if key in whole else None
        scope = scope_of(row["url"], row["scope"], blog or (row["scope"] and row["blog"]))
        row |= {
            "crawl_scope": scope.kind,
            "crawl_prefix": scope.prefix,
            "needs_browser": needs_browser(row["url"], row["liveness_detail"]),
        }
        if row["needs_browser"] in _NEEDS_BROWSER[browser]:
            rows.append(row)
            if key in known and key not in limited:
                wanted[key] = known[key]
    if chosen and browser and not rows:
        notes.append(present(ExportEvent.EMPTIED, f"--browser {browser}", count=len(chosen)))
    if selection == seeds.Selection() and browser != "only":
        wanted |= {key: blog for key, blog in known.items() if blog["harvested"] and key not in limited}
    for blog in wanted.values():
        blog["title"] = redact(blog["title"], held)
        blog["feed"] = None if (blog["feed"] or "") in held else blog["feed"]
    settings = collection.settings
    return SeedList(rows, list(wanted.values()), held_urls, settings.topic, settings.fetch.contact, notes)


def _redacted(held: Withheld, value: Any) -> Any:
    """Mask withheld URLs in a seed's fields. A field that is only such a URL, like `blog`, becomes None."""
    if isinstance(value, dict):
        return {name: _redacted(held, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_redacted(held, item) for item in value]
    redacted = redact(value, held)
    return None if redacted == WITHHELD_URL and value.startswith("http") else redacted
