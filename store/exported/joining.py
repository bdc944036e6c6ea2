"""Making an export and a harvest one blog. Every step may be done again, and then changes nothing."""

from collections.abc import Iterator, Mapping

from ...core.folder import Folder
from ...core.models.captures import EXPORT_URN
from ..database import Row, column, execute, has_rows, json_list, stream, transaction, tuples
from ..privacy.renames import follow_withholdings

_ROWS_MOVED_AT_ONCE = 2000  # DuckDB holds whole rows in memory to change their keys
_FILLED = ("published", "author", "tags")


def harvested_homes(folder: Folder) -> list[tuple[str, str]]:
    """Each URL or page key by which a harvested blog's home page is known, with the blog. Best first."""
    sql = """SELECT home, blog FROM (
                 SELECT unnest([blog, address]) AS home, unnest([0, 1]) AS place,
                        blog, ever_reached, harvested_at
                 FROM blog_harvests
                 UNION ALL SELECT moved_to, 2, blog, true, NULL FROM blog_pages
                 WHERE url = blog AND moved_to IS NOT NULL)
             ORDER BY NOT ever_reached, place, harvested_at DESC, blog"""
    return tuples(folder, sql)


def blogs_with_same_posts(folder: Folder) -> dict[str, str]:
    """For each exported site, the harvested blog whose posts are mostly in its export, by URL or by guid."""
    sql = """WITH harvested AS MATERIALIZED (
                 SELECT blog, page_key, entry ->> 'guid' AS guid, count(*) OVER (PARTITION BY blog) AS posts
                 FROM blog_pages WHERE state = 'post'),
             same AS (
                 SELECT site, blog, page_key, posts
                 FROM (SELECT *, unnest([page_key, if(contains(guid, ':'), guid, NULL)]) AS sign
                       FROM harvested)
                 JOIN (SELECT site, unnest([page_key, exported.guid]) AS sign
                       FROM post_readings JOIN export_records USING (record_id)) USING (sign))
             SELECT site, arg_max(blog, (shared, blog)) FROM (
                 SELECT site, blog, count(DISTINCT page_key) AS shared FROM same
                 GROUP BY site, blog, posts HAVING 2 * shared > posts)
             GROUP BY site"""
    return dict(tuples(folder, sql))


def rename_blog(folder: Folder, site: str, old: str, new: str) -> None:
    """Move an exported site's rows to another blog. Its records go last, so that it can be cut off."""
    records = "SELECT record_id FROM export_records WHERE site = $site AND blog = $old"
    names = {"site": site, "old": old, "new": new}
    for table, key in (("post_readings", "page_key, digest"), ("standing_readings", "page_key, record_id")):
        moving = f"FROM {table} WHERE blog = $old AND record_id IN ({records})"
        held = f"SELECT {key} FROM {table} WHERE blog = $new"
        execute(folder, f"DELETE {moving} AND ({key}) IN ({held})", **names)
        some = f"SELECT rowid {moving} ORDER BY rowid LIMIT {_ROWS_MOVED_AT_ONCE}"
        while has_rows(folder, f"SELECT 1 {moving}", site=site, old=old):
            execute(folder, f"UPDATE {table} SET blog = $new WHERE rowid IN ({some})", **names)
    with transaction(folder) as connection:
        connection.execute(
            f"""INSERT OR IGNORE INTO requisites SELECT * REPLACE ($new AS owner) FROM requisites
                WHERE owner = $old AND url IN (SELECT url FROM fetches WHERE record_id IN ({records}))""",
            names,
        )
        connection.execute("UPDATE export_records SET blog = $new WHERE site = $site AND blog = $old", names)
        connection.execute(
            f"""CREATE TEMP TABLE exported AS SELECT DISTINCT blog FROM export_records;
            DELETE FROM requisites WHERE starts_with(url, '{EXPORT_URN}') AND owner NOT IN (FROM exported);
            DELETE FROM blog_pages
            WHERE routes = ['export'] AND state = 'pending' AND blog NOT IN (FROM exported);
            DELETE FROM version_checks
            WHERE (blog, page_key, digest) NOT IN (SELECT blog, page_key, digest FROM post_readings)"""
        )


def blogs_to_place(folder: Folder) -> list[str]:
    """Those in which an exported post may be one that a harvest or another import has under another key."""
    sql = """SELECT blog FROM export_records WHERE NOT is_of_service
             GROUP BY blog HAVING count(DISTINCT file) > 1 OR count(is_whole) > 1
                               OR blog IN (SELECT blog FROM blog_harvests)"""
    return column(folder, sql)


def known_posts(folder: Folder, blog: str) -> Iterator[Row]:
    """The blog's readings, oldest first. `imported` is null for a capture's."""
    sql = """SELECT page_key, if(exported IS NULL AND moved, moved_to, post_key) AS post_key,
                    coalesce(exported.url, post.url) AS url, post.url AS shown_url,
                    if(exported IS NULL, entry ->> 'guid', exported.guid) AS guid,
                    post.title, left(post.published, 10) AS day,
                    if(exported IS NULL, NULL, warc_file) AS imported
             FROM post_readings r LEFT JOIN fetches USING (record_id)
             LEFT JOIN (SELECT blog, page_key, entry, moved_to, state = 'moved' AS moved FROM blog_pages
                        ANTI JOIN false_moves USING (blog, page_key)) USING (blog, page_key)
             WHERE blog = $blog
             ORDER BY coalesce(instant(exported.updated), r.fetched_at), r.fetched_at, page_key"""
    return stream(folder, sql, blog=blog)


def moves(folder: Folder, blog: str) -> dict[str, str]:
    sql = "SELECT page_key, moved_to FROM blog_pages WHERE blog = $blog AND state = 'moved'"
    return dict(tuples(folder, sql, blog=blog))


def save_places(folder: Folder, blog: str, places: Mapping[str, tuple[str, str]]) -> None:
    """`places` has the post key and the URL for each exported page key that is to move."""
    sql = """UPDATE post_readings r SET post_key = p.place[2], post = struct_update(post, url := p.place[3])
             FROM (SELECT unnest(from_json($places, '[["VARCHAR"]]')) AS place) p
             WHERE blog = $blog AND page_key = p.place[1] AND exported IS NOT NULL"""
    rows = json_list([key, *place] for key, place in places.items())
    execute(folder, sql, blog=blog, places=rows)


def add_to_frontier(folder: Folder) -> None:
    """Give each exported post and page a row of blog_pages, so that a harvest fetches it."""
    sql = """
        CREATE TEMP TABLE named AS
        SELECT blog, page_key, arg_max(url, fetched_at) AS url, bool_or(is_post) AS is_post FROM (
            SELECT blog, post_key AS page_key, post.url, fetched_at, true AS is_post FROM post_readings
            WHERE exported IS NOT NULL
            UNION ALL SELECT blog, page_key, url, fetched_at, false FROM standing_readings WHERE is_exported)
        GROUP BY blog, page_key;
        DELETE FROM blog_pages WHERE routes = ['export'] AND state = 'pending' AND (blog, page_key) IN (
            SELECT blog, page_key FROM post_readings WHERE exported IS NOT NULL
            EXCEPT SELECT blog, page_key FROM named);
        -- A captured page that was not taken for a post is read again as one.
        UPDATE blog_pages p
        SET routes = if(list_contains(routes, 'export'), routes, ['export'] || routes),
            listed = listed OR is_post,
            stamps = if(is_post AND NOT listed AND state = 'page',
                        map_concat(stamps, MAP {'unread': 'yes'}), stamps)
        FROM named n WHERE (p.blog, p.page_key) = (n.blog, n.page_key)
                       AND (NOT list_contains(routes, 'export') OR is_post AND NOT listed);
        INSERT INTO blog_pages (blog, page_key, url, state, routes, listed, post_shaped, due, stamps, lost)
        SELECT blog, page_key, url, 'pending', ['export'], is_post, false, false, MAP {}, false
        FROM named ANTI JOIN blog_pages USING (blog, page_key)"""
    with transaction(folder) as connection:
        connection.execute(sql)
        follow_withholdings(connection)


def fill_holes(folder: Folder) -> None:
    """Give a capture's reading the fields that it lacks from an export's, and the other way round."""
    for name in _FILLED:
        value = "nullif(post.tags, [])" if name == "tags" else f"post.{name}"
        also = ", normal_tags = given.normal_tags" if name == "tags" else ""
        sql = f"""
            WITH readings AS MATERIALIZED (
                SELECT blog, page_key, digest, p.post_key, is_exported, p.fetched_at, normal_tags,
                       {value} AS value, post.sources['{name}'] AS source
                FROM placed_readings p JOIN post_readings USING (blog, page_key, digest)
                WHERE blog IN (SELECT blog FROM export_records INTERSECT SELECT blog FROM blog_harvests)
                QUALIFY count(DISTINCT is_exported) OVER (PARTITION BY blog, p.post_key) = 2),
            offers AS (
                FROM readings WHERE value IS NOT NULL AND is_exported = (source IS NOT DISTINCT FROM 'export')
                QUALIFY row_number() OVER (
                    PARTITION BY blog, post_key, is_exported ORDER BY fetched_at DESC) = 1)
            UPDATE post_readings r
            SET post = struct_update(
                post, {name} := given.value,
                sources := map_concat(post.sources, MAP {{'{name}': given.source}})){also}
            FROM (SELECT blog, own.page_key, own.digest, other.value, other.source, other.normal_tags
                  FROM readings own JOIN offers other USING (blog, post_key)
                  WHERE own.is_exported <> other.is_exported AND (
                      own.value IS NULL
                      OR own.source = 'export' AND NOT own.is_exported AND own.value <> other.value)
            ) given
            WHERE (r.blog, r.page_key, r.digest) = (given.blog, given.page_key, given.digest)"""
        execute(folder, sql)


def pass_lone_readings(folder: Folder) -> None:
    """A post's only reading needs no check if it is an export's, so its text is not loaded for one."""
    sql = """CREATE TEMP TABLE lone AS
             FROM (SELECT blog, page_key, digest, post_key, read_at FROM placed_readings
                   QUALIFY count(*) OVER (PARTITION BY blog, post_key) = 1 AND is_exported)
             ANTI JOIN (FROM version_checks WHERE NOT held_back)
                 USING (blog, page_key, digest, post_key, read_at);
             DELETE FROM version_checks
             WHERE (blog, page_key, digest) IN (SELECT blog, page_key, digest FROM lone);
             INSERT INTO version_checks BY NAME SELECT *, false AS held_back, '' AS opening FROM lone"""
    execute(folder, sql)
