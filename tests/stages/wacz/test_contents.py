"""The WACZ where it meets withholding, declared records and recovered seeds."""

import gzip

from seedloft.stages.harvest import harvest
from seedloft.stages.withhold import withhold
from support.blogs import Blog, prose
from support.wacz import Packed


def test_a_post_withheld_before_it_was_harvested_does_not_leave_in_feed_or_listing(collection, web):
    blog = Blog(web, posts=5)
    older = f"{blog.home}page/2/"
    web.pages[older] = blog.listing(blog.entries[3:], blog.entries[4].body)  # which the feed lacks
    withhold(collection, [blog.urls[0], blog.urls[4]], reason="asked")
    harvest(collection, [blog.home])
    packed = Packed(collection)
    assert {*blog.urls[1:4], f"{blog.home}about/"} <= packed.urls
    assert not {older, f"{blog.home}feed/"} & packed.urls
    assert not [n for n in (0, -5) if prose(n).encode() in gzip.decompress(packed.warc)]
