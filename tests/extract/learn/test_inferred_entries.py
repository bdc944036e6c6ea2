"""Learning with no feed: from a listing and the pages that it links to."""

from dataclasses import replace

import pytest

from seedloft.extract.learn.inferred_entries import infer_entries, seems_post
from seedloft.extract.learn.rules import learn_rules
from seedloft.extract.learn.teasers import Teaser, teasers_on
from seedloft.extract.posts.read import read_post
from support.themes import CLASSIC, HOME, document, page, prose, story

POSTS = [story(number) for number in range(8)]
OLDER = story(20)
LIST = '<li><a href="{url}">{title}</a> <small>{day}</small></li>'
EXCERPTS = '<div><h2><a href="{url}">{title}</a></h2><p>{excerpt} …</p><a href="{url}">Read more</a></div>'
CARDS = '<a href="{url}"><h3>{title}</h3><p>{summary}</p><span>{day}</span></a>'
ONE_BOX = '<div class="a"><h2>{title}</h2><p>By {author}, {day}</p>{body}<p>Filed under {tags}</p></div>'
THEMES = {
    "classic": CLASSIC,
    "byline inside the body": ONE_BOX,
    "marked body with buttons": '<h1>{title}</h1><i class="byline">{author}</i> <i>{day}</i>'
    '<div class="entry-content">{body}<p class="x">Like this? Pass it on to a friend.</p></div>',
    "subtitle": CLASSIC.replace("</h1>", "<small> A note from the bank</small></h1>"),
    "byline in Japanese": '<h2>{title}</h2><div class="a">{body}</div>'
    '<p class="b">投稿者: <a href="/who">{author}</a> 日時: {when:%Y年%m月%d日}</p>',
    "byline in a side column": '<aside><a href="/author/me/">{author}</a><p>{day}</p></aside>'
    '<article><h1>{title}</h1><div class="a">{body}</div></article>',
    "byline with only the time": '<h2 class="d">{day}</h2><h3>{title}</h3><div class="a">{body}</div>'
    '<p class="b">posted by {author} at <a href="#t">4:03 PM</a></p>',
    "another title for search engines": '<meta property="og:title" content="{title}: Ten Best Tips">'
    '<meta name="twitter:title" content="{title}: Ten Best Tips">'
    '<script type="application/ld+json">{{"@type": "Article", "headline": "{title}: Ten Best Tips"}}</script>'
    '<div itemscope itemtype="https://schema.org/Article">'
    '<meta itemprop="headline" content="{title}: Ten Best Tips"></div>' + CLASSIC,
    "the last build's date": '<h1>{title}</h1><p class="w">by {author}</p><p class="d">{day}</p>'
    '<div class="a">{body}</div><p>Built <time>May 1, 2024</time></p>',
}


def listing(item, posts=POSTS, url=HOME):
    items = (
        item.format(
            url=post.url,
            title=post.title,
            day=f"{post.when:%d %B %Y}",
            excerpt=" ".join(post.text.split()[:20]),
            summary=prose(f"summary {post.url}", 12),
        )
        for post in posts
    )
    menu = '<nav><a href="/shop/">Shop</a><a href="/maps/">Maps</a><a href="/boats/">Boats</a></nav>'
    return document(f"<html lang=en><title>Weir Notes</title>{menu}<main>{''.join(items)}</main>", url)


def leads(on):
    return teasers_on(on, lambda url: url)


def learned(item, pages):
    home, by_url = listing(item), {each.url: each for each in pages}
    sighted = [(teaser, by_url[teaser.url]) for teaser in leads(home) if teaser.url in by_url]
    return learn_rules(infer_entries(sighted, home), home)


@pytest.mark.parametrize("item", [LIST, EXCERPTS, CARDS])
def test_a_listings_posts_come_before_its_menu_each_with_its_title(item):
    found = [(teaser.url, teaser.title) for teaser in leads(listing(item))]
    assert found[:8] == [(post.url, post.title) for post in POSTS]


@pytest.mark.parametrize("item", [LIST, EXCERPTS, CARDS], ids=["list", "excerpts", "cards"])
@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_an_older_post_is_read_by_the_rules(theme, item):
    post = read_post(page(theme, OLDER), learned(item, [page(theme, each) for each in POSTS]))
    assert (post.title, post.author, post.published[:10]) == (OLDER.title, OLDER.author, "2019-08-06")
    assert post.text == OLDER.text
    assert {post.sources[name] for name in ("body", "title", "author", "published")} == {"rule"}
    assert post.tags == (OLDER.tags if "{tags}" in theme else ())


def test_a_summary_under_the_heading_is_not_taken_for_the_body():
    def with_summary(post):
        summary = f'</h1><div class="lede">{prose(f"summary {post.url}", 12)}</div>'
        return page(CLASSIC.replace("</h1>", summary), post)

    assert read_post(with_summary(OLDER), learned(CARDS, map(with_summary, POSTS))).text == OLDER.text


def test_a_name_in_one_posts_text_makes_no_author():
    theme = '<h1>{title}</h1><p class="d">{day}</p><div class="a">{body}</div>'
    posts = [replace(POSTS[0], paragraphs=(*POSTS[0].paragraphs, "By Izaak Walton")), *POSTS[1:]]
    rules = learned(LIST, [page(theme, post) for post in posts])
    assert rules.body
    assert ("author" in rules.picks, rules.usual_author) == (False, None)


def test_a_listing_with_a_heading_and_dates_is_no_post_to_learn_from():
    items = "".join(f"<li><a href={p.url}>{p.title}</a> <time>{p.when:%d %B %Y}</time>" for p in POSTS)
    section = document(f"<title>Poems</title><h1>Poems</h1><ul>{items}</ul>", f"{HOME}poems/")
    assert not seems_post(Teaser(section.url), section, leads(section), HOME)
    post = page(f"{CLASSIC}<ul>{items[: items.index(POSTS[3].url)]}></ul>", OLDER)
    assert seems_post(Teaser(post.url), post, leads(post), HOME)


def test_a_link_in_a_drawing_does_not_stop_a_listing_from_being_read():
    html = '<svg><a xlink:href="#map"/></svg><h2><a href="/the-flood">The flood</a></h2>'
    (teaser,) = leads(document(html, "http://weir.example/"))
    assert teaser.url == "http://weir.example/the-flood"
