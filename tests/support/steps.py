"""Steps that many tests take."""

from seedloft.stages.harvest import harvest
from seedloft.stages.verify import verify
from support.blogs import Blog


def harvested_blog(collection, web):
    """For `build_once`."""
    blog = Blog(web)
    harvest(collection, [blog.home])
    web.hits.clear()
    return blog


def lose_database_and_repair(collection):
    (collection / "collection.duckdb").unlink()
    return verify(collection, repair=True)
