"""The captures that a collection preserves, as opposed to those fetched only to rank seeds."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...core.folder import Folder
from ...core.models.captures import IMPORT, SEEDS, Fetch, Purpose
from ...core.models.revisits import Originals
from ...core.urls import bare_host, host, navigable
from ..database import Row, column, in_utc, stream, tuples
from ..queries.fetches import as_fetch
from ..queries.provenance import pages_in_scope, seed_scopes

# Accepted seeds, and those that `capture` was told to take by their rank.
_KEPT_SEEDS = f"""
    WITH captured AS (SELECT url FROM requisites WHERE owner = '{SEEDS}')
    SELECT *, url IN (FROM captured) AS captured FROM visible_seeds
    WHERE decision = 'accepted' OR (decision IS NULL AND url IN (FROM captured))"""


@dataclass(frozen=True, slots=True)
class Kept:
    captures: dict[str, Fetch]  # by record id
    orphans: list[Fetch]  # revisits left out, because their original is left out or was never imported

    def without(self, records: Container[str]) -> "Kept":
        """A copy without these responses and their revisits."""
        originals = Originals(self.captures.values())
        captures = {
            record_id: capture
            for record_id, capture in self.captures.items()
            if ((capture.record_type == "revisit" and originals.of(capture)) or capture).record_id
            not in records
        }
        return Kept(captures, self.orphans)


def kept(
    folder: Folder,
    captures: Sequence[Fetch],
    withheld: Container[str],
    left_out: Iterable[str],
    shown: Mapping[str, Iterable[str]],
    public: Mapping[str, Container[str]],
) -> Kept:
    """Those of `captures` that are of a kept seed, were harvested or imported, or that any of these lead to.

    `left_out` has further URLs to treat as withheld. `shown` gives the requisites of pages for which the
    tables have none. A page in `public` leads to no other host, except for the URLs given there.
    """
    leads_to = _needs(folder)
    for url, needs in shown.items():
        leads_to[url].update(needs)
    known = {*leads_to, *(capture.url for capture in captures)}
    barred = {*left_out, *(url for url in known if url in withheld)}
    unshown = set[str]()
    for url, needs in public.items():
        unshown |= (cut := {need for need in leads_to[url] if need not in needs and host(need) != host(url)})
        leads_to[url] -= cut
    for capture in captures:
        if capture.location:
            leads_to[capture.url].add(capture.location)
    whole = {capture.url for capture in captures if capture.is_from("harvest", "records", IMPORT)}
    hosts = set(map(bare_host, pages := _blog_urls(folder)))  # a recovered blog has feeds and sitemaps too
    whole |= {each.url for each in captures if each.is_from(Purpose.RECOVER) and bare_host(each.url) in hosts}
    # Requisites that only withheld pages use are withheld with them.
    whole -= _reach([*barred, *unshown], leads_to, ())
    urls = _reach([*whole, *pages, *_seed_urls(folder), *_scope_urls(folder)], leads_to, barred)
    return _with_originals([capture for capture in captures if capture.url in urls], captures, barred)


def kept_with(
    url: str,
    captures: Sequence[Fetch],
    originals: Sequence[Fetch],
    leads_to: Mapping[str, set[str]],
    barred: Container[str],
) -> Kept:
    """Those of `captures` that one page needs, whether or not the collection preserves that page."""
    urls = _reach([url], leads_to, barred)
    chosen = [capture for capture in captures if capture.url in urls]
    return _with_originals(chosen, [*originals, *captures], barred)


def _reach(starts: Iterable[str], leads_to: Mapping[str, set[str]], barred: Container[str]) -> set[str]:
    reached, waiting = set(), list(starts)
    while waiting:
        if (url := waiting.pop()) not in reached and url not in barred:
            reached.add(url)
            waiting += leads_to.get(url, ())
            waiting.append(url.partition("#")[0])  # a route is drawn by the page that it is a fragment of
    return reached


def _with_originals(chosen: Sequence[Fetch], captures: Sequence[Fetch], withheld: Container[str]) -> Kept:
    originals, found = Originals(captures), Kept({}, [])
    for capture in chosen:
        if capture.record_type == "revisit":
            original = originals.of(capture)
            if original and original.url not in withheld:
                found.captures[original.record_id] = original
            elif not capture.location:  # a redirect needs no body
                found.orphans.append(capture)
                continue
        found.captures[capture.record_id] = capture
    return found


def _needs(folder: Folder) -> defaultdict[str, set[str]]:
    needs: defaultdict[str, set[str]] = defaultdict(set)
    sql = """SELECT url, needs FROM requisites UNION ALL SELECT url, requested FROM renderings
             UNION ALL SELECT url, list(need) FROM former_needs GROUP BY url"""
    for row in stream(folder, sql):
        needs[navigable(row["url"]) or row["url"]].update(row["needs"])
    return needs


def _blog_urls(folder: Folder) -> list[str]:
    return column(folder, "SELECT url FROM visible_blog_pages WHERE record_id IS NOT NULL")


def _seed_urls(folder: Folder) -> Iterator[str]:
    """The kept seeds' URLs, with every spelling that was shared, so that a short link replays too."""
    sql = f"""SELECT unnest([k.url, f.url] || variants) AS url
              FROM ({_KEPT_SEEDS}) k LEFT JOIN fetches f USING (record_id)"""
    rows = stream(folder, sql)
    return (url for row in rows if (url := navigable(row["url"] or "")))


def _scope_urls(folder: Folder) -> list[str]:
    pages = pages_in_scope(folder, seed_scopes(folder))
    return [navigable(url) or url for url, problem in pages.items() if not problem]


def uncaptured_seeds(folder: Folder) -> int:
    return column(folder, f"SELECT count(*) FROM ({_KEPT_SEEDS}) WHERE NOT captured")[0]


def entry_pages(folder: Folder) -> Iterator[Row]:
    """Each seed, best first, and then each blog and its posts. `read_at` is the URL of its capture.

    `last_good` is the capture to show if later ones no longer hold the page, as when a notice or a
    teaser has taken its place, or if a curator chose that version. `rendered_at` is set if the page was read
    from its rendered DOM, and `restricted` if it was read with a login.
    """
    chosen = 'SELECT record_id FROM visible_versions WHERE "current" AND choice IS NOT NULL'
    sql = f"""SELECT page.url, read_at, title, text, blog = '' AS is_seed, source.restricted,
                     CASE WHEN good.record_type = 'conversion' THEN good.refers_to
                          ELSE good.record_id END AS last_good,
                     CASE WHEN source.record_type = 'conversion'
                          THEN {in_utc("source.fetched_at")} END AS rendered_at
              FROM (
                  SELECT k.url, f.url AS read_at, title, text, '' AS blog, rank AS place, record_id,
                         NULL AS good_id
                  FROM ({_KEPT_SEEDS}) k LEFT JOIN fetches f USING (record_id)
                  UNION ALL SELECT b.blog, NULL, title, NULL, b.blog, 0, record_id,
                                   CASE WHEN home.flag IS NOT NULL OR problem IS NOT NULL THEN record_id END
                            FROM visible_blogs b
                            LEFT JOIN visible_blog_pages home ON (home.blog, home.url) = (b.blog, b.blog)
                            WHERE problem IS NULL OR record_id IS NOT NULL  -- it may be a parker's
                  UNION ALL SELECT p.url, CASE WHEN contains(f.content_type, 'html') THEN f.url END,
                                   title, text, blog, row_number() OVER (ORDER BY published_at DESC, p.url),
                                   record_id,
                                   CASE WHEN (len(flags) > 0 OR gone OR record_id IN ({chosen}))
                                             AND contains(f.content_type, 'html') THEN record_id END
                            FROM blog_posts p JOIN fetches f USING (record_id)
                            WHERE export_file IS NULL
                               OR p.url IN (SELECT url FROM visible_blog_pages WHERE record_id IS NOT NULL)
              ) page
              LEFT JOIN (SELECT url, record_id AS watched FROM seed_watches WHERE failures > 0) USING (url)
              LEFT JOIN fetches source ON source.record_id = page.record_id
              LEFT JOIN fetches good ON good.record_id = coalesce(good_id, watched, CASE
                  WHEN source.recovered_from IS NOT NULL AND source.status = 200
                       AND contains(source.content_type, 'html') THEN source.record_id END)
              ORDER BY blog, place, page.url"""
    return stream(folder, sql)


def conversions(folder: Folder) -> list[Fetch]:
    """The record of each time that a page was rendered. None of them goes into a WACZ."""
    sql = "FROM fetches SEMI JOIN warc_files ON name = warc_file WHERE record_type = 'conversion'"
    return list(map(as_fetch, stream(folder, sql)))


def requesting_pages(folder: Folder) -> dict[str, list[str]]:
    """For each URL that a browser requested, the pages that asked for it."""
    sql = """SELECT need, list(url) AS pages FROM (SELECT url, unnest(requested) AS need FROM renderings)
             GROUP BY need"""
    return {row["need"]: row["pages"] for row in stream(folder, sql)}


def files_holding(folder: Folder, captures: Mapping[str, Fetch]) -> dict[str, str]:
    """The checksum of each WARC that holds one of these captures, or a later note on one."""
    notes = stream(folder, "SELECT warc_file, refers_to FROM fetches WHERE record_type = 'metadata'")
    names = {note["warc_file"] for note in notes if note["refers_to"] in captures}
    names |= {capture.warc_file for capture in captures.values()}
    files = tuples(folder, "SELECT name, sha256 FROM warc_files ORDER BY name")
    return {name: checksum for name, checksum in files if name in names}
