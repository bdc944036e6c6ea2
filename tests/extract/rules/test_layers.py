"""Where a curator's rule finds nothing, the learned one is used."""

import pytest

from seedloft.extract.comments.reading import comments_and_source
from seedloft.extract.html.document import Document
from seedloft.extract.posts.read import read_post
from seedloft.extract.rules.file import rules_from_toml
from seedloft.extract.rules.layers import layer_from_toml, layered
from seedloft.extract.rules.model import HAND, LEARNED, TAUGHT
from support.blogs import prose

LEARNED_RULES = rules_from_toml(
    """post_urls = ["/notes/*"]
    posts_have = ["title"]
    post_marks = [".story"]
    body = ".story"
    title = ".headline"
    author = ".who"
    published = ".when"
    tags = ".kinds i"
    comments = { select = ".said", text = ".words", author = ".from", published = ".at" }""",
    "learned",
)
PAGE = f"""<title>Ice on the weir</title><h2 class=headline>Ice on the weir</h2><b class=menu>Menu</b>
    <p><span class=who>Ines Marlow</span> <span class=when>5 January 2020</span></p>
    <div class=story><div class=photo><img src=/ice.jpg></div><div class=gap> </div><p>{prose(1)}</p></div>
    <p class=kinds><i>winter</i> <i>ice</i></p>
    <div class=said><u class=from>Odile</u><s class=at>6 January 2020</s><p class=words>Cold indeed</p></div>
    <div class=said><u class=from>Piet</u><s class=at>7 January 2020</s><p class=words><q>Brr</q></p></div>"""


def page(html=PAGE):
    return Document("http://weir.example/notes/ice", html.encode())


def ruled(hand, taught=""):
    return layered(LEARNED_RULES, layer_from_toml(taught, "t", TAUGHT), layer_from_toml(hand, "h", HAND))


def values(post):
    return post.text, post.media, post.title, post.author, post.published, post.tags, post.sources


@pytest.mark.parametrize(
    "rule",
    [
        'body = ".absent"',
        'body = ".gap"',
        'body = ".photo"',
        'body = { select = ".story", remove = ["p"] }',
        'body = { select = ".story", ends_before = ".photo" }',
        'title = ".gap"',
        'title = { select = ".headline", clean = [{ remove = "re:.+" }] }',
        "author = { select = '.who', pattern = '\\d+' }",
        'published = ".menu"',
        'tags = ".absent"',
        'tags = { select = ".kinds", without = "i" }',
    ],
)
@pytest.mark.parametrize("is_taught", [False, True])
def test_a_rule_that_finds_nothing_changes_nothing(rule, is_taught):
    before = read_post(page(), LEARNED_RULES)
    assert all(values(before))
    assert values(read_post(page(), ruled("", rule) if is_taught else ruled(rule))) == values(before)


def test_the_strongest_file_that_finds_tags_gives_them_all():
    assert read_post(page(), ruled('tags = ".who"', 'tags = ".menu"')).tags == ("Ines Marlow",)
    assert read_post(page(), ruled('tags = ".absent"', 'tags = ".menu"')).tags == ("Menu",)


def test_pictures_alone_are_a_body_where_there_are_no_words():
    post = read_post(page(PAGE.replace(prose(1), "")), ruled('body = ".photo"'))
    assert (post.media, post.sources["body"]) == (("http://weir.example/ice.jpg",), HAND)


def test_a_wrong_title_does_not_cost_the_post():
    document = Document("http://weir.example/ice", PAGE.encode())
    assert read_post(document, LEARNED_RULES)
    assert read_post(document, ruled('title = ".menu"')).title == "Menu"


@pytest.mark.parametrize(
    "rule",
    [
        'select = ".absent"',
        'select = ".said", text = ".words", author = ".from", published = ".at", remove = [".words"]',
        'select = ".said", text = ".words", author = ".from", published = ".at", remove = ["q"]',
        'select = ".said", text = ".words", author = ".absent", published = ".from"',
    ],
)
def test_comments_fall_back_too(rule):
    def read(rules):
        comments, source = comments_and_source(page(), rules.comments)
        return [(each.author, each.published, each.text) for each in comments], source

    expected = [("Odile", "2020-01-06", "Cold indeed"), ("Piet", "2020-01-07", "Brr")]
    assert read(LEARNED_RULES) == (expected, None)
    assert read(ruled(f"comments = {{ {rule} }}")) == (expected, LEARNED)
