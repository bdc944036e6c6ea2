"""Domains' dates. They are in no WARC, so a file keeps them, and the table is a copy for the view `sites`."""

from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime

from ..core.folder import Folder
from ..core.models.sites import Registration
from .database import column, insert, query, transaction
from .queries.seeds import BEST_FIRST, IS_KEPT
from .reference_data import cached_lookups, save_lookups

_TIMES = ("asked_at", "registered_at", "expires_at")


def best_domains(folder: Folder) -> list[str]:
    """The domains of the seeds that are not rejected or withheld, in the order of their best seeds."""
    sql = f"""SELECT site FROM (
                  SELECT site, row_number() OVER (ORDER BY {BEST_FIRST}) AS place FROM seeds WHERE {IS_KEPT})
              WHERE site <> '' GROUP BY site ORDER BY min(place)"""
    return column(folder, sql)


def registrations(folder: Folder) -> dict[str, Registration]:
    """By domain. A damaged entry is left out, and so is looked up again."""
    found = {}
    for site, entry in cached_lookups(folder, "domains", asked_at=str).items():
        with suppress(TypeError, ValueError, OverflowError):
            times = {name: datetime.fromisoformat(entry[name]) for name in _TIMES if entry.get(name)}
            found[site] = Registration(site=site, **{name: at.astimezone(UTC) for name, at in times.items()})
    return found


def save_registrations(folder: Folder, found: dict[str, Registration]) -> None:
    entries = {site: {name: asdict(found[site])[name] for name in _TIMES} for site in sorted(found)}
    save_lookups(folder, "domains", entries)
    load_registrations(folder)


def load_registrations(folder: Folder) -> dict[str, Registration]:
    """Bring the table into line with the file, which a lost database leaves and a curator may delete."""
    found = registrations(folder)
    if found != {row["site"]: Registration(**row) for row in query(folder, "FROM registrations")}:
        with transaction(folder) as connection:
            connection.execute("DELETE FROM registrations")
            insert(connection, "registrations", list(found.values()))
    return found
