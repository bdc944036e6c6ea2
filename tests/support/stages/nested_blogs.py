"""A blog in a folder of a site whose own feed lists the blog's posts and its news alike."""

from types import SimpleNamespace

from seedloft.curate.exports import post_rows
from support.blogs import Blog

SITE = "http://site.example/"


class Undated(Blog):
    def url(self, entry):
        return f"{self.home}{entry.slug}.html"


def nested(web, feed, shared):
    """The blog's pages, the rest of the site's, and the posts of both, which are laid out differently."""
    blog = Undated(SimpleNamespace(pages={}), f"{SITE}blog/", posts=6)
    site = Blog(SimpleNamespace(pages={}), SITE, posts=9)
    site.entries, site.classes = site.entries[:3], ("name", "words")
    site.head, site.sidebar = site.head.replace("feed/", feed), f'<a href="{blog.home}">Blog</a>'
    site.web.pages.clear()
    site.publish()
    del site.web.pages[f"{SITE}feed/"]
    items = [*map(site.item, site.entries), *map(blog.item, blog.entries[:shared])]
    site.web.pages[SITE + feed] = site.feed((), items=items)
    web.pages |= blog.web.pages | site.web.pages
    posts = [(one.url(entry), entry.title) for one in (blog, site) for entry in one.entries]
    return blog.web.pages, site.web.pages, sorted(posts)


def held(collection):
    return sorted((row["url"], row["title"]) for row in post_rows(collection))
