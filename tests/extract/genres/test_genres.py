import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.errors import UsageError
from seedloft.core.models.genres import UNFILTERED, Genre, Genres, GenreSettings, TextFilter
from seedloft.core.settings.file import parse_settings
from seedloft.extract.genres import assign
from seedloft.extract.genres.assign import SiteTraits
from seedloft.extract.genres.signs import stated_genre, traits
from seedloft.extract.html.document import Document
from seedloft.extract.pages.text import read_page
from support import genres as pages

USUAL = GenreSettings()


def document(html, url="https://a.example/page"):
    return Document(url, html.encode())


def settings(text):
    return parse_settings(text, Path("collection.toml")).genres


def typed(*names):
    return "".join(f'<script type="application/ld+json">{{"@type": "{name}"}}</script>' for name in names)


@pytest.mark.parametrize(
    ("html", "genre"),
    [
        (pages.news(), "news"),
        (pages.blog(), "blog"),
        (pages.forum(), "forum"),
        (pages.shop(), "shop"),
        ('<meta name=generator content="MediaWiki 1.41">', "reference"),
        ('<meta property=og:site_name content="Weir Gazette"><body class=single-post>', "news"),
        (typed("Product", "Offer"), "shop"),
        (typed("NewsArticle", "Product", "Offer"), "news"),
        (typed("DiscussionForumPosting"), "forum"),
        (pages.news(marked=False), None),
        ("<p>A forum on news of shops", None),
    ],
    ids=range(11),
)
def test_the_genre_that_a_page_states(html, genre):
    assert stated_genre(document(html)) == genre


def test_only_forums_have_a_filter_of_their_own():
    assert [genre for genre in Genre if getattr(USUAL, genre) != UNFILTERED] == ["forum"]
    assert read_page(document(pages.forum()), USUAL.forum).text == "\n\n".join(pages.MESSAGES)
    assert pages.SIGNATURE in read_page(document(pages.forum())).text


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (pages.news(), pages.STORY),
        (pages.blog(), [*pages.STORY, *pages.GAUGES]),
        (pages.shop(), [*pages.PRODUCT, "9000 litres"]),
    ],
    ids=["news", "blog", "shop"],
)
def test_the_other_genres_are_read_whole_and_without_comments(html, wanted):
    text = read_page(document(html)).text
    assert [each for each in wanted if each not in text] == []
    assert pages.REPLY not in text


def test_each_setting_has_its_effect():
    def has(html, words, **changes):
        return words in read_page(document(html), TextFilter(**changes)).text

    links = "".join(
        f"<p>Also on this site you may read <a href=/{n}>the mill story</a>.</p>" for n in range(3)
    )
    listing = f"<article>{pages.paragraphs(pages.STORY)}<div>{links}</div></article>"
    assert has(listing, "mill story", link_ratio=0.5)
    assert not has(listing, "mill story", link_ratio=0.2)
    assert has(pages.news(), pages.REPLY, comments=True, remove_clutter=True)
    assert has(pages.news(), pages.APPEAL)
    assert not has(pages.news(), pages.APPEAL, remove_clutter=True)
    assert not has(pages.shop(), "9000 litres", tables=False)


def test_a_wrapper_named_like_clutter_keeps_its_text():
    html = f"<div class=sidebar-layout><div>{pages.paragraphs(pages.STORY)}</div></div><p>{pages.APPEAL}</p>"
    assert pages.STORY[0] in read_page(document(html), USUAL.other).text


PIECES = [b"<div class=ad>", b"<nav>", b"</div>", b"<a href=x>", b"<frameset>", b"<i class>", b"<b itemtype>"]


@given(st.lists(st.binary() | st.sampled_from(PIECES)), st.sampled_from(Genre))
def test_any_markup_is_read_and_left_as_it_was(parts, genre):
    page = Document("https://a.example/", b"".join([*parts, pages.paragraphs(pages.STORY).encode()]), "utf-8")
    before = page.tree.html
    stated_genre(page)
    assert len(traits(page)) % 4 == 0
    assert read_page(page, getattr(USUAL, genre)).text != ""
    assert page.tree.html == before


def site(host, family, stated=None):
    """Sites of a family draw their traits from one stock."""
    numbers = random.Random(host).sample(range(family * 100, family * 100 + 60), 40)
    return SiteTraits(host, "".join(f"{n:04x}" for n in numbers), stated)


def found(sites, chosen=USUAL):
    return {each.host + each.folder: each.genre for each in assign.site_genres(sites, chosen)}


def test_a_silent_site_takes_the_genre_of_its_cluster():
    stating = [site("n", 1, Genre.NEWS), site("f", 2, Genre.FORUM)]
    split = [site("x", 3, Genre.SHOP), site("y", 3, Genre.BLOG)]
    result = found([*stating, *split, *(site(str(n), n) for n in (1, 2, 3, 4)), SiteTraits("5", "", None)])
    assert [result[f"{n}/"] for n in range(1, 6)] == ["news", "forum", "other", "other", "other"]
    assert found([]) == {}


def test_sites_beyond_those_clustered_are_assigned(monkeypatch):
    monkeypatch.setattr(assign, "MOST_SITES", 2)
    monkeypatch.setattr(assign, "_SITES_AT_ONCE", 7)
    later = [site(f"s{n}", 1 + n % 2) for n in range(30)]
    result = found([site("n", 1, Genre.NEWS), site("f", 2, Genre.FORUM), *later])
    assert [result[f"{each.host}/"] for each in later] == ["news", "forum"] * 15


def test_the_curators_word_names_a_cluster():
    chosen = settings('[genres.sites]\n"a.example" = "shop"')
    result = found([site("a.example", 1, Genre.NEWS), site("b.example", 1)], chosen)
    assert result == {"a.example/": "shop", "b.example/": "shop"}


@pytest.mark.parametrize(
    ("url", "genre"),
    [
        ("https://www.a.example/story", "news"),
        ("https://local.a.example:8080/story", "news"),
        ("https://a.example/talk", "forum"),
        ("https://a.example/talk/1?page=2", "forum"),
        ("https://a.example/talking", "news"),
        ("https://nota.example/", "blog"),
    ],
)
def test_the_nearest_choice_holds(url, genre):
    chosen = settings('[genres.sites]\na.example = "News"\n"https://www.A.example/talk" = "forum"')
    assert Genres(chosen).filter_for(url, Genre.BLOG) == getattr(USUAL, genre)


def test_one_changed_setting_keeps_the_genres_others():
    assert settings("[genres.forum]\ntables = false").forum == USUAL.forum.model_copy(
        update={"tables": False}
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[genres.sites]\n"a.example" = "froum"', ["line 1", "a.example", "forum, shop"]),
        ('[genres.sites]\n"my site" = "news"', ["my site", "example.org"]),
        ("[genres.news]\nlink_ratio = 50", ["line 2", "genres.news.link_ratio", "less than or equal to 1"]),
        ("[genres.news]\nlinkratio = 1", ["line 2", "link_ratio"]),
        ("[genres.wiki]\ntables = true", ["line 1", "reference"]),
    ],
)
def test_a_mistake_is_explained(text, words):
    with pytest.raises(UsageError) as error:
        settings(text)
    assert [word for word in words if word not in str(error.value)] == []
