from functools import cache
from urllib.parse import quote

import pytest

from seedloft.extract.learn.rules import learn_rules
from seedloft.extract.posts.read import read_post
from seedloft.extract.rules.file import rules_from_toml, rules_to_toml
from seedloft.extract.rules.model import SiteRules
from support.themes import CLASSIC, document, entry, learned, page, prose, story

OLD = story(20)
OWN = "Bring boots, since the path floods."
FEEDS = ["full", "excerpt"]
RELATED = '<div class="box"><h3>You may like</h3><a href="/a">{title} again</a></div>'
SHARE = (
    f'<div><h3>Tell a friend:</h3><ul><li><a href="https://a.example/post?u={quote(OLD.url)}">Aviary</a>'
    f'<li><a href="{OLD.url}?share=mail">Mail</a><li><a href="#">Print</a></ul></div>'
)
SIGN_UP = '<div><p>New notes come by post every week.</p><form><input type="email"></form></div>'
REPLY = '<div><h3>Add yours</h3><form method="POST"><textarea name="message"></textarea></form></div>'
COMMENTS = (
    '<h3>1 Comment</h3><ol class="comments"><li class="comment" id="comment-7">'
    '<b class="author">Mo</b> <time datetime="2020-01-02">2 January 2020</time><p>Nice photos.</p></ol>'
)


@cache
def rules_of(inner, feed):
    return learned(CLASSIC.replace("{body}", inner), feed)


def text_of(inner, rules):
    return read_post(page(CLASSIC.replace("{body}", inner), OLD), rules, listed=True).text


@pytest.mark.parametrize("names", ["comment", "comments", "share-buttons", "related-posts", "sharedaddy"])
def test_a_class_or_id_drops_nothing(names):
    block = f'<div class="{names}" id="{names}"><p>{OWN}</p></div>'
    for rules in (rules_of("{body}", "full"), SiteRules()):
        assert text_of(block + "{body}" + block, rules) == f"{OWN}\n\n{OLD.text}\n\n{OWN}"


def test_a_box_that_the_author_fills_in_every_post_stays():
    box = '{body}<aside class="author-note">{chat}</aside>'
    assert text_of(box.replace("{chat}", OWN), rules_of(box, "excerpt")) == f"{OLD.text}\n\n{OWN}"


@pytest.mark.parametrize("feed", FEEDS)
@pytest.mark.parametrize(
    ("theme", "older"),
    [
        ("{body}" + RELATED, f'{{body}}<div class="box">{OWN}</div>{RELATED}'),
        ("{body}" + RELATED, f'{{body}}<div class="box">{OWN}</div>'),
        ("{body}<p>Filed under {tags}</p>", f"{{body}}<p>{OWN}</p>"),
        (
            '{body}<p class="small">{day}</p>',
            f'{{body}}<p class="small">{OWN}</p><p class="small">{{day}}</p>',
        ),
        ('{body}<p class="small">{day}</p>', f'{{body}}<p class="small">{OWN}</p>'),
        (
            '{body}<b class="x">Finis</b> {day}',
            f'{{body}}<b class="x">{OWN}</b><b class="x">Finis</b> {{day}}',
        ),
    ],
)
def test_a_learned_selector_spares_an_authors_block_that_it_matches(theme, older, feed):
    rules = rules_of(theme, feed)
    assert text_of(theme, rules) == OLD.text
    assert text_of(older, rules) == f"{OLD.text}\n\n{OWN}"


def test_a_learned_start_is_not_found_in_the_middle_of_a_post():
    rules = rules_of('by {author} <i class="x">{day}</i>{body}', "full")
    assert rules.body[0].starts_after
    assert text_of('{body}<i class="x">May 2019</i>', rules) == f"{OLD.text}\n\nMay 2019"


@pytest.mark.parametrize("feed", FEEDS)
def test_a_box_that_the_template_puts_amid_the_text_is_left_out(feed):
    box = '</p><div class="join"><a href="/join">Join</a> the friends of the weir</div><p>'

    def long(number):
        lines = [prose(f"{number} {line}", 12) for line in range(44)]
        return story(number, paragraphs=(*lines[:22], "@", *lines[22:]))

    def shown(post):
        return page(CLASSIC.replace("{body}", post.html.replace("@", box)), post)

    rules = learn_rules([(entry(long(n), feed), shown(long(n))) for n in range(3)], None)
    assert read_post(shown(long(20)), rules, listed=True).text == long(20).text.replace("@\n\n", "")


@pytest.mark.parametrize("widget", [SHARE, SIGN_UP, REPLY, COMMENTS])
def test_a_widget_that_no_sample_had_is_known_by_what_it_does(widget):
    for rules in (rules_of("{body}", "full"), SiteRules()):
        assert text_of("{body}" + widget, rules) == OLD.text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            f'<p>Please <a href="https://a.example/share?u={OLD.url}">pass it on</a>!</p>',
            "Please pass it on!",
        ),
        ('<p><a href="https://files.example/share/">Photos</a></p>', "Photos"),
        ('<p><a href="https://news.example/subscribe">Eel Weekly</a></p>', "Eel Weekly"),
        (f"<div><p>Low water</p>{SHARE}</div>", "Low water"),
        (f"<div><p>{OWN}</p>{SIGN_UP}</div>", OWN),
    ],
)
def test_the_authors_lines_beside_a_widget_stay(html, text):
    assert text_of("{body}" + html, rules_of("{body}", "full")) == f"{OLD.text}\n\n{text}"


def test_with_no_rule_headings_and_pictures_stay_and_the_title_and_byline_go():
    post = read_post(
        document(
            '<title>Rain | Weir</title><nav><a href="/">Home</a></nav><div><div><h1>Rain</h1>'
            f'<div><img src="mo.jpg"> Mo, 4 May 2019</div></div><p>A wet week</p>{OLD.html}<h2>After</h2>'
            f'<figure><img src="weir.jpg"></figure><p>{OWN}</p>'
            '<div class="tags"><a href="/t">mud</a></div></div>'
        ),
        SiteRules(),
        listed=True,
    )
    assert post.text == f"A wet week\n\n{OLD.text}\n\nAfter\n\n{OWN}"
    assert [url.rpartition("/")[2] for url in post.media] == ["weir.jpg"]


def test_what_was_seen_of_the_template_is_kept_in_the_file():
    rules = rules_of("{body}" + RELATED, "full")
    assert rules.body[0].template[0].says == "you may like"
    assert rules_from_toml(rules_to_toml(rules), "a").body == rules.body


def test_a_comment_that_the_author_quotes_stays():
    text = text_of(f"{COMMENTS}{{body}}", rules_of("{body}", "full"))
    assert "Nice photos." in text


def test_a_widget_that_the_feed_repeats_too_is_left_out_but_not_the_authors_closing_line():
    closing = f'{OWN}</p><div class="subscribe">Have each note sent to you</div><p>'
    posts = [story(n, paragraphs=(*story(n).paragraphs, closing)) for n in range(5)]
    post = read_post(page(CLASSIC, posts[4]), learned(CLASSIC, posts=posts[:4]))
    assert post.text == f"{story(4).text}\n\n{OWN}"


@pytest.mark.parametrize(
    "closing",
    [
        '<ul class="related"><li><a href="/older">Kingfishers</a></ul>',
        '<p class="author"><a href="https://a.example/">Kingfishers</a></p>',
        '<footer><ol><li>Kingfishers <a href="#r1">back</a></ol></footer>',
        "<div><p>Kingfishers can be counted here.</p><form><textarea></textarea></form></div>",
        f"<blockquote>{COMMENTS.replace('Nice photos', 'Kingfishers')}</blockquote>",
    ],
)
def test_the_authors_closing_block_stays_with_one_sample_or_none(closing):
    theme = CLASSIC.replace("words", "entry-content")
    older = page(theme.replace("{body}", "{body}" + closing), OLD)
    for rules in (learned(theme, posts=[story(0)]), SiteRules()):
        assert "Kingfishers" in read_post(older, rules, listed=True).text
