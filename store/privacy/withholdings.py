"""Queries about takedowns and embargoes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ...core.privacy.withholding import NOTHING_WITHHELD, Withheld
from ...core.urls.identity import page_key
from ..database import TEXTS, Row, column, has_rows, in_utc, json_list, query, stream, tuples


def withheld(folder: Folder) -> Withheld:
    """What is withheld today, with its later URLs and its short links. Test it with `url in withheld`."""
    if not (places := tuples(folder, "SELECT extent, target FROM withheld_places")):
        return NOTHING_WITHHELD
    return Withheld([*places, *(("page", key) for key in _short_links(folder, Withheld(places)))])


def _short_links(folder: Folder, held: Withheld) -> Iterator[str]:
    """The keys of withheld seeds, and of URLs that lead to a withheld one and were never a page."""
    sql = """SELECT DISTINCT url, location FROM fetches
             WHERE location IS NOT NULL AND NOT ends_with(url, '/robots.txt')
               AND url NOT IN (SELECT url FROM fetches WHERE status = 200)
             UNION ALL SELECT page_key, NULL FROM seed_members SEMI JOIN withheld_seeds USING (seed)"""
    rows = stream(folder, sql)
    leading_to, waiting = defaultdict[str, list[str]](list), []
    for row in rows:
        if row["location"] is None:
            waiting.append(row["url"])
        elif row["location"] in held:
            waiting.append(page_key(row["url"]))
        else:
            leading_to[page_key(row["location"])].append(row["url"])
    while waiting:
        yield (key := waiting.pop())
        waiting += map(page_key, leading_to.pop(key, ()))


def in_force(folder: Folder) -> list[Row]:
    """The withholdings in force. `also` has the other URLs of the posts that each covers."""
    sql = f"""SELECT url, extent, until, reason, curator, {in_utc("decided_at")} AS decided_at, name,
                     coalesce(others, []) AS also
              FROM withheld_targets LEFT JOIN (
                  SELECT line, list(DISTINCT other ORDER BY other) AS others FROM (
                      SELECT line, coalesce(url, 'https://' || page_key) AS other
                      FROM withheld_names LEFT JOIN blog_pages USING (page_key))
                  GROUP BY line) USING (line)
              ORDER BY line"""
    return list(stream(folder, sql))


def withheld_urls(folder: Folder) -> list[str]:
    """A URL for each withheld page, prefix and site, and for each further name of their posts."""
    return [url for row in in_force(folder) if row["name"] is None for url in (row["url"], *row["also"])]


def withheld_counts(folder: Folder) -> Row:
    sql = """SELECT (SELECT count(*) FROM withheld_seeds) AS seeds,
                    (SELECT count(*) FROM latest_readings WHERE withheld) AS posts,
                    (SELECT count(*) FROM all_comments WHERE comment_is_withheld(blog, post_key, comment)
                    ) AS comments"""
    return query(folder, sql)[0]


def blog_of(folder: Folder, key: str) -> str | None:
    """The harvested blog that has this page."""
    sql = "SELECT arg_max(blog, length(blog)) AS blog FROM blog_pages WHERE page_key = $key"
    return column(folder, sql, key=key)[0]


def has_commented(folder: Folder, name: str, blog: str | None) -> bool:
    sql = """FROM comment_readings
             WHERE folded(comment.author) = folded($name) AND coalesce(blog = $blog, true)"""
    return has_rows(folder, sql, name=name, blog=blog)


def landing_urls(folder: Folder, keys: Iterable[str]) -> list[str]:
    """The URLs to which the seeds and posts with these keys redirect, or with which they have merged."""
    sql = f"""SELECT DISTINCT url FROM (
                  SELECT page_key, url FROM seed_pages WHERE landed_key <> page_key
                  UNION ALL SELECT own.key, unnest([other.url, addresses[1]]) FROM (
                      SELECT key, seed FROM page_merges
                      UNION SELECT page_key, seed FROM seed_members SEMI JOIN page_merges USING (seed)) own
                  JOIN seed_members other USING (seed) JOIN shared_pages USING (page_key)
                  UNION ALL SELECT was.page_key, now.url
                  FROM (FROM blog_pages ANTI JOIN false_moves USING (blog, page_key)) was
                  JOIN blog_pages now ON (now.blog, now.page_key) = (was.blog, was.moved_to)
                  WHERE now.state IN ('post', 'gone'))
              WHERE page_key IN {TEXTS.format("$keys")} ORDER BY url"""
    return column(folder, sql, keys=json_list(keys))


def urls_with_parameters(folder: Folder) -> list[str]:
    sql = """FROM (SELECT url FROM seed_members UNION SELECT url FROM fetches
                   UNION SELECT url FROM withheld_targets)
             WHERE contains(url, '=') ORDER BY url"""
    return column(folder, sql)
