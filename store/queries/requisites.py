"""What captured pages and their requisites need."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ...core.models.captures import EXPORT_URN, SEEDS, Requisites
from ..database import TEXTS, Row, execute, has_rows, json_list, stream
from .recrawl import as_requisites

# A page's row is one that nothing embeds. The row of a frame, playlist or linked file has its own role.
_PAGES = f"""
    own AS (FROM requisites WHERE owner IN {TEXTS.format("$owners")}),
    needed AS (SELECT owner, url AS parent, unnest(needs) AS url FROM own),
    with_role AS (SELECT owner, url AS parent, unnest(map_keys(roles)) AS url,
                         unnest(map_values(roles)) AS role FROM own),
    uses AS (SELECT owner, parent, url, role, n.url IS NOT NULL AS is_sure
             FROM needed n FULL JOIN with_role USING (owner, parent, url)),
    files AS (SELECT DISTINCT owner, url FROM uses WHERE role IS NULL OR url = parent)"""


def needed_by(folder: Folder, owners: Iterable[str]) -> Iterator[Row]:
    """What the owners' pages need, or link to as a possible file, a host at a time.

    Each row has `owner`, `url`, `role`, `is_sure`, one `page` that uses it, and `is_read` if it has a row of
    its own. Where a link of a blog's own redirects out of it, that is a possible file with `is_redirect`.
    """
    sql = f"""
        WITH {_PAGES},
        of_pages AS (SELECT u.*, false AS is_redirect
                     FROM uses u ANTI JOIN files f ON (f.owner, f.url) = (u.owner, u.parent)),
        crawled AS (SELECT blog AS owner, url, state FROM blog_pages WHERE blog IN {TEXTS.format("$owners")}),
        redirects AS (SELECT owner, url AS parent, arg_max(location, fetched_at), 'link', false, true
                      FROM crawled JOIN fetches USING (url)
                      WHERE state = 'failed' GROUP BY owner, url
                      HAVING arg_max(location IS NOT NULL, fetched_at)),
        wanted AS (SELECT owner, url, bool_or(is_sure) AS is_sure, bool_or(is_redirect) AS is_redirect,
                          coalesce(min(parent) FILTER (is_sure), min(parent)) AS parent,
                          coalesce(min(role) FILTER (role <> 'link'),
                                   if(bool_and(role IS NOT NULL), 'link', NULL)) AS role
                   FROM (FROM of_pages UNION ALL FROM redirects) GROUP BY owner, url),
        landings AS (SELECT '{SEEDS}' AS owner, w.url AS parent, min(f.url) AS page
                     FROM seed_watches w JOIN fetches f USING (record_id) GROUP BY w.url)
        SELECT owner, w.url, role, is_sure, is_redirect,
               coalesce(page, regexp_replace(parent, '^{EXPORT_URN}', '')) AS page,
               (owner, w.url) IN (SELECT (owner, url) FROM own) AS is_read
        FROM wanted w LEFT JOIN landings USING (owner, parent)
        WHERE is_sure OR (owner, split_part(w.url, '//', 2)) NOT IN (
            SELECT (owner, split_part(url, '//', 2)) FROM crawled)
        ORDER BY regexp_replace(split_part(w.url, '/', 3), '^www[.]', ''), owner, w.url"""
    return stream(folder, sql, owners=json_list(owners))


def needed_by_files(folder: Folder, owners: Iterable[str]) -> dict[tuple[str, str], Requisites]:
    """The rows of the owners' style sheets, scripts, frames and playlists, by owner and URL."""
    sql = f"""WITH own AS (FROM requisites WHERE owner IN {TEXTS.format("$owners")})
              SELECT * REPLACE (NULL AS alternatives) FROM own
              SEMI JOIN (SELECT owner, unnest(needs) AS url FROM own) USING (owner, url)"""
    rows = map(as_requisites, stream(folder, sql, owners=json_list(owners)))
    return {(row.owner, row.url): row for row in rows}


def add_proven_files(folder: Folder, owners: Iterable[str]) -> None:
    """Put each possible file that has proved to be one among the needs of the pages that link to it."""
    proven = f"""
        WITH own AS (FROM requisites WHERE owner IN {TEXTS.format("$owners")})
        SELECT owner, page, list(url ORDER BY url) AS files
        FROM (SELECT owner, url AS page, unnest(map_keys(roles)) AS url FROM own)
        SEMI JOIN (FROM own WHERE roles[url] = 'link') USING (owner, url)
        ANTI JOIN (SELECT owner, url AS page, unnest(needs) AS url FROM own) USING (owner, page, url)
        WHERE url <> page GROUP BY owner, page"""
    names = json_list(owners)
    if has_rows(folder, proven, owners=names):
        sql = f"""UPDATE requisites r SET needs = needs || files FROM ({proven}) p
                  WHERE r.owner = p.owner AND r.url = p.page"""
        execute(folder, sql, owners=names)
