"""Queries about sites."""

from datetime import datetime

from ...core.folder import Folder
from ..database import column, tuples
from .seeds import IS_KEPT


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
