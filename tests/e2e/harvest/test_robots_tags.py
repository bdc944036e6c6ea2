from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.collections import column


def test_nofollow_leaves_a_harvest_what_the_feed_lists_until_robots_are_ignored(collection, web):
    blog = Blog(web, posts=6, per_page=6)
    blog.head += '<meta name="robots" content="noindex, nofollow">'
    blog.publish()
    outcome = harvest(collection, [blog.home])
    assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blog.urls[:4])
    assert any("5 pages with a nofollow tag" in warning for warning in outcome.warnings)
    update_settings(Folder(collection), {"fetch.ignore_robots": True})
    harvest(collection)
    assert sorted(column(collection, "SELECT url FROM blog_posts")) == sorted(blog.urls)
