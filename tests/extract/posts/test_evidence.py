"""The feed, the page and the URL as witnesses to a post's date, title and authors."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from seedloft.core.models.blogs import FeedEntry
from seedloft.extract.learn.rules import learn_rules, rules_fit
from seedloft.extract.posts.read import post_from_entry, read_post
from seedloft.extract.rules.model import SiteRules
from support.themes import CLASSIC, HOME, document, entry, front_page, learned, page, story

TITLE = "Mending the sluice before the winter floods"
EVENING = "2021-09-25T04:30:12+00:00"
RULES = learned(CLASSIC)
STORIES = [story(number) for number in range(5)]


def read(line="", path="p/", head="", heading=TITLE, lang="en", **told):
    html = (
        f"<html lang={lang}><title>{TITLE} | Weir Notes</title>{head}<article><h1>{heading}</h1>{line}"
        '<div class="entry-content">Low water</div></article>'
    )
    rules = SiteRules(site_names=("Weir Notes",))
    item = FeedEntry(url=None, **told) if told else None
    now = datetime(2024, 1, 1, tzinfo=UTC)
    return read_post(document(html, HOME + path), rules, item, listed=True, fetched_at=now)


def time(stated, shown=""):
    return f'<time datetime="{stated}">{shown}</time>'


def json_ld(*graph, wrap="{}", **article):
    data = json.dumps({"@graph": [{"@type": "BlogPosting", **article}, *graph]})
    return f'<script type="application/ld+json">{wrap.format(data)}</script>'


def learned_from(spoil, theme=CLASSIC):
    samples = [(replace(entry(post), **spoil(post)), page(theme, post)) for post in STORIES]
    rules = learn_rules(samples, front_page())
    assert rules_fit(rules, samples[:1])
    return [read_post(samples[2][1], rules, samples[2][0]), read_post(page(theme, story(20)), rules)]


@pytest.mark.parametrize("path", ["2021/09/06/p/", "2021/09/p/"])
@pytest.mark.parametrize("told", ["1970-01-01T00:00:00+00:00", "2023-02-11", "2021-06-09", "2037-01-01"])
def test_a_page_and_url_that_agree_outweigh_the_feed(path, told):
    post = read("<p>6 September 2021</p>", path, published=told, published_raw=told)
    assert (post.published, post.disagreements) == ("2021-09-06", {"published": {"feed": told}})


@pytest.mark.parametrize(
    "told",
    [
        {"published": "2023-02-11", "is_date_of_edit": True},
        {"published": "2037-01-01"},
        {"published": "2021-06-09"},
        {"published_raw": "Mon, 01 Jan 0001 00:00:00 +0000"},
    ],
)
def test_a_doubtful_date_yields_to_the_page_alone(told):
    post = read(head=json_ld(datePublished="2021-09-06"), **told)
    assert (post.published, list(post.disagreements["published"])) == ("2021-09-06", ["feed"])


def test_a_sound_date_in_the_feed_outweighs_one_other_witness():
    assert read(time("2021-09-06"), published="2021-03-01").published == "2021-03-01"
    assert read(path="2021/09/06/p/", published="2021-10-01").published == "2021-10-01"
    assert read(time("2021-10-01"), "2021/09/06/p/", published="2021-10-01").published == "2021-10-01"
    assert read(time("2022-01-01"), published="2021-10-01", is_date_of_edit=True).published == "2021-10-01"


def test_the_zero_of_a_clock_is_no_date():
    assert read(time("1970-01-01T00:00:00Z")).published is None
    assert post_from_entry(FeedEntry(url=None, published="1970-01-01"), HOME).published is None


@pytest.mark.parametrize(
    ("line", "path", "published"),
    [
        (time("2021-09-24T21:30:12-07:00"), "p/", "2021-09-24T21:30:12-07:00"),
        (time(EVENING, "September 24, 2021 at 9:30 pm"), "p/", "2021-09-24T21:30:12-07:00"),
        ("<p>25 Sep 2021, 10:00</p>", "p/", "2021-09-25T10:00:12+05:30"),
        (time("2021-09-24T21:30:12Z", "September 24, 2021"), "p/", "2021-09-24T21:30:12-07:00"),
        (time("2021-09-25T04:30:12+02:00"), "p/", "2021-09-25T04:30:12+02:00"),
        (time(EVENING, "September 24, 2021"), "p/", "2021-09-24"),
        (time(EVENING, "September 24"), "2021/09/p/", "2021-09-24"),
        ("<p>24 Sep 2021, 21:47</p>", "p/", "2021-09-24"),
        ("", "2021/09/24/p/", "2021-09-24"),
        (time(EVENING, "September 25, 2021"), "2021/09/24/p/", EVENING),
        (time("2021-09-25T00:00:00"), "p/", EVENING),
        ("", "2021/09/26/p/", EVENING),
    ],
)
def test_the_authors_own_clock_or_day_is_kept_and_no_offset_is_invented(line, path, published):
    by_markup = read(line, path, json_ld(datePublished=EVENING))
    assert read(line, path, published=EVENING).published == by_markup.published == published
    if len(published) == 10:
        assert by_markup.disagreements == {"published": {"json-ld": EVENING}}


def test_the_page_settles_a_zone_that_the_feed_or_a_stored_entry_left_open():
    def published(zone, stored, **more):
        raw = f"Fri, 24 Sep 2021 10:30:00 {zone}"
        return read(published=f"2021-09-24T10:30:00{stored}", published_raw=raw, **more).published[19:]

    assert published("AEST", "") == "+10:00"
    assert published("IST", "") == ""
    assert published("IST", "", line=time("2021-09-24T10:30:00+05:30")) == "+05:30"
    assert published("CST", "-06:00", lang="zh") == "+08:00"
    assert published("CST", "+08:00") == "+08:00"


def test_one_build_time_on_every_entry_teaches_no_rule():
    theme = f"{CLASSIC}<p class=built>Built on 5 May 2023</p>"
    posts = learned_from(lambda post: {"published": "2023-05-05T12:00:00+00:00"}, theme)
    assert [post.published for post in posts] == [str(story(n).when.date()) for n in (2, 20)]


@pytest.mark.parametrize(
    "form", ["Weir Notes: {}", "[Blog] {}", "{:.12}…", "Untitled", "A letter from the weir"]
)
def test_a_feed_that_spoils_every_title_teaches_the_pages_own(form):
    posts = learned_from(lambda post: {"title": form.format(post.title)})
    assert [post.title for post in posts] == [story(n).title for n in (2, 20)]


@pytest.mark.parametrize(
    "told",
    [f"{TITLE[:15]}...", TITLE[:25], f"New post: {TITLE}", f"{TITLE} | Weir Notes", "(no title)", HOME],
)
def test_a_spoiled_title_yields_to_a_page_that_agrees_with_itself(told):
    post = read(title=told)
    assert (post.title, post.disagreements) == (TITLE, {"title": {"feed": told}})


def test_a_heading_with_a_subtitle_does_not_lengthen_the_title():
    assert read(heading=f"{TITLE} <small>A long day</small>", title=TITLE).title == TITLE


@pytest.mark.parametrize("form", ['{}<a href="#top">#</a>', '<a href="#top">¶</a> {}', "\u200b{}\u200b"])
def test_anchor_signs_and_invisible_characters_are_not_in_a_title(form):
    assert read(heading=form.format(TITLE)).title == TITLE
    post = replace(story(20), title="Notes on C#")
    assert (
        read_post(page(CLASSIC.replace("{title}", form.format("{title}")), post), RULES).title == post.title
    )


@pytest.mark.parametrize("wrap", ["{}", "/*<![CDATA[*/ {} /*]]>*/", "//<![CDATA[\n{}\n//]]>", "<!-- {} -->"])
def test_markup_that_the_training_pages_lacked_counts_unless_ruled_out_by_hand(wrap):
    head = json_ld(datePublished="2021-08-10", wrap=wrap).replace("{", "{{").replace("}", "}}")
    older = page(CLASSIC.replace("{day}", ""), story(20), head)
    rules = replace(RULES, absent_markup=("json-ld",))
    assert read_post(older, rules, listed=True).published == "2021-08-10"
    assert read_post(older, replace(rules, declared={"absent_markup"}), listed=True).published is None


def test_a_date_in_a_bare_element_is_found():
    assert read(f"<p>{'A long standfirst. ' * 9}</p><i>Posted 25.11.2025</i>").published == "2025-11-25"


@pytest.mark.parametrize(
    "markup",
    [
        json_ld({"@id": "#bo", "name": "Bo Marsh"}, author=["Ada Reed", {"@id": "#bo"}], editor="Cy Ford"),
        '<meta name=author content="Ada Reed"><meta name=author content="Bo Marsh">',
        "<p class=author>By <a rel=author>Ada Reed</a> &amp; <a rel=author>Bo Marsh</a></p>",
        "<p><a rel=author>Ada Reed</a>, <a rel=author>Bo Marsh</a>. Edited by <a rel=author>Cy Ford</a></p>",
        (
            "<div class=h-entry><p class=p-author><b class=p-name>Ada Reed</b> mends locks</p>"
            "<p class=p-author><b class=p-name>Bo Marsh</b></p><p class=p-author><b class=p-name>Ada</b></p>"
            "<p class=h-cite><b class=p-author>Cy Ford</b></p></div>"
        ),
    ],
)
def test_joint_authors_are_all_kept(markup):
    assert read(markup).author == "Ada Reed, Bo Marsh"


def test_a_page_adds_authors_to_the_feeds_but_no_job_title():
    assert read(json_ld(author=["Ada Reed", "Bo Marsh"]), author="Ada Reed").author == "Ada Reed, Bo Marsh"
    assert read(json_ld(author="Ada Reed, Lock Keeper"), author="Ada Reed").author == "Ada Reed"


@pytest.mark.parametrize(
    "markup",
    [
        json_ld(author="Ada Reed, writer and editor"),
        json_ld(author=["Ada Reed", {"@type": "Organization", "name": "Weir Media"}]),
        '<p><a rel="author">Ada Reed</a>, <a rel="author">Bo Marsh</a> (editor)</p>',
        '<p><a rel="author">Ada Reed</a></p><div class="likes"><a rel="author">Bo Marsh</a></div>',
    ],
)
def test_others_whom_the_page_names_are_no_joint_authors(markup):
    assert read(markup, author="Ada Reed").author == "Ada Reed"


@pytest.mark.parametrize("day", ["24 September 2021", "3 June 1944"])
def test_a_date_in_the_first_words_does_not_outweigh_the_feed(day):
    html = f'<title>{TITLE}</title><article><h1>{TITLE}</h1><div class="entry-content">On {day} it rose.'
    item = FeedEntry(url=None, published=EVENING, is_date_of_edit=True)
    assert read_post(document(html, HOME + "p/"), SiteRules(), item, listed=True).published == EVENING


def test_the_day_of_an_edit_is_not_the_authors_day():
    line = '<time class="updated">24 September 2021</time><time class="published">25 September 2021</time>'
    assert read(line, published=EVENING).published == EVENING


def test_a_learned_rule_finds_each_name_in_the_byline():
    theme = CLASSIC.replace("</a> on", '</a> and <a href="/who">Di Brook</a> on')
    assert read_post(page(theme, story(20)), RULES).author == f"{story(20).author}, Di Brook"
    posts = learned_from(lambda post: {"author": f"{post.author}, Di Brook"}, theme)
    assert posts[1].author == f"{story(20).author}, Di Brook"
