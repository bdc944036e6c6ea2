"""When a harvest that met a limit is due again."""

from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.stages.recrawl import let_pass, pause


def test_a_harvest_that_met_its_limit_goes_on_soon(collection, web):
    blog = Blog(web)
    harvest(collection, [blog.home], max_pages=3)
    assert pause(collection, blog.home) == 6
    let_pass(collection, 6)
    assert harvest(collection, due=True).counts["posts"] == 8
    assert pause(collection, blog.home) == 14 * 24
