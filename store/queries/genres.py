"""Queries about the genres of sites, and the filters that seeds were read with."""

from collections.abc import Iterable, Iterator

from ...core.folder import Folder
from ...core.models.genres import SiteGenre
from ..database import TEXTS, Connection, Row, connect, insert, json_list, stream, transaction, tuples
from ..schema import delete_meta, read_meta, write_meta

_SETTLED = "genres"


def are_settled(folder: Folder, settings: str) -> bool:
    """Whether no page and no setting has changed since `note_settled`. This is a cheap check."""
    with connect(folder.database) as connection:
        return read_meta(connection).get(_SETTLED) == _state(connection, settings)


def note_settled(folder: Folder, settings: str) -> None:
    with transaction(folder) as connection:
        write_meta(connection, _SETTLED, _state(connection, settings))


def _state(connection: Connection, settings: str) -> str:
    sql = "SELECT bit_xor(hash(page_key, record_id, read_with)) FROM seed_pages"
    return f"{connection.execute(sql).fetchall()[0][0]} {settings}"


def site_traits(folder: Folder) -> Iterator[Row]:
    """For each host, the genre that most of its pages state and the traits of the richest of those.

    The order is arbitrary but always the same, so the first rows are a fair sample.
    """
    sql = """WITH pages AS (
                 SELECT site_host(url) AS host, page_key, stated_genre, length(traits) AS richness
                 FROM seed_pages WHERE traits IS NOT NULL
             ), votes AS (
                 SELECT host, first(stated_genre ORDER BY pages DESC, stated_genre) AS stated FROM (
                     SELECT host, stated_genre, count(*) AS pages FROM pages
                     WHERE stated_genre IS NOT NULL GROUP BY ALL)
                 GROUP BY host
             ), richest AS (
                 SELECT host, stated, arg_max(page_key, (richness, page_key)) AS page_key
                 FROM pages LEFT JOIN votes USING (host) WHERE stated_genre IS NOT DISTINCT FROM stated
                 GROUP BY ALL)
             SELECT host, traits, stated FROM richest JOIN seed_pages USING (page_key) ORDER BY md5(host)"""
    return stream(folder, sql)


def replace_genres(folder: Folder, genres: Iterable[SiteGenre]) -> None:
    with transaction(folder) as connection:
        connection.execute("DELETE FROM site_genres")
        delete_meta(connection, _SETTLED)
        insert(connection, "site_genres", genres)


def filtered_pages(folder: Folder) -> Iterator[Row]:
    sql = "SELECT page_key, url, stated_genre, read_with FROM seed_pages WHERE read_with IS NOT NULL"
    return stream(folder, sql)


def urls_of(folder: Folder, keys: Iterable[str]) -> list[tuple[str, list[str]]]:
    sql = f"SELECT page_key, addresses FROM shared_pages WHERE page_key IN {TEXTS.format('$keys')} ORDER BY 1"
    return tuples(folder, sql, keys=json_list(keys))
