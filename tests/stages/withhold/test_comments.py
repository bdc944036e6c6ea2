"""Withholding a comment, or all of a commenter's, without the post."""

from seedloft.stages.capture import capture
from seedloft.stages.decide import add_seeds
from seedloft.stages.harvest import harvest
from seedloft.stages.withhold import withhold
from support.blogs import Blog
from support.server import Reply
from support.wacz import Packed


def test_a_picture_that_only_a_withheld_comment_shows_stays_out(collection, web):
    blog = Blog(web, posts=3)
    post = blog.entries[0]
    post.comments = [
        ("Zelpha", 'Mine: <img src="/zelpha.png"> <img src="/smile.png">'),
        ("Bo", 'Quite so. <img src="/smile.png">'),
    ]
    blog.publish()
    own, common = (f"{blog.home}{name}.png" for name in ("zelpha", "smile"))
    web.pages |= {url: Reply(url, content_type="image/png") for url in (own, common)}
    add_seeds(collection, [blog.url(post)])
    harvest(collection, [blog.home])
    capture(collection)
    assert {own, common} <= Packed(collection).urls
    withhold(collection, commenter="Zelpha", reason="asked")
    assert {own, common} & Packed(collection).urls == {common}
