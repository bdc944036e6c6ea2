import json

import pytest

from seedloft.extract.posts.read import read_post
from seedloft.extract.posts.shortfall import falls_short
from support.themes import CLASSIC, entry, learned, page, prose, story

RULES = learned(CLASSIC, posts=[story(n) for n in range(3)])
LONG, NOTE = prose(1, 200), story(20, paragraphs=("Low water today.",))


def is_short(theme=CLASSIC, post=NOTE, item=None, **article):
    data = json.dumps({"@type": "BlogPosting", **article}).replace("{", "{{").replace("}", "}}")
    found = page(theme, post, head=f'<script type="application/ld+json">{data}</script>')
    return falls_short(read_post(found, RULES, listed=True), found, RULES, item)


def test_an_empty_body_is_short_but_a_note_or_a_photo_is_not():
    assert is_short(post=story(20, paragraphs=()))
    assert not is_short()
    assert not is_short(post=story(20, paragraphs=('<img src="weir.jpg">',)))


def test_markup_or_the_feed_may_tell_of_far_more():
    assert is_short(wordCount=900)
    assert is_short(articleBody=LONG)
    assert is_short(item=entry(story(20)))
    assert not is_short(wordCount=20, item=entry(NOTE))
    assert not is_short(wordCount="many")


@pytest.mark.parametrize(("name", "expected"), [("story", True), ("comments", False), ("author-bio", False)])
def test_prose_that_nothing_explains_tells_of_far_more(name, expected):
    assert is_short(CLASSIC.replace("</article>", f'<div class="{name}">{LONG}</div></article>')) is expected
