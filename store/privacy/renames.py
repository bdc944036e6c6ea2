"""Working out the further URLs and the comments that each withholding covers."""

from collections.abc import Iterable
from functools import partial

from ...core.folder import Folder
from ...core.privacy.renames import OWN_GUID, Page, Pages, is_same_comment
from ...core.urls.identity import page_key
from ..database import TEXTS, Connection, Row, connect, insert, json_list, rows_of

BLOG_TABLES = frozenset(
    {"blog_pages", "post_readings", "feed_comments", "service_comments", "exported_comments"}
)
_KEYS, _SIGNS = TEXTS.format("$keys"), TEXTS.format("$signs")

# The pages at these keys, those that lead to them, and those that share a sign with them or with the log.
# Logs hold these signs, so how each is made must not change.
_PAGES = rf"""
    WITH near AS (
        SELECT DISTINCT blog FROM blog_pages
        WHERE page_key IN {_KEYS} OR moved_to IN {_KEYS} OR 'blog:' || site_key(blog) IN {_SIGNS}
           OR short_link(entry ->> 'guid') IN {_KEYS}
    ), told AS (
        SELECT blog, page_key, entry ->> 'guid' AS guid, NULL::VARCHAR AS title,
               entry ->> 'published' AS published, NULL AS text,
               CASE WHEN (blog, page_key) NOT IN (FROM false_moves) THEN moved_to END AS leads_to
        FROM blog_pages WHERE entry IS NOT NULL OR moved_to IS NOT NULL
        UNION ALL
        SELECT blog, page_key, NULL, post.title, post.published,
               CASE WHEN length(post.text) >= 100 THEN md5(post.text) END, nullif(post_key, page_key)
        FROM post_readings SEMI JOIN near USING (blog)
    ), signed AS MATERIALIZED (
        SELECT blog, page_key, guid, published, leads_to, list_distinct([
                   'entry:' || CASE WHEN contains(guid, ':') THEN left(md5(guid || published[:10]), 16) END
               ] || CASE WHEN blog IN (FROM near) THEN [
                   sign_of('guid', blog, guid), sign_of('text', blog, text),
                   sign_of('title', blog, regexp_replace(lower(title), '[^\pL\pN]', '', 'g')),
                   sign_of('day', blog, left(published, 10)),
                   sign_of('time', blog, CASE WHEN regexp_matches(published, 'T.*(Z|[+-]\d\d:\d\d)$')
                                              THEN epoch_ms(instant(published))::VARCHAR END)
               ] ELSE [] END) AS signs
        FROM told
    ), sought AS (SELECT unnest(signs) AS sign FROM signed WHERE page_key IN {_KEYS} UNION {_SIGNS}
    ), found AS MATERIALIZED (
        SELECT blog, page_key FROM (SELECT blog, page_key, unnest(signs) AS sign FROM signed)
        SEMI JOIN sought USING (sign)
        UNION SELECT blog, page_key FROM signed
        WHERE page_key IN {_KEYS} OR leads_to IN {_KEYS} OR short_link(guid) IN {_KEYS}
    ), visits AS (
        SELECT blog, page_key, list(DISTINCT visit) AS visits FROM (
            SELECT blog, page_key, warc_file || f.fetched_at::DATE AS visit
            FROM (SELECT blog, page_key, max(fetched_at) AS last_read FROM post_readings
                  SEMI JOIN found USING (blog, page_key) GROUP BY ALL)
            JOIN blog_pages p USING (blog, page_key) JOIN fetches f USING (url)
            WHERE status IN (200, 304) AND (f.fetched_at <= last_read OR p.state = 'post')
            UNION ALL SELECT blog, page_key, warc_file || f.fetched_at::DATE
            FROM post_readings SEMI JOIN found USING (blog, page_key) JOIN fetches f USING (record_id)
            UNION ALL SELECT blog, page_key, blog FROM blog_pages WHERE map_contains(stamps, 'latest'))
        GROUP BY ALL
    )
    SELECT page_key, site_key(blog) AS blog, any_value(guid) AS guid,
           short_link(any_value(guid)) AS short_link,
           max(published) AS published, list_distinct(list(leads_to)) AS leads_to,
           list_distinct(flatten(list(signs))) AS signs, coalesce(any_value(visits), []) AS visits
    FROM signed SEMI JOIN found USING (blog, page_key) LEFT JOIN visits USING (blog, page_key)
    GROUP BY signed.blog, page_key"""

# Each withholding in force, with the signs of its earlier lines too, which a change of date must not lose.
_LINES = """
    SELECT line, extent, target, name, ever AS signs,
           CASE WHEN extent IN ('page', 'comment') THEN [target] ELSE [] END || coalesce(keys, []) AS keys
    FROM withheld_targets JOIN (
        SELECT line, flatten(list(coalesce(signs, [])) OVER (PARTITION BY extent, target, name)) AS ever
        FROM withholding_log) USING (line)
    LEFT JOIN (
        SELECT line, list(page_key) AS keys
        FROM named_places JOIN blog_pages ON covers(extent, target, page_key)
        GROUP BY line) USING (line)
    WHERE extent <> 'commenter'"""

# A post's pingback on another post of its blog bears its title and repeats some of its text.
_PINGBACKS = """
    INSERT INTO withheld_comments
    WITH titles AS MATERIALIZED (
        SELECT DISTINCT line, blog, folded(post.title) AS title
        FROM withheld_places JOIN post_readings ON covers(extent, target, page_key) WHERE extent <> 'site')
    SELECT DISTINCT line, page_key, comment.id, comment.text
    FROM comment_readings JOIN titles USING (blog)
    WHERE comment.pingback AND starts_with(folded(comment.author), title)
      AND regexp_matches(folded(comment.author)[length(title) + 1:], '^($| [-–—|«»·])')"""

# A takedown of any page of a post over several pages covers all of them.
_OTHER_PAGES = """
    INSERT INTO withheld_names
    SELECT line, unnest(keys) FROM withheld_places JOIN (
        SELECT keys, unnest(keys) AS key FROM (
            SELECT list(page_key) || [part_of] AS keys FROM blog_pages
            WHERE part_of IS NOT NULL GROUP BY blog, part_of)
    ) ON covers(extent, target, key) WHERE extent = 'page'
    EXCEPT (FROM withheld_names UNION ALL SELECT line, target FROM named_places)"""


def follow_withholdings(connection: Connection) -> None:
    """Call in every transaction that changes the log's copy or one of `BLOG_TABLES`."""
    connection.execute("DELETE FROM withheld_names; DELETE FROM withheld_comments")
    if not rows_of(connection, "FROM withholding_log LIMIT 1"):
        return
    lines = rows_of(connection, _LINES)
    names, comments = [], []
    for line, keys in zip(lines, _names(connection, lines), strict=True):
        if line["extent"] != "comment":
            names += [{"line": line["line"], "page_key": key} for key in keys - set(line["keys"])]
            continue
        said = _comments(connection, keys)
        same = {(c["id"], c["text"]) for c in said if is_same_comment(line["name"], line["signs"], c)}
        comments += [
            {"line": line["line"], "post_key": key, "id": id, "text": text}
            for key in keys
            for id, text in same
        ]
    insert(connection, "withheld_names", names)
    connection.execute(_OTHER_PAGES)
    insert(connection, "withheld_comments", comments)
    connection.execute(_PINGBACKS)


def signs_of_posts(folder: Folder, keys: list[str]) -> dict[str, list[str]]:
    with connect(folder.database) as connection:
        pages = _pages(connection, keys, ())
        return {key: pages.signs(key) for key in keys}


def comment_versions(folder: Folder, key: str, id: str) -> list[Row]:
    """The versions of a comment, first as exported and then as ever read. Each has its `post_key`."""
    sql = f"""SELECT post_key, comment FROM (
                  SELECT post_key, comment, 1 AS choice FROM all_comments
                  UNION ALL SELECT page_key, comment, 2 FROM comment_readings)
              WHERE post_key IN {_KEYS} AND comment.id = $id ORDER BY choice, post_key <> $key"""
    with connect(folder.database) as connection:
        [keys] = _names(connection, [{"keys": [key], "signs": []}])
        return rows_of(connection, sql, keys=json_list(keys), key=key, id=id)


def _names(connection: Connection, lines: list[Row]) -> list[set[str]]:
    """Every page key that each line covers. Each round of the loop follows one more rename."""
    logged = {sign for line in lines for sign in line["signs"]}
    names, asked = [set(line["keys"]) for line in lines], set[str]()
    while not asked >= (keys := set[str]().union(*names)):
        pages, asked = _pages(connection, keys, logged), asked | keys
        names = [pages.names(line["keys"], line["signs"]) for line in lines]
    return names


def _pages(connection: Connection, keys: Iterable[str], signs: Iterable[str]) -> Pages:
    rows = rows_of(connection, _PAGES, keys=json_list(keys), signs=json_list(signs))
    return Pages(map(_as_page, rows), partial(_longest_text, connection))


def _as_page(row: Row) -> Page:
    has_own_guid = row["guid"] and page_key(row["guid"]) != row["page_key"]
    return Page(
        key=row["page_key"],
        signs=frozenset([*row["signs"], f"blog:{row['blog']}", *([OWN_GUID] if has_own_guid else [])]),
        leads_to=frozenset(row["leads_to"]),
        short_link=row["short_link"],
        published=row["published"],
        visits=frozenset(row["visits"]),
    )


def _longest_text(connection: Connection, key: str) -> str:
    sql = "SELECT arg_max(post.text, length(post.text)) AS text FROM post_readings WHERE page_key = $key"
    return rows_of(connection, sql, key=key)[0]["text"] or ""


def _comments(connection: Connection, keys: Iterable[str]) -> list[Row]:
    sql = f"""SELECT DISTINCT comment FROM comment_readings WHERE page_key IN {_KEYS}"""
    return [row["comment"] for row in rows_of(connection, sql, keys=json_list(keys))]
