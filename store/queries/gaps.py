"""What is missing, and how much replays whole."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ...core.folder import Folder
from ..database import (
    TEXTS,
    Row,
    column,
    execute,
    has_rows,
    insert,
    json_list,
    query,
    quoted,
    stream,
    transaction,
)

_EXAMPLES = 5


@dataclass(frozen=True, slots=True)
class Replay:
    """How some posts or pages fare in replay."""

    held: int = 0
    known: int = 0
    walled: int = 0  # of those held
    checks: Counter[str] = field(default_factory=Counter)  # those that are whole, by how that is known

    @property
    def whole(self) -> int:
        return self.checks.total()

    def __add__(self, other: "Replay") -> "Replay":
        sums = self.held + other.held, self.known + other.known, self.walled + other.walled
        return Replay(*sums, self.checks + other.checks)


@dataclass(frozen=True, slots=True)
class Tally:
    """`causes` has the gaps that matter by remedy, with `gaps`, `accepted`, `pages`, `urls`, `examples`."""

    causes: list[Row] = field(default_factory=list)
    pages: defaultdict[str, Replay] = field(default_factory=lambda: defaultdict(Replay))  # by owner
    posts: defaultdict[str, Replay] = field(default_factory=lambda: defaultdict(Replay))
    to_do: Counter[str] = field(
        default_factory=Counter
    )  # by owner, the pages with a gap that is not accepted

    @property
    def gaps(self) -> int:
        return sum(cause["gaps"] for cause in self.causes)

    @property
    def accepted(self) -> int:
        return sum(cause["accepted"] for cause in self.causes)


def gap_tally(folder: Folder, urls: Iterable[str] | None = None) -> Tally:
    """Of the blogs, seeds and pages with these URLs, or else of the whole collection."""
    if not has_rows(folder, "SELECT 1 FROM blog_harvests UNION ALL SELECT 1 FROM requisites"):
        return Tally()
    chosen = TEXTS.format("$urls")
    sql = f"""WITH found AS MATERIALIZED (
                  FROM visible_findings
                  WHERE (matters OR checked_by IS NOT NULL)
                    AND ($everything OR owner IN {chosen} OR page IN {chosen})),
              pages AS (
                  SELECT owner, page_key, any_value(checked_by) AS checked_by,
                         NOT bool_or(matters) AS is_whole, bool_or(kind = 'wall') IS TRUE AS is_walled
                  FROM found
                  WHERE cause IS NULL OR cause NOT IN ('stopped', 'unfound', 'uncounted', 'dead-link')
                  GROUP BY owner, page, page_key),
              alike AS (
                  SELECT owner, is_post, checked_by, is_whole, is_walled, count(*) AS pages FROM pages
                  LEFT JOIN (SELECT blog AS owner, page_key, true AS is_post FROM current_readings)
                      USING (owner, page_key)
                  GROUP BY ALL),
              causes AS (
                  SELECT kind, cause, remedy, count(*) AS gaps, count(DISTINCT page) AS pages,
                         count(DISTINCT url) FILTER (url <> page) AS urls, count(acceptance) AS accepted,
                         min({{'page': page, 'url': url, 'reason': reason}}, {_EXAMPLES}) AS examples
                  FROM found WHERE matters GROUP BY kind, cause, remedy, url = page)
              SELECT (SELECT list(alike) FROM alike) AS alike,
                     (SELECT histogram(owner) FROM (SELECT DISTINCT owner, page FROM found
                                                    WHERE matters AND acceptance IS NULL)) AS to_do,
                     (SELECT list(causes ORDER BY pages DESC, kind, cause, remedy) FROM causes) AS causes"""
    (found,) = query(folder, sql, everything=urls is None, urls=json_list(urls or ()))
    tally = Tally(found["causes"] or [], to_do=Counter(found["to_do"]))
    for row in found["alike"] or ():
        held = row["pages"] if row["checked_by"] else 0
        checks = Counter({row["checked_by"]: held} if row["is_whole"] else {})
        replay = Replay(held, row["pages"], held * row["is_walled"], checks)
        tally.pages[row["owner"]] += replay
        if row["is_post"]:
            tally.posts[row["owner"]] += replay
    return tally


def _of_blog(blog: str | None) -> str:
    return "true" if blog is None else f"owner = {quoted(blog)}"


def gaps_sql(blog: str | None = None) -> str:
    return f"FROM gaps WHERE {_of_blog(blog)} ORDER BY owner, NOT matters, page, kind, url, reason"


def pages_to_crawl(folder: Folder, blog: str | None = None) -> Iterator[str]:
    """The pages with gaps that matter, less those that are accepted, gone or not for a crawler to ask for."""
    sql = f"""SELECT page FROM visible_findings WHERE matters AND {_of_blog(blog)} GROUP BY page
              HAVING bool_or(acceptance IS NULL) AND NOT bool_or(url IS NOT DISTINCT FROM page
                                 AND cause IN ('gone', 'dead-link', 'robots', 'noarchive', 'private-address'))
              ORDER BY page"""
    return (row["page"] for row in stream(folder, sql))


def unfetched_requisites(folder: Folder) -> Iterator[str]:
    """Every URL that a page needs or a redirect leads to, and that was never asked for."""
    sql = """SELECT need FROM needs UNION SELECT location FROM fetches WHERE location IS NOT NULL
             EXCEPT SELECT url FROM fetches"""
    return (row["need"] for row in stream(folder, sql))


def save_excluded(folder: Folder, urls: Collection[str]) -> None:
    if set(urls) != set(column(folder, "FROM excluded_urls")):
        with transaction(folder) as connection:
            connection.execute("DELETE FROM excluded_urls")
            insert(connection, "excluded_urls", [{"url": url} for url in urls])


def held_requisites(folder: Folder, owners: Iterable[str]) -> int:
    """How many of these owners' requisites are held whole, perhaps behind redirects."""
    sql = f"""WITH RECURSIVE states AS MATERIALIZED (SELECT url, held, location FROM url_states),
              reached(url) AS (SELECT url FROM states WHERE held IS NOT NULL
                               UNION SELECT s.url FROM states s JOIN reached ON location = reached.url)
              SELECT count(*) FROM reached WHERE url IN (
                  SELECT unnest(needs) FROM requisites WHERE owner IN {TEXTS.format("$owners")})"""
    return column(folder, sql, owners=json_list(owners))[0]


def special_captures(folder: Folder, since: datetime) -> Row:
    """How many captures since then are `restricted`, and the `faults` of certificates, by host."""
    sql = """WITH recent AS (FROM captures WHERE fetched_at >= $since)
             SELECT (SELECT count(*) FROM recent WHERE restricted) AS restricted,
                    (SELECT list((host, fault) ORDER BY host) FROM (
                         SELECT site_host(url) AS host, min(certificate_fault) AS fault FROM recent
                         WHERE certificate_fault IS NOT NULL GROUP BY host)) AS faults"""
    return query(folder, sql, since=since)[0]


def dead_host_details(folder: Folder) -> set[str]:
    """The words in which it was recorded that a host was not found, or did not answer."""
    sql = "SELECT DISTINCT detail FROM fetches WHERE failure IN ('dns', 'connect', 'timeout', 'tls')"
    return set(column(folder, sql))


def missing_files(folder: Folder, owners: Iterable[str]) -> list[Row]:
    """The `url`, `owner`, `cause` and `reason` of each missing file that matters, and if it `is_frame`.

    It is `dated` by its earliest page: by that page's recovered copy, or else by its post's date.
    """
    sql = f"""SELECT url, min(owner) AS owner, min(cause) AS cause, min(reason) AS reason,
                     bool_or(kind = 'frame') AS is_frame,
                     min(coalesce(copied, published)) AS dated
              FROM visible_findings
              LEFT JOIN (SELECT url AS page, max(fetched_at) AS copied FROM captures
                         WHERE recovered_from IS NOT NULL GROUP BY url) USING (page)
              LEFT JOIN (SELECT page_key, min(instant(post.published)) AS published
                         FROM post_readings GROUP BY page_key) USING (page_key)
              WHERE matters AND kind NOT IN ('post', 'stream', 'partial', 'comments')
                AND url <> page AND owner IN {TEXTS.format("$owners")}
              GROUP BY url ORDER BY url"""
    return query(folder, sql, owners=json_list(owners))


def posts_read_from(folder: Folder, records: Collection[str]) -> int:
    """How many posts have a reading from one of these records."""
    sql = f"""SELECT count(*) FROM current_readings SEMI JOIN (
                  SELECT blog, page_key FROM blog_pages WHERE record_id IN {TEXTS.format("$records")}
              ) USING (blog, page_key)"""
    return column(folder, sql, records=json_list(records))[0] if records else 0


def blog_names(folder: Folder) -> list[str]:
    return column(folder, "SELECT blog FROM latest_harvests")


def drop_excerpts(folder: Folder, records: Collection[str]) -> None:
    """A feed that gave less of a post than one of these copies does gave no later version of it."""
    sql = f"""DELETE FROM post_readings excerpt USING post_readings copy, fetches feed
              WHERE (excerpt.blog, excerpt.page_key) = (copy.blog, copy.page_key)
                AND copy.record_id IN {TEXTS.format("$records")} AND excerpt.record_id = feed.record_id
                AND feed.status = 200 AND excerpt.post.sources['body'] = 'feed'
                AND feed.recovered_from IS NULL AND length(excerpt.post.text) <= length(copy.post.text)"""
    execute(folder, sql, records=json_list(records))
