"""Blogs that are written straight into WARC files."""

from seedloft.curate.exports import post_rows
from support.warcs import response

LATER = "2022-01-01T00:00:00Z"


class Paper:
    """Stands in for a server, for a blog that is only ever written into WARCs."""

    def __init__(self):
        self.pages = {}


def responses(blog, **fields):
    return [response(url, page, **fields) for url, page in blog.web.pages.items()]


def saved(path, data):
    path.write_bytes(data)
    return path


def posts(collection):
    return {row["url"]: (row["title"], row["text"].split()) for row in post_rows(collection)}


def written(blog):
    def words(entry):
        return entry.body.replace("<p>", " ").replace("</p>", " ").split()

    return {blog.url(entry): (entry.title, words(entry)) for entry in blog.entries}
