"""Blogs with no feed."""

import re

from support.blogs import Blog
from support.server import Reply
from support.shared_runs import SharedRuns

runs = SharedRuns()


class Feedless(Blog):
    def publish(self):
        self.head = ""
        super().publish()
        del self.web.pages[f"{self.home}feed/"]


class BehindALandingPage(Feedless):
    def publish(self):
        super().publish()
        pages = self.web.pages
        pages[f"{self.home}journal/"] = pages[self.home]
        pages[self.home] = self.frame("Welcome", '<h1>Welcome</h1><a href="journal/">My journal</a>')


class OnlyInASitemap(Feedless):
    def publish(self):
        super().publish()
        self.web.pages[self.home] = self.frame("Welcome", "<h1>Welcome</h1><p>Scripts draw the list.</p>")
        self.web.pages[f"{self.home}sitemap.xml"] = self.sitemap(self.entries)


@runs.each(Feedless, BehindALandingPage, OnlyInASitemap)
async def test_rules_are_learned_and_kept_and_a_new_post_is_found_cheaply(host, kind):
    blog = kind(host, host.home, posts=15, per_page=8)
    await host.harvest(blog.home)
    assert len(host.asked) == len(set(host.asked))
    rules = (host.collection / "rules" / f"{host.name}.toml").read_text()
    assert "div.story" in rules
    older = set(blog.urls)
    blog.write()
    blog.publish()
    host.hits.clear()
    await host.harvest()
    assert [(post["url"], post["title"], post["text"]) for post in host.posts] == [
        (blog.url(entry), entry.title, "\n\n".join(re.findall("<p>(.*?)</p>", entry.body)))
        for entry in blog.entries
    ]
    assert (host.collection / "rules" / f"{host.name}.toml").read_text() == rules
    assert len(older.intersection(host.asked)) <= 2  # one to see the theme, and one in its turn
    assert len(host.asked) <= 7


@runs.test
async def test_links_under_a_nofollow_tag_are_not_followed_for_learning(host):
    blog = Feedless(host, host.home)
    host.pages[blog.home] = host.pages[blog.home].replace(
        "<title>", "<meta name=robots content=nofollow><title>"
    )
    await host.harvest(blog.home)
    assert blog.home in host.asked
    assert set(blog.urls).isdisjoint(host.asked)


@runs.test
async def test_a_newest_post_that_failed_once_is_read_though_the_learner_fetches_it_first(host):
    blog = host.blog()
    host.pages[blog.urls[0]] = Reply(status=500)
    await host.harvest(blog.home)
    blog.publish()
    await host.harvest()
    assert [post["url"] for post in host.posts] == blog.urls
