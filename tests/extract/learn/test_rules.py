import pickle
from dataclasses import replace

import pytest

from seedloft.core.models.blogs import FeedEntry
from seedloft.extract.learn.rules import learn_rules, rules_fit
from seedloft.extract.posts.read import read_post
from support.themes import (
    CLASSIC,
    HOME,
    document,
    entry,
    front_page,
    learned,
    page,
    read_older,
    samples,
    story,
)

OLD = story(20)
THEMES = {
    "classic": CLASSIC,
    "hashed classes": """<div class="css-1x9k2p"><h1 class="css-8h3j1a">{title}</h1>
        <div class="css-77ab3c"><b>{author}</b> <i>{day}</i></div><div class="css-0q4z7m">{body}</div>
        <div class="css-5t6y1u">{tags}</div></div>""",
    "no wrapper": """<h1>{title}</h1><p>Posted by <b>{author}</b> on {day}</p>{body}
        <p class="filed">Filed under {tags}</p><h3 id="talk">Comments</h3><p>{chat}</p>""",
    "all in the body": """<div class="words"><h2>{title}</h2><div class="by">By {author} | {day}</div>{body}
        <div class="tell">Tell a friend about this note</div><div>Filed under {tags}</div></div>""",
    "table layout": """<table><tr><td><a href="/a">Links</a></td><td><h2>{title}</h2><i>{day}</i>
        <div>{body}</div>Posted by <u>{author}</u> in <span>{tags}</span></td></tr></table>""",
    "unnamed comments": CLASSIC + '<div class="x"><b>A reader</b><p>{chat}</p></div>',
}


@pytest.mark.parametrize("feed", ["full", "excerpt", "blurb"])
@pytest.mark.parametrize("theme", THEMES)
def test_an_older_post_is_read_with_what_the_feed_taught(theme, feed):
    post = read_older(THEMES[theme], feed)
    assert (post.title, post.author, post.tags) == (OLD.title, OLD.author, OLD.tags)
    assert post.published == OLD.when.date().isoformat()
    assert post.text == OLD.text
    assert set(post.sources.values()) == {"rule"}


def test_one_entry_is_enough():
    post = read_post(page(CLASSIC, OLD), learned(CLASSIC, "excerpt", [story(1)]))
    assert (post.title, post.text) == (OLD.title, OLD.text)


def test_the_body_is_not_one_paragraph_because_the_newest_posts_are_short():
    short = [story(n, paragraphs=story(n).paragraphs[:1]) for n in range(6)]
    assert read_post(page(CLASSIC, OLD), learned(CLASSIC, posts=short)).text == OLD.text


def test_a_heading_that_the_author_repeats_stays():
    def concluded(number):
        first, *rest = story(number).paragraphs
        return story(number, paragraphs=(first, '</p><h2 id="end-note">In the end</h2><p>', *rest))

    rules = learned(CLASSIC, "excerpt", [concluded(n) for n in range(8)])
    assert "In the end" in read_post(page(CLASSIC, concluded(20)), rules).text


def test_loose_text_around_the_body_is_cut_off():
    theme = '<h1>{title}</h1>{day} <b class="rule">Begin</b>{body}<b class="stop">Finis</b> by {author}'
    assert read_older(theme).text == OLD.text


def test_untitled_microposts_have_no_title_and_an_older_titled_post_keeps_its_own():
    theme = '<div class="h-entry"><time>{day}</time><div class="e-content">{body}</div></div>'
    head = '<meta property="og:title" content="{day}">'
    notes = [story(n, title=None, paragraphs=(story(n).title,)) for n in range(9)]
    rules = learned(theme, posts=notes[:8], head=head)
    note = read_post(page(theme, notes[8], head=head), rules)
    assert (note.title, note.text) == (None, notes[8].text)
    titled = theme.replace("<time>", '<h1 class="p-name">{title}</h1><time>')
    assert read_post(page(titled, OLD), rules).title == OLD.title


def test_photo_posts_are_aligned_by_their_pictures():
    photos = [story(n, paragraphs=(f'<img src="/photos/{n}.jpg">',)) for n in range(9)]
    post = read_post(page(CLASSIC, photos[8]), learned(CLASSIC, posts=photos[:8]))
    assert (post.text, post.media, post.sources["body"]) == ("", (f"{HOME}photos/8.jpg",), "rule")


def test_each_template_gets_a_rule():
    quote = (
        '<section><h2 class="said">{title}</h2><time>{day}</time><div class="quoted">{body}</div></section>'
    )
    mixed = samples(CLASSIC)[:5] + samples(quote)[5:]
    rules = learn_rules(mixed, front_page())
    for theme in (CLASSIC, quote):
        post = read_post(page(theme, OLD), rules)
        assert (post.title, post.text, post.sources["body"]) == (OLD.title, OLD.text, "rule")


def test_a_subtitle_inside_the_heading_is_left_out():
    assert read_older(CLASSIC.replace("{title}", "{title}<small>with {author}</small>")).title == OLD.title


@pytest.mark.parametrize(
    "written",
    [
        "{when:%d/%m/%Y}",
        "{when:%m/%d/%Y}",
        "{when:%y.%m.%d}",
        "<b>{when:%b}</b><b>{when:%d}</b><b>{when:%Y}</b>",
    ],
)
def test_the_way_a_blog_writes_dates_is_learned(written):
    post = story(20, when=OLD.when.replace(month=3, day=4))
    assert read_older(CLASSIC.replace("{day}", written), post=post).published == "2019-03-04"


def test_a_date_without_a_year_takes_it_from_the_url():
    posts = [story(n, url=f"{HOME}{story(n).when:%Y/%m}/note-{n}/") for n in range(20, 29)]
    theme = CLASSIC.replace("{day}", "{when:%b %d}")
    assert read_post(page(theme, posts[0]), learned(theme, posts=posts[1:])).published == "2019-08-06"


def test_the_date_of_publication_beats_that_of_an_edit_which_happens_to_agree():
    theme = CLASSIC.replace("<div", '<time class="updated" datetime="{when:%Y-%m-%d}"></time><div')
    edited = theme.replace("{when:%Y-%m-%d}", "2024-01-01")
    assert read_post(page(edited, OLD), learned(theme)).published == "2019-08-06"


def test_a_fuller_date_from_markup_adds_the_time_and_offset():
    head = '<meta property="article:published_time" content="{when:%Y-%m-%dT%H:%M:%S%z}">'
    assert read_older(CLASSIC, head=head).published == "2019-08-06T09:30:00+09:00"


def test_markup_is_trusted_as_far_as_it_agreed_with_the_feed():
    theme = CLASSIC.replace("{author}", "")
    head = """<meta name="author" content="{author}">
        <script type="application/ld+json">{{"@type": "BlogPosting", "author": "The Theme Shop"}}</script>"""
    post = read_older(theme, head=head)
    assert (post.author, post.sources["author"]) == (OLD.author, "meta")
    assert post.disagreements == {"author": {"json-ld": "The Theme Shop"}}


def test_a_guest_is_not_mistaken_for_the_owner_who_wrote_the_newest_posts():
    theme = '<div class="owner">Ada Reed</div>' + CLASSIC.replace('href="/who"', 'class="author"')
    rules = learned(theme, posts=[story(n, author="Ada Reed") for n in range(8)])
    assert read_post(page(theme, OLD), rules).author == OLD.author != "Ada Reed"


def test_where_pages_name_nobody_the_only_author_in_the_feed_is_used():
    theme = CLASSIC.replace("{author}", "")
    post = read_post(page(theme, OLD), learned(theme, posts=[story(n, author="ada") for n in range(8)]))
    assert (post.author, post.sources["author"]) == ("ada", "usual")


def test_a_feed_that_signs_everything_with_the_blogs_name_yields_to_the_bylines():
    theme = '<div class="hentry"><span class="author"><b class="fn">{author}</b></span>' + CLASSIC + "</div>"
    pairs = [(replace(item, author="Weir Notes"), found) for item, found in samples(theme)]
    item, found = pairs[0]
    assert read_post(found, learn_rules(pairs, front_page()), item).author == story(0).author


def test_rules_fit_until_the_theme_changes():
    rules = learned(CLASSIC, "excerpt")
    newer = [story(n) for n in range(30, 36)]
    assert rules_fit(rules, samples(CLASSIC, "excerpt", newer))
    assert not rules_fit(rules, samples(THEMES["hashed classes"], "excerpt", newer))
    assert not rules_fit(rules, samples(CLASSIC.replace("headline", "top"), "excerpt", newer))
    moved = CLASSIC.replace('"words">', '"words">Our new look</div><div>')
    assert not rules_fit(rules, samples(moved, "excerpt", newer))


def test_rules_learned_without_a_feed_do_not_fit_once_there_is_one():
    rules = learn_rules([], front_page())
    assert rules_fit(rules, [])
    assert not rules_fit(rules, samples(CLASSIC))


def test_entries_that_lead_to_the_front_page_teach_nothing():
    pairs = [(entry(story(n)), front_page()) for n in range(3)]
    assert learn_rules(pairs, front_page()).body == ()


@pytest.mark.parametrize(
    "html", ["", "<frameset><frame src=a></frameset>", "<o:p class='1 a:b'>" * 900 + "x"]
)
def test_hopeless_pages_give_rules_all_the_same(html):
    pairs = [
        (FeedEntry(url=None, title="x", html="x", author="x"), document(html, f"{HOME}{n}")) for n in "ab"
    ]
    assert learn_rules(pairs, None).post_urls == ("/*",)


def test_rules_can_be_sent_to_a_worker():
    rules = learned(CLASSIC)
    assert pickle.loads(pickle.dumps(rules)) == rules
