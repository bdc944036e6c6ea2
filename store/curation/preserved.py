"""The captures that a collection preserves, as opposed to those fetched only to rank seeds."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...core.folder import Folder
from ...core.models.captures import IMPORT, SEEDS, Fetch
from ...core.models.revisits import Originals
from ...core.urls import fetchable
from ..database import Row, column, stream, tuples
from ..queries.fetches import finished_captures

# Accepted seeds, and those that `capture` was told to take by their rank.
_KEPT_SEEDS = f"""
    WITH captured AS (SELECT url FROM requisites WHERE owner = '{SEEDS}')
    SELECT *, url IN (FROM captured) AS captured FROM visible_seeds
    WHERE decision = 'accepted' OR (decision IS NULL AND url IN (FROM captured))"""


@dataclass(frozen=True, slots=True)
class Kept:
    captures: dict[str, Fetch]  # by record id
    orphans: list[Fetch]  # revisits left out, because their original is withheld or was never imported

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
    folder: Folder, withheld: Container[str], quoting: Container[str], shown: Mapping[str, Iterable[str]]
) -> Kept:
    """Every capture of the kept seeds, of what was harvested or imported, and of all that they lead to.

    `shown` gives the requisites of pages for which the tables have none.
    """
    captures = finished_captures(folder)
    barred = {capture.url for capture in captures if capture.url in quoting or capture.url in withheld}
    leads_to = _needs(folder)
    for url, needs in shown.items():
        leads_to[url].update(needs)
    for capture in captures:
        if capture.location:
            leads_to[capture.url].add(capture.location)
    whole = {capture.url for capture in captures if capture.is_from("harvest", "records", IMPORT)}
    # Requisites that only withheld pages use are withheld with them.
    whole -= _reach(barred, leads_to, ())
    urls = _reach([*whole, *_blog_urls(folder), *_seed_urls(folder)], leads_to, barred)
    return _with_originals([capture for capture in captures if capture.url in urls], captures, barred)


def _reach(starts: Iterable[str], leads_to: Mapping[str, set[str]], barred: Container[str]) -> set[str]:
    reached, waiting = set(), list(starts)
    while waiting:
        if (url := waiting.pop()) not in reached and url not in barred:
            reached.add(url)
            waiting += leads_to.get(url, ())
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
    sql = "SELECT url, needs FROM requisites UNION ALL SELECT url, list(need) FROM former_needs GROUP BY url"
    for row in stream(folder, sql):
        needs[fetchable(row["url"]) or row["url"]].update(row["needs"])
    return needs


def _blog_urls(folder: Folder) -> list[str]:
    return column(folder, "SELECT url FROM visible_blog_pages WHERE record_id IS NOT NULL")


def _seed_urls(folder: Folder) -> Iterator[str]:
    """The kept seeds' URLs, with every spelling that was shared, so that a short link replays too."""
    sql = f"""SELECT unnest([k.url, f.url] || variants) AS url
              FROM ({_KEPT_SEEDS}) k LEFT JOIN fetches f USING (record_id)"""
    rows = stream(folder, sql)
    return (url for row in rows if (url := fetchable(row["url"] or "")))


def uncaptured_seeds(folder: Folder) -> int:
    return column(folder, f"SELECT count(*) FROM ({_KEPT_SEEDS}) WHERE NOT captured")[0]


def entry_pages(folder: Folder) -> Iterator[Row]:
    """Each seed, best first, and then each blog and its posts. `read_at` is the URL of its capture.

    `last_good` is the capture to show if later ones no longer hold the page, as when a notice or a
    teaser has taken its place.
    """
    sql = f"""SELECT url, read_at, title, text, coalesce(good, watched) AS last_good, blog = '' AS is_seed
              FROM (
                  SELECT k.url, f.url AS read_at, title, text, '' AS blog, rank AS place, NULL AS good
                  FROM ({_KEPT_SEEDS}) k LEFT JOIN fetches f USING (record_id)
                  UNION ALL SELECT b.blog, NULL, title, NULL, b.blog, 0,
                                   CASE WHEN home.flag IS NOT NULL OR problem IS NOT NULL THEN record_id END
                            FROM visible_blogs b
                            LEFT JOIN visible_blog_pages home ON (home.blog, home.url) = (b.blog, b.blog)
                  UNION ALL SELECT p.url, CASE WHEN contains(f.content_type, 'html') THEN f.url END,
                                   title, text, blog, row_number() OVER (ORDER BY published_at DESC, p.url),
                                   CASE WHEN (len(flags) > 0 OR gone) AND contains(f.content_type, 'html')
                                        THEN record_id END
                            FROM blog_posts p JOIN fetches f USING (record_id))
              LEFT JOIN (SELECT url, record_id AS watched FROM seed_watches WHERE failures > 0) USING (url)
              ORDER BY blog, place, url"""
    return stream(folder, sql)


def files_holding(folder: Folder, captures: Mapping[str, Fetch]) -> dict[str, str]:
    """The checksum of each WARC that holds one of these captures, or a later note on one."""
    notes = stream(folder, "SELECT warc_file, refers_to FROM fetches WHERE record_type = 'metadata'")
    names = {note["warc_file"] for note in notes if note["refers_to"] in captures}
    names |= {capture.warc_file for capture in captures.values()}
    files = tuples(folder, "SELECT name, sha256 FROM warc_files ORDER BY name")
    return {name: checksum for name, checksum in files if name in names}
