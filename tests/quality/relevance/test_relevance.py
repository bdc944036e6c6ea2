import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seedloft.core.models.seeds import Candidate, Share, TopicSpec
from seedloft.quality.relevance.scoring import measure_relevance
from seedloft.quality.relevance.terms import page_terms

TOPIC = "the Millbrook flood"

NO_MATCH = "none of the topic's words stands alone in its title or URL, or is common in its text"


def share(thread="t1", post=None, anchor="", context="", title=None, furniture=False):
    return Share(
        post_id=post or f"{thread}-root",
        thread_id=thread,
        author="ann",
        url="",
        anchor=anchor,
        context=context,
        thread_title=title,
        furniture=furniture,
    )


def seed(name, title=None, *shares, text="", site=None, path="", **more):
    site = f"{site or name}.example"
    url = f"https://{site}/{path}"
    return name, Candidate(
        seed=f"{site}/{name}", url=url, site=site, shares=shares, title=title, terms=page_terms(text), **more
    )


def measures(*seeds, topic=TOPIC, **spec):
    found = measure_relevance([candidate for _, candidate in seeds], TopicSpec(topic=topic, **spec))
    return {name: measure for (name, _), measure in zip(seeds, found, strict=True)}


def values(*seeds, **spec):
    return {name: measure.value for name, measure in measures(*seeds, **spec).items()}


@pytest.mark.parametrize(
    ("field", "on_topic"),
    [
        ("title", seed("z", "Flooding in Millbrook")),
        ("description", seed("z", description="Millbrook after the flood")),
        ("text", seed("z", text="The floods reached Millbrook at dawn.")),
        ("URL", seed("z", path="2024/MillbrookFlood.html")),
        ("link text", seed("z", None, share(anchor="Millbrook flood map"))),
        ("surrounding text", seed("z", None, share(context="More on the Millbrook flood here."))),
        ("thread's title", seed("z", None, share(title="Millbrook flood megathread"))),
    ],
)
def test_the_topic_is_found_in_every_field_and_the_evidence_says_where(field, on_topic):
    found = measures(seed("a", "The best of the bread"), on_topic)
    assert found["z"].value > 0
    assert found["z"].evidence.split("; ")[0] == f'"millbrook" and "flood" in its {field}'
    assert (found["a"].value, found["a"].evidence) == (0, NO_MATCH)


@pytest.mark.parametrize(
    ("topic", "on_topic", "off_topic"),
    [
        ("河南暴雨", "河南省遭遇特大暴雨袭击", "南方的美食推荐"),
        ("熊本地震", "熊本で大きな地震がありました", "本を読む楽しみ"),
        ("雪", "北京今天下大雪", "北京今天很热"),
        ("태풍 피해", "태풍으로 피해가 컸다", "오늘의 요리"),
        ("น้ำท่วม", "เกิดน้ำท่วมหนักในเมือง", "สูตรอาหารไทย"),
        ("केरल बाढ़", "केरल में बाढ़ से तबाही", "कार की बिक्री"),
        ("наводнение", "После наводнения", "Рецепт хлеба"),
        ("Inondation à Nîmes", "INONDATIONS A NIMES", "Le pain"),
    ],
)
def test_other_scripts_are_read_in_titles_and_in_text(topic, on_topic, off_topic):
    for found in (
        values(seed("a", off_topic), seed("z", on_topic), topic=topic),
        values(seed("a", text=off_topic), seed("z", text=on_topic), topic=topic),
    ):
        assert found["z"] > found["a"]


def test_evidence_in_a_script_without_spaces_names_words_and_not_their_characters():
    found = measures(seed("z", "河南省遭遇特大暴雨"), topic="河南暴雨")
    assert found["z"].evidence.startswith('"河南" and "暴雨" in its title')


def test_evidence_names_for_each_field_only_the_words_that_it_has():
    page = seed("z", "Millbrook waits", share(title="Flood news"), path="millbrook-flood")
    assert measures(page)["z"].evidence.split("; ")[:3] == [
        '"millbrook" in its title',
        '"millbrook" and "flood" in its URL',
        '"flood" in its thread\'s title',
    ]


def test_evidence_quotes_the_seeds_own_words():
    page = seed("z", "Communism, and a poisoned well of lead")
    found = measures(page, topic="community", include=("lead poisoning",))["z"].evidence
    assert found == '"communism" in its title; "lead" with "poisoned", which you include, in its title'


def test_shared_words_are_the_seeds_own_and_no_stop_word_or_site_name():
    title = "Millbrook flood: who says the government failed, aber nicht | Gazette"
    best = [seed(f"e{n}", title, site="gazette") for n in range(3)]
    page = seed("z", "Governor who says aber nicht: Millbrook flood | Gazette", site="gazette")
    assert 'shares "governor" with the best matches' in measures(*best, page)["z"].evidence


def test_the_name_that_ends_a_title_is_not_a_shared_word():
    pages = [seed(f"e{n}", "Millbrook flood: levee fails - Valley Examiner", site="ve") for n in range(3)]
    assert 'shares "levee" and "fails" with' in measures(*pages)["e0"].evidence


@pytest.mark.parametrize(
    ("topic", "title", "said"),
    [
        ("floods during the monsoon", "Floods during the monsoon", '"floods" and "monsoon" in its title'),
        ("floods during the monsoon", "Bread during the night", "only very common words of the topic"),
        ("sequía durante el verano", "La sequía durante el año de las lluvias", '"sequía" in its title'),
        ("Flut nach Regen", "Die Flut kam nach der Nacht und blieb", '"flut" in its title'),
        # These are stop words in German and in Malay, and on some English lists.
        ("China war", "The war in China, and what came of it", '"china" and "war" in its title'),
        ("world fire", "A world on fire", '"world" and "fire" in its title'),
    ],
)
def test_a_stop_word_of_the_topic_is_no_reason(topic, title, said):
    assert measures(seed("z", title), topic=topic)["z"].evidence == said


def test_words_are_quoted_with_the_accents_that_the_seed_gives_them():
    page = seed("z", "Война", text="Война идёт", path="voina/nimes")
    found = measures(page, topic="война Nîmes")["z"].evidence
    assert found == '"война" in its title and text; "nimes" in its URL'


def test_a_word_of_the_text_is_quoted_only_if_several_sites_have_it_in_their_titles():
    page = seed("z", "Millbrook flood", text="The levee broke, wrote Zelpha.")
    others = [seed("a", "Millbrook flood: levee, by Zelpha"), seed("b", "Millbrook flood: the levee")]
    assert 'shares "levee" with' in measures(*others, page)["z"].evidence


def test_a_word_that_no_other_match_has_is_not_called_shared():
    found = measures(seed("y", "Millbrook flood: sandbags"), seed("z", "Millbrook flood: insurance"))
    assert found["z"].evidence == '"millbrook" and "flood" in its title'


def test_a_page_that_dwells_on_the_topic_beats_one_that_mentions_it():
    filler = "bread oven yeast crust " * 100
    found = values(
        seed("a", text=f"{filler} Millbrook flood"), seed("z", text=filler + " Millbrook flood" * 8)
    )
    assert found["z"] > found["a"] > 0


def test_words_learned_from_the_best_matches_lift_a_page_without_the_topics_own():
    examples = [seed(f"e{n}", f"Millbrook flood: levee breach, day {n}") for n in range(3)]
    found = measures(*examples, seed("a", "Bread prices"), seed("z", "Why the levee broke"))
    assert found["z"].value > found["a"].value
    assert found["z"].evidence == f'{NO_MATCH}; shares "levee" with the best matches'


def test_a_link_of_which_nothing_is_known_takes_after_its_post_then_its_thread():
    found = measures(
        *(seed(f"n{n}", "Millbrook flood", share(post="list")) for n in range(3)),
        seed("beside", None, share(post="list")),
        seed("below", None, share(post="reply")),
        seed("elsewhere", None, share("t2")),
    )
    assert found["beside"].value > found["below"].value > found["elsewhere"].value == 0
    assert found["beside"].evidence.endswith("in its threads and in the same posts are often on the topic")


def test_a_link_takes_after_the_other_links_to_its_site():
    found = values(seed("n", "Millbrook flood", site="b"), seed("z", site="b"), seed("a"))
    assert found["z"] > found["a"]


def test_a_seed_does_not_vouch_for_itself():
    shared_often = seed("z", "Millbrook flood", *(share(f"t{n}") for n in range(5)))
    assert values(shared_often) == values(seed("z", "Millbrook flood"))


def test_a_noise_link_neither_gains_from_the_talk_around_it_nor_dilutes_it():
    story, other = (seed(name, "Millbrook flood", share()) for name in ("story", "other"))
    footer = seed("bot", None, share(context="Millbrook flood", title="Millbrook flood", furniture=True))
    with_footer, without = values(story, other, footer), values(story, other, seed("bot"))
    assert with_footer == without
    assert with_footer["bot"] == 0


def test_a_sites_title_template_does_not_bury_the_articles():
    clips = [
        seed(f"c{n}", "Millbrook flood live | Clip Shed", site="clips", path=f"{n:06}") for n in range(60)
    ]
    found = measures(*clips, seed("news", "Millbrook counts the cost of the flood"))
    assert found["news"].value > found["c0"].value
    assert "many similar pages" in found["c0"].evidence


TWO_FLOODS = (
    seed("old", "Millbrook flood: mill race, horses"),
    seed("new", "Millbrook flood: dam, helicopters"),
)


@pytest.mark.parametrize(
    "spec",
    [
        {"description": "The dam failed and helicopters came."},
        {"examples": ("Helicopters lifted people from roofs below the dam.",)},
        {"include": ("helicopter",)},
        {"exclude": ("Horse",)},
    ],
)
def test_each_part_of_the_topic_spec_tells_two_events_of_one_name_apart(spec):
    plain, specified = values(*TWO_FLOODS), values(*TWO_FLOODS, **spec)
    assert specified["new"] - specified["old"] > max(0.01, plain["new"] - plain["old"])


@pytest.mark.parametrize("spec", [{"description": "A dam"}, {"examples": ("A dam",)}, {"include": ("dam",)}])
def test_the_topic_spec_serves_without_topic_words(spec):
    found = measures(seed("a", "Bread"), seed("z", "The dam broke"), topic="", **spec)
    assert found["z"].value > found["a"].value == 0
    assert '"dam"' in found["z"].evidence


def test_an_excluded_phrase_needs_all_of_its_words_and_is_named():
    found = measures(
        seed("ad", "Millbrook flood insurance quotes"),
        seed("news", "Millbrook flood insurance row"),
        exclude=("insurance quotes", "unheard of", "?"),
    )
    assert found["ad"].value < found["news"].value / 3
    assert found["ad"].evidence.endswith('marked down for "insurance quotes" in its title')
    assert "marked down" not in found["news"].evidence


@pytest.mark.parametrize("topic", ["", " ?! ", "the"])
def test_with_nothing_to_measure_against_it_is_null(topic):
    assert values(seed("a", "Bread"), topic=topic, exclude=("bread",)) == {"a": None}


def test_page_terms_stay_small_and_repetition_gains_little():
    words = " ".join(a + b + c + "o" for a in "bcdfghjkl" for b in "aeiou" for c in "mnprtvxz")
    kept = page_terms(f"{'Floods flooded ' * 500} https://a.example/hidden {words}").split()
    assert (kept[0], len(kept)) == ("floods:9", 60)
    assert not any("hidden" in term for term in kept)


pieces = st.sampled_from(
    ["Millbrook", "flood", "levee", "水", "洪水", "", "%", "a:b", "{}", "İß", "http://x"]
)
texts = st.lists(pieces, max_size=4).map(" ".join) | st.text(max_size=8)
shares = st.builds(share, st.sampled_from(["t1", "t2"]), st.none(), texts, texts, texts, st.booleans())
facts = st.tuples(st.none() | texts, st.lists(shares, max_size=3), texts, st.sampled_from("ab"))
phrases = st.lists(texts, max_size=2).map(tuple)


@settings(max_examples=40)  # each is a whole ranking
@given(st.lists(facts, max_size=6), texts, texts, phrases, phrases)
def test_any_collection_is_measured_within_bounds(rows, topic, description, include, exclude):
    seeds = [
        seed(str(n), title, *said, text=text, site=site) for n, (title, said, text, site) in enumerate(rows)
    ]
    found = measures(*seeds, topic=topic, description=description, include=include, exclude=exclude)
    assert all(each.evidence and 0 <= (each.value or 0) <= 1 for each in found.values())
