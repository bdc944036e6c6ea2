"""Queries about seeds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from ...core.folder import Folder
from ..database import (
    Connection,
    Row,
    column,
    has_rows,
    in_utc,
    rows_of,
    stream,
    transaction,
    tuples,
)

# SQL fragments for queries on the view `seeds`.
IS_KEPT = "decision IS DISTINCT FROM 'rejected' AND NOT withheld"
BEST_FIRST = "rank NULLS LAST, times_shared DESC, url"

NOT_FETCHED = "not fetched"
# The day that a page states is in its own time zone, as its readers saw it.
DATED_SEEDS = """(SELECT *, try_cast(published[:10] AS DATE) IS NOT NULL AS dated_by_page,
                         coalesce(try_cast(published[:10] AS DATE), first_shared_at::DATE) AS day
                  FROM visible_seeds)"""
# Conditions on DATED_SEEDS, each with a parameter of its own name. Of a list, a seed must meet one value.
FILTERS = {
    "accepted": "(decision = 'accepted') = $accepted",
    "min_score": "score >= $min_score",
    "site": "list_bool_or([ends_with('.' || site_host(url), '.' || name) OR site = name FOR name IN $site])",
    "liveness": f"list_contains($liveness, coalesce(liveness, '{NOT_FETCHED}'))",
    "kind": "list_has_any(kinds, $kind)",
    "tag": "list_has_any([folded(own) FOR own IN tags], [folded(name) FOR name IN $tag])",
    "since": "day >= $since",
    "until": "day <= $until",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Selection:
    """Which seeds to take, in the order of rank. Rejected and withheld ones never are.

    The filters apply first, then `per_site`, and then `top`.
    """

    accepted: bool = False
    min_score: float | None = None
    site: tuple[str, ...] = ()  # each with its subdomains
    liveness: tuple[str, ...] = ()
    kind: tuple[str, ...] = ()
    tag: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None
    per_site: int | None = None
    top: int | None = None

    @property
    def filters(self) -> Row:
        """Those of `FILTERS` that are set, with their values."""
        return {name: value for name in FILTERS if (value := getattr(self, name)) != getattr(_ALL, name)}


_ALL = Selection()


def _meeting(filters: Iterable[str]) -> str:
    return " AND ".join([IS_KEPT, *(FILTERS[name] for name in filters)])


def _selected(selection: Selection) -> tuple[str, Row]:
    """A query for the seeds, each with its `place`, and the query's parameters."""
    sql = f"""FROM (SELECT *, row_number() OVER (ORDER BY {BEST_FIRST}) AS place
                    FROM {DATED_SEEDS} WHERE {_meeting(selection.filters)})
              QUALIFY $per_site::BIGINT IS NULL
                   OR row_number() OVER (PARTITION BY site ORDER BY place) <= $per_site
              ORDER BY place LIMIT $top"""
    limits = {"per_site": selection.per_site, "top": selection.top}
    return sql, selection.filters | {name: most and min(most, 2**62) for name, most in limits.items()}


def selected_urls(folder: Folder, selection: Selection) -> list[str]:
    selected, parameters = _selected(selection)
    return column(folder, f"SELECT url FROM ({selected}) ORDER BY place", **parameters)


def has_any(folder: Folder, selection: Selection) -> bool:
    return has_rows(folder, f"FROM {DATED_SEEDS} WHERE {_meeting(selection.filters)}", **selection.filters)


def counts_after_filters(folder: Folder, selection: Selection) -> tuple[int, dict[str, int]]:
    """How many seeds there are, and how many are left after each filter in turn."""
    names = list(selection.filters)
    counts = ", ".join(f"count(*) FILTER ({_meeting(names[:done])})" for done in range(len(names) + 1))
    [(whole, *left)] = tuples(folder, f"SELECT {counts} FROM {DATED_SEEDS}", **selection.filters)
    return whole, dict(zip(names, left, strict=True))


def kept_sites(folder: Folder) -> list[str]:
    return column(folder, f"SELECT DISTINCT site FROM visible_seeds WHERE {IS_KEPT} ORDER BY ALL")


def kept_tags(folder: Folder) -> list[str]:
    return column(folder, f"SELECT DISTINCT unnest(tags) FROM visible_seeds WHERE {IS_KEPT} ORDER BY ALL")


def selected_seeds(folder: Folder, selection: Selection) -> Iterator[Row]:
    selected, parameters = _selected(selection)
    sql = f"""WITH provenance AS (
                  SELECT seed, list({{
                      post_id: post_id, post_url: post_url, thread_id: thread_id, thread_title: thread_title,
                      platform: platform, community: community, author: author,
                      shared_at: {in_utc("shared_at")}, url: url, anchor: anchor,
                      context: context, post_classes: post_classes, furniture: furniture
                  }} ORDER BY shared_at, post_id, url) AS shared_in
                  FROM visible_seed_shares GROUP BY seed)
              SELECT url, variants, title, description, site, language, published, blog, s.score,
                     s.rank, s.kinds, suggested_site,
                     s.flags, flag_reason, {in_utc("flagged_since")} AS flagged_since,
                     note, tags, scope, added, revision,
                     (SELECT url FROM visible_seed_faces WHERE seed = s.duplicate_of) AS duplicate_of,
                     coalesce(proxies, MAP {{}}) AS proxies, coalesce(evidence, MAP {{}}) AS evidence,
                     post_classes, decision, liveness, liveness_detail, recovered_from, times_shared,
                     coalesce(shared_in, []) AS shared_in
              FROM ({selected}) s LEFT JOIN provenance USING (seed)
              LEFT JOIN visible_seed_scores USING (seed) LEFT JOIN visible_suggested_sites USING (seed)
              ORDER BY place"""
    return stream(folder, sql, **parameters)


def pages_to_fetch(folder: Folder) -> list[tuple[str, list[str]]]:
    """Each shared page with no final response yet, and its URLs, unless rejected or withheld."""
    sql = """SELECT page_key, addresses FROM shared_pages LEFT JOIN seed_pages USING (page_key)
             WHERE settled IS NOT TRUE
               AND page_key NOT IN (SELECT seed FROM decisions WHERE decision = 'rejected')
               AND page_key NOT IN (SELECT page_key FROM seed_members SEMI JOIN withheld_seeds USING (seed))
             ORDER BY page_key"""
    return tuples(folder, sql)


def shared_pages(folder: Folder, *, unread_only: bool = False) -> list[tuple[str, list[str]]]:
    unread = "ANTI JOIN seed_pages USING (page_key)" if unread_only else ""
    return tuples(folder, f"SELECT page_key, addresses FROM shared_pages {unread} ORDER BY page_key")


def mark_unreachable_if_offline(folder: Folder) -> bool:
    """If no host has ever responded, the network may be down, so mark dead seeds as unreachable instead."""
    if has_rows(folder, "FROM captures"):
        return False
    with transaction(folder) as connection:
        connection.execute("UPDATE seed_pages SET liveness = 'unreachable' WHERE liveness = 'dead'")
        return bool(rows_of(connection, "FROM seed_pages WHERE liveness = 'unreachable' LIMIT 1"))


def settle_unshared_seeds(connection: Connection) -> None:
    """A page that no post shares is a seed only if the curator added it, or accepts it."""
    wanted = "(SELECT seed FROM seed_marks WHERE added OR decision = 'accept')"
    connection.execute(
        f"""DELETE FROM shared_pages WHERE page_key NOT IN (SELECT page_key FROM shares) AND page_key NOT IN (
               SELECT page_key FROM seed_members WHERE seed IN {wanted});
           INSERT INTO shared_pages
               SELECT arg_max(page_key, line), [arg_max(url, line)], arg_max(site, line) FROM seed_log
               WHERE seed IN {wanted} AND seed NOT IN (SELECT seed FROM seed_members) GROUP BY seed;
           DELETE FROM seed_pages WHERE page_key NOT IN (
               SELECT page_key FROM shared_pages UNION SELECT page_key FROM decision_log);
           DELETE FROM seed_scores WHERE seed NOT IN (SELECT seed FROM seed_members)"""
    )
