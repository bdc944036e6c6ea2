"""A collection with one of everything, and ways to damage it."""

from support import town
from support.collections import sql


def build_town(collection, web):
    blog = town.publish(web)
    town.build(collection, blog)
    web.hits.clear()
    return blog, town.visible(collection)


def place_of(path, url):
    query = """SELECT warc_file, warc_offset, warc_length FROM captures
               WHERE url = ? AND record_type = 'response' ORDER BY fetched_at"""
    name, offset, length = sql(path, query, url)[0]
    return path / "warc" / name, offset, length


def overwrite(path, offset, data=b"\0" * 16):
    with path.open("rb+") as file:
        file.seek(offset)
        file.write(data)


def spoil(path, url):
    warc, offset, length = place_of(path, url)
    overwrite(warc, offset + length // 2)
    return warc, offset
