"""Which pages prove to be one, and which only look so."""

import random

import pytest

from seedloft.core.models.merges import ShownPage
from seedloft.core.models.seeds import Liveness
from seedloft.core.urls.identity import page_key
from seedloft.quality.pages.duplicates import minhash_signature
from seedloft.quality.pages.merges import merges

SENTENCE = "Police closed the road at noon, and asked drivers in the lower town to stay away until Monday."
TITLE, SLUG = "River bursts its banks at Senn", "2024/river-bursts-its-banks"
STORY = f"https://www.news.com/{SLUG}"


def prose(subject, words=400):
    chance = random.Random(subject)
    return " ".join("".join(chance.choices("abcdefghij", k=6)) for _ in range(words))


TEXT, OTHER_TEXT, TEMPLATE = prose("flood"), prose("cake"), prose("menu", 90)


def page(url, title=TITLE, text=None, canonical=None, liveness=Liveness.LIVE, digest=None):
    return ShownPage(
        page_key=page_key(url),
        landed_key=None,
        url=url,
        stated_key=canonical and page_key(canonical),
        liveness=liveness,
        title=title,
        text=text or title,
        sketch=minhash_signature(text),
        static_digest=digest,
    )


def shown(*pages, captured=(), withheld=()):
    """The URLs of the seeds, which no order of the pages may change."""
    rows = {row.key: row for row in merges(pages, captured, withheld)}
    assert rows == {row.key: row for row in merges(pages[::-1], captured, withheld)}
    return sorted(url for each in pages if (url := rows[each.key].url if each.key in rows else each.url))


@pytest.mark.parametrize("text", [None, TEXT], ids=["title", "text"])
@pytest.mark.parametrize(
    "other",
    [
        f"https://edition.news.com/{SLUG}/index.html",
        f"https://www.news.co.uk/{SLUG}",
        f"{STORY}?zx=a81f&linkId=24306380",
        f"https://archive.is/2020/{STORY}",
        f"https://reader.example/{STORY}",
        f"https://reader.example/show?page={STORY}",
        "https://archive.ph/z00lw",
    ],
)
def test_one_page_is_one_seed(other, text):
    assert shown(page(STORY, text=text), page(other, text=text)) == [STORY]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (page("https://a.org/read.php?id=1", text=TEXT), page("https://a.org/read.php?id=2", text=TEXT)),
        (page(STORY), page(f"{STORY}?page=2", canonical=STORY)),
        (page(STORY), page(f"{STORY}?lang=fr")),
        (page(f"{STORY}?n=3", text=TEXT), page(f"{STORY}?n=4", text=TEXT)),
        (page("https://a.org/view?r=ab", text=TEMPLATE), page("https://a.org/view?r=cd", text=TEMPLATE)),
        (page("https://a.org/c.asp?c=7&po=10"), page("https://a.org/c.asp?c=7&po=6")),
        (page("https://a.org/papers", "Papers"), page("https://a.org/papers?uids=25879673", "Papers")),
        (page(STORY, text=TEXT), page(f"https://www.news.co.uk/{SLUG}", text=OTHER_TEXT)),
        (page(STORY, text=f"{TEMPLATE} 20"), page(f"https://www.news.co.uk/{SLUG}", text=f"{TEMPLATE} 17")),
        (page(f"{STORY}?at=ash", text=f"{TEXT} safe"), page(f"{STORY}?at=elm", text=f"{TEXT} unsafe")),
        (page(STORY, text=TEMPLATE), page(f"{STORY}?source=b", text=" ".join(TEMPLATE.split()[::-1]))),
        (page(STORY, text=f"Ash: {SENTENCE}"), page(f"https://elm.news.com/{SLUG}", text=f"Elm: {SENTENCE}")),
        (page(f"https://ann.wordpress.com/{SLUG}"), page(f"https://bob.wordpress.com/{SLUG}")),
        (page("https://a.org/see?41/flood", digest="1"), page("https://a.org/see?c45/clip", digest="1")),
        (page("https://a.org/see?x=a", digest="1"), page("https://a.org/see?x=b", digest="2")),
        (
            page(f"https://archive.is/2014/{STORY}", text=TEXT),
            page(f"https://archive.is/2016/{STORY}", text=OTHER_TEXT),
        ),
        (page(STORY), page(f"https://fr.news.com/{SLUG}")),
        (page("https://brand.com/about", "About us"), page("https://brand.co.uk/about", "About us")),
        (page(STORY, "News"), page(f"{STORY}?zx=a81f", "News")),
        (page(STORY, text=TEXT), page(f"https://gazette.com/{SLUG}", text=TEXT)),
        (page(STORY), page("https://www.news.com/2025/river-bursts-its-banks")),
        (page(STORY, text=TEXT), page(f"{STORY}/2", text=OTHER_TEXT, canonical=STORY)),
        (
            page("https://a.org/", "Town", TEXT),
            page("https://archive.is/2014/https://a.org/", "Town", OTHER_TEXT),
        ),
        (page(STORY, "Best casinos", OTHER_TEXT), page(f"https://archive.is/2020/{STORY}", text=TEXT)),
        (
            page("https://a.org/wiki/Ab", "Log in to the wiki"),
            page("https://a.org/wiki/Cd", "Log in to the wiki"),
        ),
    ],
)
def test_pages_that_may_differ_stay_apart(one, other):
    assert len(shown(one, other)) == 2


@pytest.mark.parametrize(
    ("other", "proof"),
    [
        ("https://edition.news.com/story", {"text": SENTENCE}),
        ("https://news.com/story?zx=tw", {"digest": "1"}),
    ],
)
def test_a_short_page_merges_whatever_its_path(other, proof):
    assert shown(page("https://news.com/story", **proof), page(other, **proof)) == ["https://news.com/story"]


def test_a_third_page_does_not_link_two_that_differ():
    assert len(shown(*(page(STORY + query, text=TEXT) for query in ("", "?n=3", "?n=4")))) == 2


def test_a_canonical_link_joins_other_paths():
    assert shown(page("https://www.news.com/n/81", text=TEXT, canonical=STORY), page(STORY, text=TEXT)) == [
        STORY
    ]


def test_a_wiki_article_is_shown_by_its_present_name():
    now, then = "https://a.org/wiki/Senn_flood_of_2024", "https://a.org/wiki/Senn"
    assert shown(*(page(url, "Senn flood of 2024 - Wiki") for url in (then, now))) == [now]


def test_a_copy_stands_for_an_original_that_is_gone():
    copy = f"https://archive.is/2020/{STORY}"
    assert shown(page(STORY, None, liveness=Liveness.DEAD), page(copy)) == [copy]


def test_a_captured_seed_keeps_its_url():
    edition = f"https://edition.news.com/{SLUG}"
    assert shown(page(STORY), page(edition), captured={edition}) == [edition]
    both = [edition, STORY]
    assert shown(*map(page, [*both, f"{STORY}?zx=a81f"]), captured=both) == both
    assert len(shown(*map(page, both), captured=both, withheld=[page_key(edition)])) == 1
    assert shown(page(STORY), captured={f"{STORY}?utm_source=x"}) == [f"{STORY}?utm_source=x"]


def test_a_page_that_is_withheld_unread_takes_its_editions_with_it():
    rows = merges([page(f"https://edition.news.com/{SLUG}")], (), [page_key(STORY)])
    assert page_key(STORY) in {row.key for row in rows}
