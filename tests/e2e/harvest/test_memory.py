"""A worker has hundreds of blogs waiting at once, so each may hold little while it waits."""

from weakref import WeakSet

import pytest

from seedloft.extract.html.document import Document
from seedloft.stages.harvest import harvest
from support.blogs import Blog
from support.server import Reply


@pytest.mark.parametrize("has_feed", [True, False])
def test_a_blog_waits_for_the_network_with_no_parsed_samples(collection, web, monkeypatch, has_feed):
    blog = Blog(web)
    blog.head += f'<link rel="alternate" type="application/rss+xml" href="{blog.home}notes/comments/feed/">'
    blog.publish()
    if not has_feed:
        web.pages[f"{blog.home}feed/"] = Reply(status=404)
    documents, held, make = WeakSet(), set(), Document.__init__
    monkeypatch.setattr(
        Document, "__init__", lambda page, *given, **named: make(page, *given, **named) or documents.add(page)
    )

    def watched(answer):
        def respond(_request):  # the harvest is waiting, in this process
            held.add(sum(page.is_parsed and page.url in blog.urls for page in documents))
            return answer

        return respond

    web.pages |= {url: watched(answer) for url, answer in web.pages.items()}
    web.fallback = watched(web.fallback)
    assert harvest(collection, [blog.home]).counts["posts"] == 8
    assert max(held) <= 1
