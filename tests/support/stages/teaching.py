"""A blog that can be read only by a taught rule."""

from support.blogs import Blog, prose
from support.collections import sql


class Feedless(Blog):
    """Its markup gives every post the wrong title."""

    def publish(self):
        self.head = '<meta property="og:title" content="Notes from the weir">'
        super().publish()
        del self.web.pages[f"{self.home}feed/"]


def lesson(blog):
    entry = blog.entries[1]
    return blog.url(entry), {"title": entry.title, "body": prose(entry.number)[:40], "by": "Ines Marlow"}


def are_right(collection, blog):
    found = sql(
        collection, "SELECT title, text, fields ->> 'by', sources.title, sources.body FROM blog_posts"
    )
    texts = {e.title: f"{prose(e.number)}\n\n{prose(-e.number - 1)}" for e in blog.entries}
    assert sorted(found) == sorted((*post, "Ines Marlow", "taught", "taught") for post in texts.items())
