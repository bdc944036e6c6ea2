import hashlib
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.core.models.seeds import Candidate, Liveness
from seedloft.quality.pages.duplicates import minhash_signature, near_duplicates

SCRIPTS = {
    "Latin": ("abcdefghijklmnop", " "),
    "Cyrillic": ("абвгдежзиклмнопр", " "),
    "Devanagari": ("कखगचजतदनपमरािीुे", " "),
    "Chinese": ("的一是在不了有和人这中大为上个国我以要他", ""),
    "Thai": ("กขคงจชดตทนบปมยรลวสหอ", ""),
}


def prose(name, words=400, script="Latin"):
    letters, space = SCRIPTS[script]
    chance = random.Random(name)
    return space.join("".join(chance.choices(letters, k=5)) for _ in range(words))


def page(url, text, title="Levee breaks at Millbrook"):
    site = url.partition("/")[0]
    return Candidate(seed=url, url=url, site=site, shares=(), title=title, sketch=minhash_signature(text))


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_syndicated_copy_is_grouped_despite_its_own_title_and_footer(script):
    story = prose("story", script=script)
    copy = f"{story[: len(story) * 19 // 20].upper()} {prose('footer', 25, script)}"
    seeds = [page("a", story), page("b", prose("other", script=script)), page("c", copy, "Town under water")]
    assert near_duplicates(seeds) == [[0, 2]]


def test_one_page_at_two_urls_is_grouped():
    seeds = [
        page("a/1", prose("story")),
        page("a/print", prose("story"), "Levee breaks at Millbrook | Print"),
    ]
    assert near_duplicates(seeds) == [[0, 1]]


def test_many_mirrors_make_one_group():
    mirror = page("a", prose("story"))
    seeds = [replace(mirror, seed=str(n), site=str(n)) for n in range(300)]
    assert near_duplicates(seeds) == [list(range(300))]


@pytest.mark.parametrize("text", [None, "", "Please enable JavaScript.", prose("a", 40), "la la land " * 500])
def test_short_or_repetitive_texts_have_no_signature(text):
    assert minhash_signature(text) is None
    assert near_duplicates([page("a", text), page("b", text)]) == []


@pytest.mark.parametrize(
    "pages",
    [
        [("a/1", 100, "The Post"), ("a/2", 100, "The Post")],
        [("a/1", 0, "Flood | The Millbrook Evening Post"), ("a/2", 0, "Fair | The Millbrook Evening Post")],
        [("a/1", 0, "Flood day 1"), ("a/2", 0, "Flood day 2")],
        [(f"a/{n}", 0, "The Post") for n in range(5)],
        [("a", 300, "The Post"), ("b", 300, "The Post")],
    ],
)
def test_pages_that_share_only_a_template_stay_apart(pages):
    seeds = [page(at, f"{prose(at, own)} {prose('template', 500)}", title) for at, own, title in pages]
    assert near_duplicates(seeds) == []


def test_a_short_text_on_two_sites_needs_like_titles():
    text = prose("notice", 120)
    assert near_duplicates([page("a", text), page("b", text, "Fair opens")]) == []
    assert near_duplicates([page("a", text), page("b", text, "Millbrook levee breaks - Post")]) == [[0, 1]]


def test_error_pages_and_damaged_signatures_are_left_out():
    live = page("a", prose("story"))
    others = [
        replace(live, seed="b", site="b", liveness=Liveness.SOFT_404),
        replace(live, seed="c", site="c", sketch=live.sketch[:-9]),
    ]
    assert near_duplicates([live, *others]) == []


def test_a_stored_signature_stays_valid():
    text = " ".join(f"Größe{n} 水{n}" for n in range(200))
    assert hashlib.sha256(minhash_signature(text).encode()).hexdigest()[:16] == "5eb90690c6eca074"


@given(st.text(st.characters()))
def test_any_characters_give_a_signature(text):
    assert minhash_signature(f"{prose('story', 100)} {text}\ud800")
