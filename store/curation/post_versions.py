"""Queries for judging posts: their flags and their versions."""

from ...core.folder import Folder
from ...core.urls.identity import page_key
from ..database import Row, column, query

_LISTS = {
    "either": "flags <> [] OR versions > 1",
    "flagged": "flags <> []",
    "versions": "versions > 1",
    "chosen": "choice IS NOT NULL",
}


def doubtful_posts(folder: Folder, show: str, owner: str, words: str, skip: int, limit: int) -> list[Row]:
    """Flagged posts first, then those with the most versions. Each has its `place` and the `total`."""
    parameters = {f"word{at}": word for at, word in enumerate(words.split())}
    text = "strip_accents(lower(concat_ws(' ', post.title, post.url, flags, flag_reason)))"
    tests = "".join(f" AND contains({text}, strip_accents(lower(${name})))" for name in parameters)
    sql = f"""SELECT post.url, post.title, blog, post_key, flags, own_flags, flag_reason, versions,
                     choice IS NOT NULL AS is_chosen, count(*) OVER () AS total,
                     row_number() OVER (ORDER BY own_flags = [], flags = [], versions DESC, post.url) AS place
              FROM current_readings JOIN visible_post_readings USING (blog, page_key, digest)
              WHERE ({_LISTS[show]}) AND $owner IN ('', blog){tests}
              QUALIFY (place - 1) // $limit = least($skip, total - 1) // $limit ORDER BY place"""
    return query(folder, sql, **parameters, owner=owner, skip=skip, limit=limit)


def blog_homes(folder: Folder) -> list[str]:
    return column(folder, "SELECT blog FROM visible_blog_names ORDER BY blog")


def versions_of(folder: Folder, url: str, post_key: str = "") -> list[Row]:
    """Oldest first. Posts that only a feed has may share a URL, and `post_key` tells them apart.

    `page` is where a version was captured, if it has a page. `choice` tells who chose the current one.
    """
    sql = """SELECT v.* EXCLUDE (html),
                    CASE WHEN p.record_id IS NOT NULL AND export_file IS NULL THEN p.url END AS page
             FROM visible_versions v LEFT JOIN visible_blog_pages p USING (blog, page_key)
             WHERE CASE WHEN $post_key = '' THEN v.url = $url OR post_key = $key ELSE post_key = $post_key END
             QUALIFY dense_rank() OVER (ORDER BY post_key <> $key, post_key, blog) = 1 ORDER BY version"""
    return query(folder, sql, url=url, key=page_key(url), post_key=post_key)


def standing_flags(folder: Folder, blog: str, post_key: str) -> Row:
    """A post's `flags`, with those of a later response that gave no version."""
    sql = """SELECT flags, own_flags, flag_reason, gone FROM current_readings
             WHERE blog = $blog AND post_key = $post_key"""
    return query(folder, sql, blog=blog, post_key=post_key)[0]
