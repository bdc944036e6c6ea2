import pytest

from seedloft.core.errors import UsageError
from seedloft.core.models.blogs import FeedEntry
from seedloft.extract.comments.learning import learn_comment_rule
from seedloft.extract.comments.reading import read_comments
from seedloft.extract.rules.file import rules_from_toml, rules_to_toml
from seedloft.extract.rules.model import CommentRule, FieldRule, SiteRules
from support.comment_themes import NAMELESS, TALK, THEMES, URL, Said, page, themed

LATER = (
    Said(81, "Dov", 20, ("Our cellar is dry again.", "It took a week.")),
    Said(82, "Eli", 21, ("Good to hear.",)),
)
NAMELESS_THEMES = {
    "boxes": NAMELESS,
    "name last, no dates": (
        '<ul class="z">{}</ul>',
        '<li class="z1"><div class="z2">{p}</div><div class="z3"><i>{name}</i> kirjoitti</div></li>',
    ),
    "date in an attribute": (
        "<section>{}</section>",
        '<div class="w" data-at="{iso}"><div>Vieras</div><div>{name}</div><div>{p}</div></div>',
    ),
    "no element around each": (
        '<div class="v">{}</div>',
        '<p class="v1"><b>{name}</b> {date}</p><div class="v2">{p}</div>',
    ),
    "table": (
        '<table class="u">{}</table>',
        '<tr><td class="u1">{name}<br>{date}</td><td class="u2">{br}</td></tr>',
    ),
}


def entries(talk, cut=None):
    return [
        FeedEntry(
            url=f"{URL}#comment-{said.n}",
            html=said.text if not cut or len(said.text) <= cut else f"{said.text[:cut]} […]",
            author=said.name,
            published=f"2019-03-{said.day}T08:05:00+00:00",
        )
        for said in talk
    ]


@pytest.mark.parametrize(
    "feed", [entries(TALK), entries(TALK, cut=35), entries(TALK[1:])], ids=["full", "excerpts", "newest"]
)
@pytest.mark.parametrize("theme", NAMELESS_THEMES.values(), ids=NAMELESS_THEMES)
def test_a_feed_teaches_a_theme_whose_names_say_nothing(theme, feed):
    rule = learn_comment_rule([(themed(theme), feed), (themed(theme, []), ())])
    is_dated = "{date}" in theme[1] or "{iso}" in theme[1]
    for talk in (LATER, LATER[:1], ()):
        assert [
            (c.author, c.text, c.published and c.published[:10])
            for c in read_comments(themed(theme, talk), rule)
        ] == [(said.name, said.text, f"2019-03-{said.day}" if is_dated else None) for said in talk]


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_a_feed_does_not_spoil_what_markup_reads_well(theme):
    rule = learn_comment_rule([(themed(theme), entries(TALK, cut=35))])
    assert read_comments(themed(theme, LATER), rule) == read_comments(themed(theme, LATER))


def test_repeated_structure_teaches_where_there_is_no_feed():
    rule = learn_comment_rule([(themed(NAMELESS), ()), (themed(NAMELESS, []), ())])
    assert [(c.author, c.text) for c in read_comments(themed(NAMELESS, LATER[:1]), rule)] == [
        ("Dov", LATER[0].text)
    ]


def test_the_feed_settles_the_order_of_day_and_month():
    theme = (NAMELESS[0], NAMELESS[1].replace("{date}", "03/0{day}/2019"))
    talk = [Said(1, "Al", 5, ("First words.",)), Said(2, "Bo", 9, ("Other words.",))]
    feed = [FeedEntry(url=URL, html=s.text, author=s.name, published=f"2019-03-0{s.day}") for s in talk]
    rule = learn_comment_rule([(themed(theme, talk), feed)])
    assert [c.published for c in read_comments(themed(theme, talk), rule)] == ["2019-03-05", "2019-03-09"]


def test_teasers_and_a_posts_own_log_teach_nothing():
    teasers = (NAMELESS[0], NAMELESS[1].replace("{p}", '<a href="/post-{n}/">More</a>{p}'))
    log = "".join(f"<div><p><b>{s.name}</b> {s.day} May 2019</p><p>{s.text}</p></div>" for s in TALK)
    assert learn_comment_rule([(themed(teasers), ()), (themed(teasers, LATER), ())]) is None
    assert learn_comment_rule([(page(post=log), ())]) is None


def test_quotations_teach_nothing():
    quotations = ("<div>{}</div>", THEMES["quotations"][1])
    assert learn_comment_rule([(themed(quotations), ())]) is None


def test_what_every_page_repeats_teaches_nothing():
    assert learn_comment_rule([(themed(NAMELESS), ()), (themed(NAMELESS), ())]) is None


def test_comments_that_no_page_shows_teach_nothing():
    in_sidebar = FeedEntry(url=URL, html="Said under another post.", author="Zed")
    assert learn_comment_rule([(page(), [*entries(TALK), in_sidebar, FeedEntry(url=None)])]) is None
    assert learn_comment_rule([]) is None


def test_a_rule_survives_its_file():
    rule = CommentRule(
        "li.c", "div.t", (".a", ".b"), FieldRule("b", pattern=r"(\w+):"), FieldRule("i", "title"), "dmy"
    )
    rules = SiteRules(comments=rule, author_names={"mo": "Mo"})
    assert rules_from_toml(rules_to_toml(rules), "tides.toml") == rules


def test_a_rule_can_be_written_by_hand():
    text = '[comments]\nselect = ".q1"\nremove = ".q6"\nauthor = ".q3"\n'
    comments = read_comments(themed(NAMELESS), rules_from_toml(text, "tides.toml").comments)
    assert [(c.author, c.text) for c in comments] == [(said.name, said.text) for said in TALK]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('text = "p"', "line 3: this `comments` block has no `select`"),
        ('select = "li"\nauthor = "b["', r"line 5: 'b\[' is not a CSS selector"),
        ('select = "li"\nautor = "b"', "line 5: `autor` means nothing here. Write `author`"),
        ('select = "li"\ndate_order = "dm"', "line 5: `date_order` cannot be 'dm'"),
    ],
)
def test_a_mistake_in_the_block_is_named_with_its_line(lines, message):
    with pytest.raises(UsageError, match=f"tides.toml, {message}"):
        rules_from_toml(f'[[author]]\nselect = "i"\n[comments]\n{lines}\n', "tides.toml")
