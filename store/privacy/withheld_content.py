"""Reading withheld content in order to find it in captures and keep it out of a WACZ. It is never shown."""

from collections import defaultdict
from collections.abc import Iterator

from ...core.folder import Folder
from ...core.models.blogs import Comment
from ...core.privacy.withheld_comments import WithheldComments
from ...core.urls import bare_host
from ..database import TEXTS, Row, column, has_rows, json_list, query, stream, tuples, visit


def withheld_comments(folder: Folder) -> tuple[WithheldComments, dict[str, set[str]]]:
    """The withheld comments, and the blogs that have them, keyed by each host of their pages and feeds."""
    with visit(folder):
        commenters = tuples(folder, "SELECT name, target FROM withheld_targets WHERE extent = 'commenter'")
        if not commenters and not has_rows(folder, "FROM withheld_comments"):
            return WithheldComments((), (), ()), {}
    sql = """SELECT DISTINCT blog, page_key, comment, f.url
             FROM comment_readings LEFT JOIN fetches f USING (record_id)
             WHERE comment_is_withheld(blog, page_key, comment)"""
    rows = query(folder, sql)
    blogs: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        for url in filter(None, (row["blog"], row["url"])):
            blogs[bare_host(url)].add(row["blog"])
    for blog in column(folder, "SELECT DISTINCT blog FROM blog_harvests") if commenters else ():
        blogs[bare_host(blog)].add(blog)
    # Include earlier versions, since a WACZ holds their captures.
    sql = f"""FROM (SELECT blog, post.author, concat_ws(' ', post.title, post.text) AS text FROM post_readings
                    WHERE NOT is_withheld(page_key)
                    UNION SELECT blog, comment.author, comment.text FROM comment_readings
                    WHERE NOT is_withheld(page_key) AND NOT comment_is_withheld(blog, page_key, comment))
              WHERE blog IN {TEXTS.format("$blogs")}"""
    visible = stream(folder, sql, blogs=json_list({row["blog"] for row in rows}))
    comments = WithheldComments(
        ((row["page_key"], Comment(**row["comment"])) for row in rows),
        commenters,
        ((row["author"], row["text"]) for row in visible),
    )
    return comments, dict(blogs)


def withheld_titles(folder: Folder) -> set[str]:
    sql = """SELECT post.title FROM post_readings WHERE is_withheld(page_key)
             UNION SELECT title FROM seed_pages WHERE is_withheld(page_key) OR is_withheld(landed_key)"""
    return set(filter(None, column(folder, sql)))


def post_openings(folder: Folder) -> Iterator[Row]:
    """How each version of each post begins, withheld or not. One that was never read has no opening."""
    sql = """SELECT DISTINCT blog, feed, page_key, post.url, left(coalesce(post.text, ''), 300) AS opening
             FROM post_readings JOIN blog_harvests USING (blog)
             UNION SELECT blog, feed, page_key, url, ''
             FROM blog_pages ANTI JOIN post_readings USING (blog, page_key) JOIN blog_harvests USING (blog)
             WHERE (post_shaped OR list_contains(routes, 'feed')) AND is_withheld(page_key)"""
    return stream(folder, sql)


def pages_of_withheld_posts(folder: Folder) -> set[str]:
    """The page keys of withheld posts, with their former URLs and comment pages, which repeat the post."""
    sql = "SELECT DISTINCT page_key FROM placed_readings WHERE is_withheld(post_key)"
    return set(column(folder, sql))


def listings_of_withheld_records(folder: Folder) -> set[str]:
    sql = """SELECT DISTINCT f.url FROM record_readings r JOIN fetches f USING (record_id)
             WHERE is_withheld(r.details_key) AND NOT is_withheld(r.page_key)"""
    return set(column(folder, sql))


def thread_urls(folder: Folder) -> dict[str, list[str]]:
    """For each URL at which a comment service was asked, the URLs of the posts that it was asked about."""
    sql = """SELECT asked, list(DISTINCT url) FROM blog_pages
             JOIN (SELECT blog, page_key, unnest(urls) AS asked FROM thread_readings) USING (blog, page_key)
             GROUP BY asked"""
    return dict(tuples(folder, sql))


def threads_of_withheld_posts(folder: Folder) -> set[str]:
    """Their URLs. Any search or list of GitHub issues may have such a post's title and summary too."""
    sql = """WITH asked AS (SELECT blog, page_key, service, unnest(urls) AS url FROM thread_readings),
                  hidden AS (SELECT blog, page_key FROM placed_readings
                             WHERE is_withheld(page_key) OR is_withheld(post_key))
             SELECT DISTINCT url FROM asked
             WHERE (blog, page_key) IN (FROM hidden)
                OR service = 'utterances' AND NOT contains(url, '/comments?')
                   AND blog IN (SELECT blog FROM hidden)"""
    return set(column(folder, sql))
