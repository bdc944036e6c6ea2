from functools import cache

import pytest

from seedloft.extract.learn.rules import learn_rules
from seedloft.extract.posts.read import read_post
from seedloft.extract.rules.model import BodyRule, SiteRules
from support.themes import CLASSIC, document, learned, page, prose, samples, story

OLD = story(20)
MORE, LAST = prose("more", 45), "The last otter left at dusk."
TALK = '<div class="talk"><b>A reader</b><p>{chat}</p></div>'
THEMES = {
    "article": CLASSIC + TALK,
    "boxes": '<div class="post"><h1>{title}</h1><div class="words">{body}</div>'
    f'<div class="filed">Filed under {{tags}} on {{day}}</div>{TALK}</div>',
    "bare": '<div><h1>{title}</h1><div class="words">{body}</div>'
    "<p>This note was written by {author} on {day}.</p><h3>Comments</h3><p>{chat}</p></div>",
}


@cache
def rules_of(theme, feed="full"):
    return learned(theme, feed)


def text_with(theme, body, feed="full"):
    return read_post(page(theme.replace("{body}", body), OLD), rules_of(theme, feed), listed=True).text


@pytest.mark.parametrize("feed", ["full", "excerpt"])
@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    ("body", "rest"),
    [
        (f"{{body}}</div><h2>Later</h2><p>{MORE}</p><p>{LAST}</p>", ["Later", MORE, LAST]),
        (f"{{body}}</div>{MORE}<br><br>{LAST}", [MORE, LAST]),
        (f"{{body}}</div><p>{MORE}</p></div><p>{LAST}</p>", [MORE, LAST]),
        (f"{{body}}</div><p>{MORE}</p><ul><li>Eels</li></ul><p>The end</p>", [MORE, "Eels", "The end"]),
        (f'{{body}}</div><div class="sequel"><p>{MORE}</p>', [MORE]),
        (f'{{body}}</div><div id="more"><p>{LAST}</p>', [LAST]),
        ('{body}</div><hr><div class="words"><p>Fin</p>', ["Fin"]),
        (f"{{body}}<div><p>{LAST}</p>", [LAST]),
        (f"{{body}}<div><div><p>{LAST}</p>", [LAST]),
        (f"{{body}}<table><tr><td>{LAST}", [LAST]),
        (f"{{body}}<p><b>{LAST}</p>", [LAST]),
        (f'{{body}}</div><div class="code"><pre>x = 1</pre></div><p>{LAST}</p>', ["x = 1", LAST]),
        (f"{{body}}</div><p>{MORE}</p><aside>Eels</aside><p>{LAST}</p>", [MORE, "Eels", LAST]),
        (
            f'{{body}}</div><p>{MORE}</p><div class="share"><p>Eels</p></div><p>{LAST}</p>',
            [MORE, "Eels", LAST],
        ),
        (f'{{body}}</div><p>{MORE}</p><div class="code"><pre>x = 1</pre></div>', [MORE, "x = 1"]),
        ("{body}</div><h2>Later</h2><ul><li>Eels</li></ul>", ["Later", "Eels"]),
        (f"{{body}}</div><p>{LAST}</p><div><p>{MORE}</p>", [LAST, MORE]),
    ],
    ids=[
        *("stray tag", "loose text", "two stray tags", "short lines last", "extended entry", "more"),
        *("second section", "open div", "two open divs", "open table", "open bold"),
        *("code first", "aside", "named box", "code last", "no sentence", "balanced tags"),
    ],
)
def test_the_body_ends_where_the_authors_text_does(theme, feed, body, rest):
    assert text_with(THEMES[theme], body, feed) == "\n\n".join([OLD.text, *rest])


def test_sections_in_wrappers_are_joined_with_the_pictures_between_them():
    theme = CLASSIC.replace(
        '<div class="words">{body}</div>', '<section class="s"><div class="in">{body}</div></section>'
    )
    picture = '<div class="wide"><img src="/a.jpg"></div>'
    body = f'{{body}}</div></section>{picture}<section class="s b"><div class="in">{LAST}'
    post = read_post(page(theme.replace("{body}", body), OLD), rules_of(theme))
    assert (post.text, len(post.media)) == (f"{OLD.text}\n\n{LAST}", 1)


@pytest.mark.parametrize(
    "after",
    [
        f'<div class="author-bio"><p>{MORE}</p></div>',
        f'<div id="comments"><p>{MORE}</p></div>',
        f'<div class="note" itemscope itemtype="https://schema.org/Comment"><p>{MORE}</p></div>',
        f"<h3>2 Comments</h3><p>{MORE}</p>",
        f"<aside><p>{MORE}</p></aside>",
        '<div class="old">This note is over two years old.</div>',
        f'<div class="join"><p>{MORE}</p><form><input type="email"></form></div>',
        f'<div class="abh"><img src="me.jpg"><h4>Ada Reed</h4><p>{MORE}</p></div>',
        f'<div class="series"><p>{MORE}</p><ol><li><a href="/1">One</a></ol></div>',
        f'<div class="talk"><h3>3 thoughts</h3><p>{MORE}</p></div>',
        f'<div class="more-posts"><p><a href="/1">One</a> {LAST}</p></div>',
        f'<h3>Trackbacks</h3><ol><li><a href="https://a.example/">A blog</a> {MORE}</ol>',
        "<p>Comments are closed.</p><script>document.write('</div>')</script>",
    ],
)
def test_what_the_theme_adds_after_an_older_post_stays_out(after):
    theme = CLASSIC.replace("{body}</div>", f"{{body}}</div>{after}")
    assert read_post(page(theme, OLD), rules_of(CLASSIC)).text == OLD.text


def test_a_rule_by_hand_takes_the_next_sections_but_no_other_post():
    rules = SiteRules(body=(BodyRule("div.part", origin="hand"),))
    one = "<article><h1>Rain</h1><div class=part>It fell.</div><div class=part>It stopped.</div></article>"
    other = "<article><h1>Sun</h1><div class=part>It shone.</div></article>"
    assert read_post(document(one + other), rules, listed=True).text == "It fell.\nIt stopped."


def test_with_no_rule_loose_text_is_taken_only_after_a_stray_tag():
    def text(html):
        return read_post(document(f"<main>{html}</main>"), SiteRules(), listed=True).text

    assert text(f'<div class="e-content">{MORE}</div><p>{LAST}</p>') == MORE
    assert text(f'<div class="e-content">{MORE}</div><p>{LAST}</p></div>') == f"{MORE}\n\n{LAST}"


def test_an_extended_entry_that_the_feed_leaves_out_is_not_taken_for_the_template():
    extended = CLASSIC.replace("{body}</div>", '{body}</div><div class="rest"><p>{chat}</p></div>')
    rules = learn_rules(samples(CLASSIC)[:5] + samples(extended)[5:], None)
    text = read_post(page(extended, OLD), rules).text
    assert text == f"{OLD.text}\n\n{prose(f'chat {OLD.url}', 60)}"


@pytest.mark.parametrize(
    "between",
    [
        '<div class="divider">Eels</div>',
        '<aside class="pull">Eels</aside>',
        '<div class="s code"><pre>Eels</pre></div>',
    ],
)
def test_what_stands_between_sections_is_the_authors(between):
    theme = CLASSIC.replace(
        '<div class="words">{body}</div>', '<div class="s"><div class="in">{body}</div></div>'
    )
    body = f'{{body}}</div><div class="in">{MORE}</div></div>{between}<div class="s"><div class="in">{LAST}'
    text = read_post(page(theme.replace("{body}", body), OLD), rules_of(theme)).text
    assert text.split() == f"{OLD.text} {MORE} Eels {LAST}".split()
