"""The versions of blog posts and standing pages, and what checking them found."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ...core.folder import Folder
from ...core.models.harvests import HeldPost, PostFlag
from ..database import Row, as_query, in_utc, stream, transaction
from ..privacy.renames import follow_withholdings
from ..schema import meta_value
from ..spill_files import SpillFile

UNCHECKED = "unchecked"  # in seedloft_meta, from the loading of a blog's rows until their check
VERSIONS = "FROM blog_post_versions ORDER BY blog, url, version"
_NEWEST_POSTS = 10

# A later page of a post passes for a post of its own if it is read before the first, or apart from it.
_MARK_LATER_PAGES = """
    CREATE TEMP TABLE paged AS
    SELECT blog, page_key AS post_key, unnest(map_keys(page_digests)) AS page_key
    FROM post_readings SEMI JOIN new USING (blog, page_key, digest);
    UPDATE blog_pages p SET part_of = post_key, post_shaped = true,
                            state = CASE WHEN state IN ('post', 'gone') THEN 'page' ELSE state END
    FROM paged WHERE (p.blog, p.page_key) = (paged.blog, paged.page_key) AND p.page_key <> post_key
                     AND NOT list_has_any(routes, ['feed', 'api', 'export']) AND post_key NOT IN (
                         SELECT page_key FROM paged WHERE page_key <> post_key);
    DELETE FROM post_readings
    WHERE (blog, page_key) IN (SELECT blog, page_key FROM blog_pages WHERE part_of IS NOT NULL);
    DELETE FROM replaced_readings
    WHERE (blog, page_key) IN (SELECT blog, page_key FROM blog_pages WHERE part_of IS NOT NULL);"""

# Two readings of a page are one version if the later one only knows more. It then takes the other's place.
_MERGE_FALSE_VERSIONS = """
    CREATE TEMP TABLE merged AS
    WITH several AS MATERIALIZED (
        SELECT blog, page_key, digest, record_id, fetched_at, read_at, md5(post.text) AS text,
               map_values(page_digests) AS page_digests,
               post.title, left(post.published, 10) AS day, post.disagreements -> 'title' AS other_titles,
               post.sources['title'] = 'feed' AS has_feed_title,
               post.sources['published'] = 'feed' AS has_feed_date
        FROM captured_readings SEMI JOIN (
            SELECT blog, page_key FROM captured_readings SEMI JOIN new USING (blog, page_key)
            GROUP BY ALL HAVING count(*) > 1) USING (blog, page_key))
    SELECT blog, page_key, was.digest, arg_max(now.digest, now.read_at) AS kept,
           bool_or((was.record_id, was.fetched_at) = (now.record_id, now.fetched_at)) AS is_same_capture
    FROM several was JOIN several now USING (blog, page_key)
    WHERE was.read_at < now.read_at AND (
        (was.record_id, was.fetched_at) = (now.record_id, now.fetched_at)
        -- It has the pages of the post that could not be had before.
        OR list_count(was.page_digests) < list_count(now.page_digests)
           AND list_count(was.page_digests) < len(was.page_digests)
           AND list_has_all(now.page_digests, was.page_digests)
        -- A feed that had not listed the post gives its title or date.
        OR was.text = now.text
           AND (was.day IS NOT DISTINCT FROM now.day OR now.has_feed_date AND was.has_feed_date IS NOT TRUE)
           AND (was.title IS NOT DISTINCT FROM now.title
                OR now.has_feed_title AND was.has_feed_title IS NOT TRUE
                   AND (was.title IS NULL OR contains(letters(was.title), letters(now.title))
                        OR contains(letters(concat(now.title, now.other_titles)), letters(was.title))))
           AND (was.day, was.title) IS DISTINCT FROM (now.day, now.title))
    GROUP BY ALL;
    INSERT INTO replaced_readings
    SELECT blog, page_key, digest, record_id, fetched_at, read_at, comments
    FROM post_readings SEMI JOIN (FROM merged WHERE NOT is_same_capture) USING (blog, page_key, digest);
    UPDATE replaced_readings r SET digest = kept FROM merged m
    WHERE (r.blog, r.page_key, r.digest) = (m.blog, m.page_key, m.digest);
    DELETE FROM post_readings WHERE (blog, page_key, digest) IN (SELECT blog, page_key, digest FROM merged);
    DELETE FROM version_checks
    WHERE (blog, page_key, digest) NOT IN (SELECT blog, page_key, digest FROM post_readings);"""


def may_have_unchecked(folder: Folder) -> bool:
    return meta_value(folder, UNCHECKED) is not None


def correct_new_readings(folder: Folder) -> None:
    """Merge false versions, and correct for a theme: a wrong canonical link, a lost date or author."""
    sql = f"""
        CREATE TEMP TABLE new AS
        SELECT blog, page_key, digest, post_key FROM captured_readings
        ANTI JOIN version_checks USING (blog, page_key, digest, read_at);
        {_MARK_LATER_PAGES}
        {_MERGE_FALSE_VERSIONS}

        CREATE TEMP TABLE strays AS
        WITH posts AS (
            SELECT blog, page_key, digest, post_key, {{'title': post.title, 'published': NULL::VARCHAR,
                                                       'text': left(post.text, 100)}} AS post
            FROM captured_readings SEMI JOIN (FROM new WHERE page_key <> post_key) USING (blog, post_key))
        SELECT r.blog, r.page_key, r.digest, p.url FROM posts r
        JOIN blog_pages p USING (blog, page_key)
        JOIN posts other ON (other.blog, other.post_key) = (r.blog, r.post_key)
        WHERE r.page_key <> r.post_key AND other.page_key <> r.page_key AND (p.listed OR p.post_shaped)
          AND NOT starts_with(r.page_key, r.post_key || '/') AND NOT contains(r.page_key, '?')
        GROUP BY ALL
        HAVING NOT coalesce(bool_or(are_alike(r.post, other.post)) FILTER (other.page_key = r.post_key),
                            bool_and(are_alike(r.post, other.post)));
        UPDATE post_readings r SET post_key = r.page_key, post = struct_update(post, url := s.url)
        FROM strays s WHERE (r.blog, r.page_key, r.digest) = (s.blog, s.page_key, s.digest);

        UPDATE post_readings r
        SET post = struct_update(post, published := coalesce(post.published, was.published),
                                 author := coalesce(post.author, was.author))
        FROM (SELECT blog, page_key, arg_max(post.published, fetched_at) AS published,
                     arg_max(post.author, fetched_at) AS author, min(fetched_at) AS since
              FROM captured_readings SEMI JOIN new USING (blog, page_key)
              GROUP BY ALL HAVING count(*) > 1) was
        WHERE (r.blog, r.page_key) = (was.blog, was.page_key) AND r.fetched_at > was.since
          AND exported IS NULL
          AND (post.published IS NULL OR post.author IS NULL)"""
    with transaction(folder) as connection:
        connection.execute(sql)
        if connection.execute("FROM paged LIMIT 1").fetchall():
            follow_withholdings(connection)


def unchecked_versions(folder: Folder) -> Iterator[list[Row]]:
    """The readings of each post that has an unchecked one, oldest first within each `aside`.

    That is the key of a page, such as one of comments, whose readings are no versions of the post.
    """
    sql = """WITH stale AS (SELECT DISTINCT blog, post_key FROM placed_readings
                            ANTI JOIN version_checks USING (blog, page_key, digest, post_key, read_at))
             SELECT blog, page_key, digest, p.post_key, p.read_at, r.post.title, r.post.text, suspected,
                    len(r.post.media) AS pictures,
                    CASE WHEN NOT (is_version OR is_repeat) THEN page_key END AS aside,
                    is_exported, r.post.sources['body'] = 'feed' AS is_from_feed,
                    epoch_us(instant(exported.updated)) AS edited, exported.restricted,
                    epoch_us(first_fetched_at) AS first, epoch_us(p.fetched_at) AS last
             FROM (FROM dated_readings SEMI JOIN stale USING (blog, post_key)) p
             JOIN post_readings r USING (blog, page_key, digest)
             ORDER BY blog, p.post_key, aside, first_fetched_at, p.read_at"""
    rows = stream(folder, sql)
    return (list(post) for _, post in groupby(rows, lambda row: (row["blog"], row["post_key"])))


def save_checks(folder: Folder, checks: Iterable[Row]) -> None:
    with transaction(folder) as connection, as_query(connection, "version_checks", checks) as source:
        connection.execute(
            f"""CREATE TEMP TABLE checked AS {source};
            DELETE FROM version_checks
            WHERE (blog, page_key, digest) IN (SELECT blog, page_key, digest FROM checked);
            INSERT INTO version_checks FROM checked;

            -- Keep every version's media: a rebuild finds the requisites of first and last captures only.
            INSERT INTO former_needs
            SELECT blog, f.url, unnest(post.media) FROM post_readings JOIN fetches f USING (record_id)
            SEMI JOIN (FROM checked QUALIFY count(*) OVER (PARTITION BY blog, post_key) > 1)
                USING (blog, page_key, digest)
            EXCEPT FROM former_needs;

            -- A notice may be temporary, so the post is recrawled until the notice has stood for a day.
            UPDATE blog_pages SET due = true FROM (
                SELECT blog, page_key, arg_max(first_fetched_at, fetched_at) AS since FROM dated_readings
                WHERE NOT is_exported GROUP BY ALL
                HAVING arg_max(coalesce(flag, ''), fetched_at) IN ('{PostFlag.NOTICE}', '{PostFlag.STUB}')
            ) hidden
            WHERE (blog_pages.blog, blog_pages.page_key) = (hidden.blog, hidden.page_key) AND state = 'post'
              AND NOT EXISTS (FROM fetches f
                              WHERE f.url = blog_pages.url AND fetched_at > since + INTERVAL 24 HOUR);

            UPDATE blog_pages SET due = true
            WHERE flag IS NOT NULL AND (blog, page_key) IN (SELECT blog, page_key FROM false_moves);

            DELETE FROM seedloft_meta WHERE key = '{UNCHECKED}'"""
        )


def unchecked_standing_pages(folder: Folder) -> Iterator[list[Row]]:
    """The readings of each standing page that has an unchecked one, oldest first. Exports are apart."""
    sql = """SELECT blog, page_key, is_exported, record_id, title, text, len(media) AS pictures, suspected
             FROM standing_readings
             SEMI JOIN (FROM standing_readings WHERE flags IS NULL) USING (blog, page_key, is_exported)
             ORDER BY blog, page_key, is_exported, fetched_at"""
    rows = stream(folder, sql)
    return (list(page) for _, page in groupby(rows, itemgetter("blog", "page_key", "is_exported")))


def keep_standing_pages(folder: Folder, kept: Sequence[Row]) -> None:
    """Each row names the one reading to keep of a page, and has its `flags` and `flag_reason`."""
    if not kept:
        return
    with transaction(folder) as connection, as_query(connection, "standing_readings", kept) as source:
        connection.execute(
            f"""CREATE TEMP TABLE kept AS {source};
            DELETE FROM standing_readings s USING kept k
            WHERE (s.blog, s.page_key, s.is_exported) = (k.blog, k.page_key, k.is_exported)
              AND s.record_id <> k.record_id;
            UPDATE standing_readings s SET flags = k.flags, flag_reason = k.flag_reason FROM kept k
            WHERE (s.blog, s.page_key, s.record_id) = (k.blog, k.page_key, k.record_id)"""
        )


def spilled_newest_posts(folder: Folder, scratch: Path) -> SpillFile[HeldPost]:
    """Each blog's newest posts, withheld or not."""
    sql = f"""SELECT blog, r.post.url, r.post.title, r.post.published, r.post.author,
                     coalesce(opening, '') AS opening
              FROM (FROM latest_readings WHERE NOT list_contains(own_flags, '{PostFlag.SPAM}')
                      AND (blog, post_key) IN (SELECT blog, post_key FROM captured_readings))
              JOIN post_readings r USING (blog, page_key, digest)
              LEFT JOIN version_checks USING (blog, page_key, digest)
              QUALIFY row_number() OVER (
                  PARTITION BY blog ORDER BY gone, r.post.published DESC NULLS LAST, page_key
              ) <= {_NEWEST_POSTS}
              ORDER BY blog, gone, r.post.published DESC NULLS LAST"""
    rows = stream(folder, sql)
    return SpillFile(scratch, ((row.pop("blog"), row) for row in rows), _as_held)


def _as_held(row: Row) -> HeldPost:
    return HeldPost(**row)


def version_rows(folder: Folder) -> Iterator[Row]:
    times = ", ".join(f"{in_utc(name)} AS {name}" for name in ("first_fetched_at", "fetched_at"))
    return stream(folder, f"SELECT * REPLACE ({times}) {VERSIONS}")
