"""Queries about sites."""

from collections.abc import Iterator
from datetime import datetime

from ...core.folder import Folder
from ..database import Row, column, query, stream, tuples
from .seeds import IS_KEPT

SITES = "FROM visible_sites ORDER BY rank NULLS LAST, name"


def site_rows(folder: Folder) -> Iterator[Row]:
    return stream(folder, SITES)


def best_sites(folder: Folder, most: int) -> list[Row]:
    sql = "FROM visible_sites WHERE rank IS NOT NULL ORDER BY rank LIMIT $most"
    return query(folder, sql, most=min(most, 2**62))


def suggested_sites(folder: Folder) -> list[Row]:
    """The sites that await a decision as whole-site seeds, the best first."""
    sql = """SELECT suggested_site AS home, suggested_scope AS scope, suggested_because AS reason
             FROM visible_suggested_sites JOIN visible_seed_scores USING (seed)
             GROUP BY ALL ORDER BY site_score(max(score, 5)) DESC, home"""
    return query(folder, sql)


def home_pages(folder: Folder) -> list[tuple[str, str, str]]:
    """The key, title and description of each site that was online when it was profiled."""
    sql = """SELECT site_key, coalesce(title, ''), coalesce(description, '') FROM site_profiles
             WHERE status = 'online'"""
    return tuples(folder, sql)


def best_homes(folder: Folder, most: int | None = None) -> list[str]:
    """The home of each seed's blog or else of its host, for the best seeds not rejected or withheld."""
    sql = f"""SELECT arg_min(home, place) AS home FROM (
                 SELECT coalesce(blog, regexp_extract(url, '^https?://[^/]+/')) AS home,
                        row_number() OVER (ORDER BY rank NULLS LAST, url) AS place
                 FROM seeds WHERE {IS_KEPT})
             WHERE home <> '' GROUP BY site_key(home) ORDER BY min(place) LIMIT $most"""
    return column(folder, sql, most=most and min(most, 2**62))


def blogs_of_accepted_seeds(folder: Folder) -> list[str]:
    sql = """SELECT DISTINCT blog FROM seeds
             WHERE decision = 'accepted' AND NOT withheld AND blog IS NOT NULL ORDER BY blog"""
    return column(folder, sql)


def profiled(folder: Folder) -> dict[str, datetime]:
    """The URL of each profiled site, and when it was last requested."""
    return dict(tuples(folder, "SELECT address, checked_at FROM site_profiles"))


def site_addresses(folder: Folder) -> dict[str, str]:
    """Postal addresses by registered domain.

    One blog's postal address must not be used for other blogs on its platform. So a profile counts for a
    domain only if it is of the domain's own home page, or holds all of the domain's seeds.
    """
    rows = tuples(
        folder,
        """SELECT site, postal_address FROM site_profiles p
           WHERE postal_address IS NOT NULL
             AND (site_host(home) = site OR ends_with(site_host(home), '.' || site))
             AND (site_key = site || '/' OR NOT EXISTS (
                 FROM seed_members m WHERE m.site = p.site AND NOT starts_with(site_key(m.url), p.site_key)))
           ORDER BY length(site_key) DESC, site_key""",
    )
    return dict(rows)
