"""Which pages can be left to HTTP, after some of their template have been rendered."""

import pytest

from seedloft.core.models.renderings import Check, Rendering
from seedloft.extract.html.document import Document
from seedloft.extract.scripts.additions import additions, is_shell, without_cache_busters
from seedloft.extract.scripts.features import features_of, runs_scripts, scripts_of
from seedloft.extract.scripts.templates import Template
from support.blogs import prose

THEME = b'each(".gallery", show); each("code[class*=language-]", colour); each(".post", fade);'
THEME += b'load("/katex.js"); use(it.dataset.photos, $(it).data("count"), it.dataset.zoom)'
EMOJI = "http://weir.example/emoji.js"


def page(body="", url="http://weir.example/a", **options):
    return Document(url, f"<script src=/theme.js?v=1></script><p class=post>{body}".encode(), **options)


def features(body=""):
    return features_of(document := page(body), scripts_of(document))


def row(*requested):
    return Rendering(url="", checked_by=Check.TEMPLATE, requested=requested)


def template(*samples):
    """Each sample is a page's body, and what its scripts requested."""
    learned = Template()
    learned.vocabulary.add([THEME])
    for number, (body, *requested) in enumerate(samples):
        learned.learn(str(number), *features(body), frozenset(requested), row(*requested))
    return learned


@pytest.mark.parametrize(
    ("markup", "runs"),
    [
        ("<p>Text", False),
        ('<script type="application/ld+json">{}</script><script type="text/template">a</script>', False),
        ('<script src="https://www.google-analytics.com/analytics.js"></script>', False),
        ("<script>draw()</script>", True),
        ('<script type="module" src="/a.js"></script>', True),
        ('<body onload="draw()">', True),
        ('<iframe src="/map"></iframe>', True),
    ],
)
def test_which_pages_run_scripts(markup, runs):
    assert runs_scripts(Document("http://weir.example/", markup.encode())) == runs


def test_one_page_settles_nothing_and_nor_does_its_copy():
    learned = template(("one",))
    learned.learn("0", *features("one"), frozenset(), row())
    assert learned.infer(*features("three")) is None
    assert template(("one",), ("two",)).infer(*features("three")) == row()


def test_what_every_page_requests_is_inferred_for_the_rest():
    assert template(*[("", EMOJI)] * 2).infer(*features()) is None
    assert template(*[("", EMOJI)] * 3).infer(*features()) == row(EMOJI)


def test_pages_that_each_request_their_own_file_are_all_rendered():
    assert template(*[("", f"/data/{n}.json") for n in range(9)]).infer(*features()) is None
    # Nothing in the markup told the third page from the others, so the next may be like it.
    assert template(("",), ("",), ("", "/only-here.png")).infer(*features()) is None


@pytest.mark.parametrize(
    "novelty",
    [
        '<div class="wide gallery">',
        '<code class="language-go">',
        '<div data-photos="1,2">',
        r"The area is $\pi r^2$.",
        "<script>showMap({lat: 51})</script>",
        '<script type="application/json">{"slides": ["a.jpg"]}</script>',
        '<iframe src="http://video.example/v/7"></iframe>',
    ],
)
def test_a_feature_that_scripts_may_act_on_needs_a_browser_on_its_own_pages_only(novelty):
    assert template(("",), ("",)).infer(*features(novelty)) is None
    learned = template(("",), ("",), (novelty, "/extra.js"))
    assert (learned.infer(*features(novelty)), learned.infer(*features())) == (None, row())


@pytest.mark.parametrize(
    "markup",
    [
        '<div data-count="{}">',
        "<div data-count={}>",
        '<script>show({{"count": {}}})</script>',
        "<script>n = {}</script>",
    ],
)
def test_a_value_that_switches_a_script_off_is_a_feature(markup):
    assert template(*[(markup.format(0),)] * 2).infer(*features(markup.format(3))) is None
    assert template(*[(markup.format(20),)] * 2).infer(*features(markup.format(3))) == row()


def test_what_no_script_could_act_on_is_no_feature():
    learned = Template()
    for n in (1, 2):
        markup = f'<script>var _x{n}k = {{"/a/{n}": 1}}</script>'
        learned.learn(str(n), *features(markup), frozenset(), row())
    assert learned.infer(*features(r'<i data-cites="a">\sum 🦆<script>var _q = {"/b": 1}</script>')) == row()


def test_a_file_that_only_an_attribute_names_is_a_feature():
    learned = template(*[(f'<a data-zoom="/{n}.png"><img src="/{n}.png">',) for n in (1, 2)])
    assert learned.infer(*features('<a data-zoom="/3.png"><img src="/3.png">')) == row()
    assert learned.infer(*features('<a data-zoom="/3-small.png"><img src="/3.png">')) is None


def test_names_that_no_script_has_and_values_in_scripts_are_no_features():
    learned = template(*[(f'<i class="tag-{n}"><script>count("{n}", {n})</script>',) for n in (1, 2)])
    assert learned.infer(*features('<b class="tag-herons post-77"><script>count("x", 9)</script>')) == row()


def added(before, after, shown):
    rendered = page(after, is_rendered=True)
    return additions(page(before), rendered, shown, lambda url: not url.endswith(".jpg"))


def test_the_dom_is_read_for_text_or_links_of_its_own():
    story, more = prose(1, 200), prose(2, 20)
    assert is_shell(page()) and not is_shell(page(story))
    assert added("", story, story).is_drawn
    assert added(story, story, f"{story.upper()}\n3 years ago\nCopy").kinds(()) == ()
    assert added(story, f'{story}<a href="/big.jpg"></a><a href="#top"></a>', story).kinds(()) == ()
    found = added(story, f'{story}<a href="#/older"></a>', f"{story}\n{more}")
    assert found.kinds(()) == ("text", "links")
    assert found.kinds({*found.lines, *found.links}) == ()  # a widget that other pages have too


def test_times_and_random_numbers_do_not_tell_requests_apart():
    assert len(without_cache_busters(["/a?_=1700000000123", "/a?_=1700000009999", "/a?_=0.123456789"])) == 1
    assert len(without_cache_busters(["/a?id=17", "/a?id=18"])) == 2


@pytest.mark.parametrize(
    ("href", "link"),
    [
        ("#/b", "#/b"),
        ("#!/b?id=7", "#!/b?id=7"),
        ("#/b#part", "#/b"),
        ("#/a?id=intro", "#/a"),
        ("#/a?id=8", "#/a?id=8"),
        ("#/", ""),
        ("#top", ""),
    ],
)
def test_a_rendered_page_links_to_routes(href, link):
    home = "http://weir.example/"
    assert page("<h2 id=intro>", f"{home}#/a", is_rendered=True).link(href) == home + link
    assert page(url=home).link(href) == home
