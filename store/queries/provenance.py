"""Why seeds and the pages in their scopes are captured, and which seeds were recovered from a web archive."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from ...core.decoding import decode_saved
from ...core.files import write_whole
from ...core.folder import Folder
from ...core.models.captures import SEEDS, Provenance, Purpose, Requisites
from ...core.urls import bare_host
from ...core.urls.identity import page_key
from ...core.urls.scopes import CrawlScope, covers, scope_of
from ..curation.exports import harvested_seeds
from ..curation.overview import rejected_keys
from ..database import (
    TEXTS,
    Row,
    column,
    execute,
    has_rows,
    json_list,
    query,
    stream,
    transaction,
    tuples,
    visit,
)
from ..privacy.withholdings import withheld
from .recrawl import CAPTURED_SEEDS, as_requisites
from .seeds import BEST_FIRST, IS_KEPT

_IS_WIDE = "scope IN ('prefix', 'host', 'domain')"
_PAGE_PURPOSES = f"('{Purpose.SCORE}', '{Purpose.CAPTURE}', '{Purpose.RECAPTURE}')"
_NEEDED = f"SELECT unnest(needs) FROM requisites WHERE owner = '{SEEDS}'"
# The table also has rows for style sheets and frames, which are never requested as pages.
_PAGES = f"""FROM requisites WHERE owner = '{SEEDS}' AND (url NOT IN ({_NEEDED}) OR url IN (
                 SELECT url FROM fetches WHERE split_part(warc_file, '-', 1) IN {_PAGE_PURPOSES}))"""
_NOT_A_SEED = "url NOT IN (SELECT url FROM seed_watches)"


@dataclass(frozen=True, slots=True)
class SeedScope:
    """A scope wider than a page, and the captured seeds to which the curator gave it."""

    scope: CrawlScope
    prefix: str
    seeds: list[str]
    is_live: bool  # false if every one of them is flagged, or came from a web archive


def provenance(folder: Folder, chosen_by: Mapping[str, str]) -> list[Provenance]:
    """The provenance of each seed URL in `chosen_by`, in that order. Call with the work lock held."""
    sql = f"""SELECT url, score, rank, first_shared_at, coalesce(posts, []) AS posts FROM seeds
              LEFT JOIN (SELECT seed, list(DISTINCT post_id) AS posts FROM seed_shares GROUP BY seed)
                  USING (seed)
              WHERE url IN {TEXTS.format("$urls")}"""
    rows = stream(folder, sql, urls=json_list(chosen_by))
    salt = _salt(folder)
    found = {
        row["url"]: Provenance(
            seed=row["url"],
            chosen_by=chosen_by[row["url"]],
            score=row["score"],
            rank=row["rank"],
            first_shared_at=row["first_shared_at"] and datetime.fromisoformat(row["first_shared_at"]),
            shared_in=tuple(sorted(_opaque_id(salt, post) for post in row["posts"])),
        )
        for row in rows
    }
    return [found[url] for url in chosen_by if url in found]


def _salt(folder: Folder) -> str:
    """The salt for hashes of post ids in WARCs. Without it, anyone given a WARC could guess the ids."""
    if folder.salt.exists() and (salt := decode_saved(folder.salt.read_bytes()).strip()):
        return salt
    write_whole(folder.salt, f"{(salt := secrets.token_hex(16))}\n".encode(), secret=True)
    return salt


def _opaque_id(salt: str, post_id: str) -> str:
    return hashlib.sha256(f"{salt} {post_id}".encode()).hexdigest()


def recovered_seeds(folder: Folder) -> set[str]:
    return set(column(folder, "SELECT url FROM seeds WHERE recovered_from IS NOT NULL"))


def dead_with_unread_copies(folder: Folder) -> list[tuple[str, str]]:
    """The key and the copy's record id of each page that is not live, has no text, and has been recovered."""
    sql = """SELECT page_key, arg_max(f.record_id, fetched_at)
             FROM seed_pages p JOIN fetches f ON f.url = split_part(p.url, '#', 1)
             WHERE liveness <> 'live' AND title IS NULL AND text IS NULL
               AND recovered_from IS NOT NULL AND status < 400 GROUP BY page_key"""
    return tuples(folder, sql)


def save_text_of_copies(folder: Folder, rows: Iterable[Row]) -> None:
    sql = """UPDATE seed_pages SET title = $title, description = $description, text = $text, terms = $terms,
                                   language = $language, published = $published
             WHERE page_key = $page_key"""
    with transaction(folder) as connection:
        for row in rows:
            connection.execute(sql, row)


def count_tagged(folder: Folder, urls: Iterable[str], tag: str) -> int:
    """How many of these pages have this robots tag."""
    sql = f"""SELECT count(DISTINCT url) FROM captures
              WHERE contains(robots, $tag) AND url IN {TEXTS.format("$urls")}"""
    return column(folder, sql, urls=json_list(urls), tag=tag)[0]


def seed_scopes(folder: Folder) -> list[SeedScope]:
    """A scope that is only suggested, as a whole blog is for its post, is not among them."""
    sql = f"""SELECT url, scope, blog, landed, coalesce(is_live, false) AS is_live FROM visible_seeds
              LEFT JOIN (SELECT w.url, f.url AS landed, flag IS NULL AS is_live
                         FROM seed_watches w JOIN fetches f USING (record_id)) USING (url)
              WHERE {IS_KEPT} AND {_IS_WIDE} AND url IN ({CAPTURED_SEEDS}) ORDER BY {BEST_FIRST}"""
    with visit(folder):
        if not has_rows(folder, f"FROM decision_log WHERE {_IS_WIDE}"):
            return []
        rows, blogs = query(folder, sql), harvested_seeds(folder)
    sharing: dict[CrawlScope, dict[str, bool]] = {}
    for row in rows:
        url, blog = row["url"], blogs.get(row["url"], row["blog"])
        # As in other crawlers, a seed that redirects to another host takes its scope along.
        start = row["landed"] if row["landed"] and bare_host(row["landed"]) != bare_host(url) else url
        sharing.setdefault(scope_of(start, row["scope"], blog), {})[url] = row["is_live"]
    return [
        SeedScope(scope, scope.prefix, list(seeds), any(seeds.values()))
        for scope, seeds in sharing.items()
        if scope.prefix
    ]


def page_rows(folder: Folder, scopes: Sequence[SeedScope]) -> list[Requisites]:
    """The rows of the pages in these scopes. Those of seeds come last."""
    rows = stream(folder, f"{_PAGES} ORDER BY {_NOT_A_SEED} DESC, url")
    return [as_requisites(row) for row in rows if _is_in(scopes, row["url"])]


def pages_in_scope(folder: Folder, scopes: Sequence[SeedScope]) -> dict[str, str | None]:
    """Each further page of these scopes that is neither rejected nor withheld, and its problem, if any."""
    if not scopes:
        return {}
    with visit(folder):
        rows = tuples(folder, f"SELECT url, problem {_PAGES} AND {_NOT_A_SEED} ORDER BY url")
        rejected, held = rejected_keys(folder), withheld(folder)
    return {
        url: problem
        for url, problem in rows
        if _is_in(scopes, url) and url not in held and page_key(url) not in rejected
    }


def drop_misses_outside(folder: Folder, scopes: Sequence[SeedScope]) -> None:
    """A page is no longer missing once its scope is narrowed, or it or its seed is rejected or withheld."""
    missed = column(folder, f"SELECT url {_PAGES} AND problem IS NOT NULL AND {_NOT_A_SEED}")
    if outside := missed and set(missed) - pages_in_scope(folder, scopes).keys():
        sql = f"DELETE FROM requisites WHERE owner = '{SEEDS}' AND url IN {TEXTS.format('$urls')}"
        execute(folder, sql, urls=json_list(outside))


def redirects(folder: Folder) -> dict[str, str]:
    """Where each URL leads that redirected `capture` the last time."""
    sql = f"""SELECT url, arg_max_null(location, fetched_at) AS target FROM fetches
              WHERE split_part(warc_file, '-', 1) IN {_PAGE_PURPOSES} AND status IS NOT NULL
              GROUP BY url HAVING target IS NOT NULL"""
    return dict(tuples(folder, sql))


def held_pages(folder: Folder) -> list[str]:
    """The HTML pages that `capture` has fetched."""
    sql = f"""SELECT DISTINCT url FROM fetches
              WHERE split_part(warc_file, '-', 1) = '{Purpose.CAPTURE}' AND status = 200
                  AND contains(content_type, 'html') AND recovered_from IS NULL ORDER BY url"""
    return column(folder, sql)


def _is_in(scopes: Sequence[SeedScope], url: str) -> bool:
    return any(covers(each.scope, url) or url in each.seeds for each in scopes)
