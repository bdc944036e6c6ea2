"""What captured pages and their requisites need."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ..database import TEXTS, json_list, stream


def needed_by(folder: Folder, owners: Iterable[str]) -> Iterator[tuple[str, str, bool]]:
    """Each (owner, requisite, whether what it needs in turn is known), a host at a time."""
    sql = f"""SELECT n.owner, n.url, r.url IS NOT NULL AS read
              FROM (SELECT DISTINCT owner, unnest(needs) AS url FROM requisites
                    WHERE owner IN {TEXTS.format("$owners")}) n
              LEFT JOIN requisites r USING (owner, url)
              ORDER BY regexp_replace(split_part(n.url, '/', 3), '^www[.]', ''), n.owner, n.url"""
    rows = stream(folder, sql, owners=json_list(owners))
    return ((row["owner"], row["url"], row["read"]) for row in rows)


def needed_by_styles(folder: Folder, owners: Iterable[str]) -> set[tuple[str, str]]:
    """Each (owner, URL) that one of the owner's requisites needs in turn."""
    sql = f"""WITH own AS (FROM requisites WHERE owner IN {TEXTS.format("$owners")})
              SELECT owner, unnest(needs) AS url FROM own
              SEMI JOIN (SELECT owner, unnest(needs) AS url FROM own) USING (owner, url)"""
    rows = stream(folder, sql, owners=json_list(owners))
    return {(row["owner"], row["url"]) for row in rows}
