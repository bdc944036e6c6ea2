from dataclasses import replace

from seedloft.core.models.blogs import FeedEntry
from seedloft.extract.posts.read import post_from_entry, read_post
from seedloft.extract.rules.model import BodyRule, FieldRule, SiteRules
from support.themes import CLASSIC, HOME, document, entry, learned, page, prose, story

RULES = learned(CLASSIC)


def without_rules(html, url=f"{HOME}p/1"):
    return read_post(document(html, url), SiteRules(), listed=True)


def test_broken_json_ld_does_not_cost_the_microdata():
    post = without_rules(
        '<script type="application/ld+json">{oops</script><div itemscope itemtype="https://schema.org/BlogPosting">'
        '<b itemprop="headline">Rain</b><div itemprop="articleBody">It fell all night.</div></div>'
    )
    assert (post.title, post.sources["title"], len(post.warnings)) == ("Rain", "microdata", 1)
    assert post.markup["microdata"][0]["properties"]["headline"] == "Rain"


def test_microdata_keywords_are_a_list_with_commas():
    html = (
        '<div itemscope itemtype="https://schema.org/BlogPosting"><p itemprop="articleBody">Rain.</p>'
        '<span itemprop="keywords">Tags: mud, tides</span>'
        '<a itemprop="keywords" href="/t/1">Bath, Somerset</a></div>'
    )
    by_rule = SiteRules(body=(BodyRule("p"),), picks={"tags": (FieldRule("span, a"),)})
    for rules, source in ((SiteRules(), "microdata"), (by_rule, "rule")):
        post = read_post(document(html, f"{HOME}p/1"), rules, listed=True)
        assert (post.tags, post.sources["tags"]) == (("mud", "tides", "Bath, Somerset"), source)


def test_old_microformats_add_nothing_to_the_stored_html():
    post = without_rules('<div class="hentry"><div class="entry-content"><a rel="tag" href="/t/mud">mud</a>')
    assert (post.tags, post.html) == (("mud",), f'<a href="{HOME}t/mud">mud</a>')


def test_the_entry_date_of_wordpress_themes_is_read():
    post = without_rules(
        '<div class="hentry"><time class="entry-date" datetime="2019-04-02"></time>'
        '<p class="entry-content">Low'
    )
    assert (post.published, post.sources["published"]) == ("2019-04-02", "microformats")


def test_a_tag_link_is_not_the_permalink():
    post = without_rules(
        '<link rel="canonical" href="/p/1"><div class="h-entry">'
        '<p class="e-content">Low <a href="/tags/mud">mud</a>'
    )
    assert post.url == f"{HOME}p/1"


def test_reader_comments_stay_out_of_the_body():
    comments = (
        '<details class="CommentBox"><div class="comment"><b class="author">Mo</b> '
        "<time>2 January 2020</time><p>Nice photos</p></div></details>"
    )
    by_trafilatura = without_rules(f"<article>{story(20).html}{comments}</article>")
    assert (by_trafilatura.text, by_trafilatura.sources["body"]) == (story(20).text, "trafilatura")
    assert (
        read_post(page(CLASSIC.replace("{body}", "{body}" + comments), story(20)), RULES).text
        == story(20).text
    )


def test_each_part_of_a_short_post_appears_once_and_in_order():
    post = without_rules(
        '<div class="entry-content"><p>Gauge log</p><table><tr><td>Noon</td><td>3 m</td></tr></table>'
        "<ul><li>Rain</li><li>Wind</li></ul></div>"
    )
    assert post.text == "Gauge log\n\nNoon\t3 m\n\nRain\nWind"


def test_a_commenter_is_not_the_author():
    post = without_rules(
        '<div class="h-entry"><p class="e-content">Low water</p><div class="comments">'
        '<b class="p-author">A reader</b><time class="dt-published">2020-01-02</time></div></div>'
    )
    assert post.published is None
    assert post.author is None


def test_a_json_ld_author_may_be_elsewhere_in_the_graph():
    post = without_rules(
        '<script type="application/ld+json">{"@graph": [{"@type": ["Article"], "author": {"@id": "#a"}},'
        '{"@type": "Person", "@id": "#a", "name": "Ada Reed"}]}</script><p class="e-content">Low water'
    )
    assert post.author == "Ada Reed"


def test_extruct_fills_in_what_the_quick_readers_miss():
    post = without_rules(
        '<div class="h-entry"><p class="e-content">Low water</p>'
        '<img class="p-author" alt="Ada Reed" src="a.png">'
    )
    assert (post.author, post.sources["author"]) == ("Ada Reed", "microformats")


def test_extruct_runs_on_the_pages_learned_from_and_elsewhere_only_on_request():
    theme = f'<div class="h-entry">{CLASSIC}</div>'
    rules = learned(theme)
    assert read_post(page(theme, story(20)), rules).markup is None
    assert read_post(page(theme, story(20)), rules, all_markup=True).markup["microformat"]
    assert read_post(page(theme, story(0)), rules).markup["microformat"]


def test_the_feed_comes_first_and_the_pages_dissent_is_kept():
    item = replace(entry(story(20)), title="As first sent", enclosures=(f"{HOME}eels.mp3",))
    post = read_post(page(CLASSIC, story(20)), RULES, item)
    assert (post.title, post.sources["title"]) == ("As first sent", "feed")
    assert post.disagreements["title"]["rule"] == story(20).title
    assert (post.published, post.media) == ("2019-08-06T09:30:00+09:00", item.enclosures)


def test_a_title_that_is_only_the_first_words_is_no_title():
    text = prose(1, 30)
    item = FeedEntry(url=None, title=f"{text[:60]}…", html=text)
    assert read_post(document(f'<p class="e-content">{text}'), SiteRules(), item).title is None


def test_where_the_rule_fails_an_excerpt_does_not_pass_for_the_post():
    other_theme = page("<section>{body}</section>", story(20))
    post = read_post(other_theme, RULES, entry(story(20), "excerpt"))
    assert story(20).text in post.text
    assert post.sources["body"] == "trafilatura"


def test_the_fallback_keeps_pictures_code_and_links():
    extras = '<p>See <a href="map">the map</a> for more.</p><img src="weir.jpg"><pre>a = 1\n  b = 2</pre>'
    post = without_rules(f"<article>{story(20).html}{extras}</article>")
    assert (post.links, post.media) == ((f"{HOME}p/map",), (f"{HOME}p/weir.jpg",))
    assert "a = 1\n  b = 2" in post.text


def test_a_page_with_nothing_on_it_is_no_post():
    assert without_rules('<div id="app"></div>') is None


def test_the_shared_tree_is_left_as_it_was():
    found = page(CLASSIC.replace("{body}", '{body}<div class="sharedaddy">Share</div>'), story(20))
    before = found.tree.html
    for rules in (RULES, SiteRules()):
        assert read_post(found, rules, listed=True, all_markup=True)
    assert found.tree.html == before


def test_the_writing_system_corrects_a_themes_default_language():
    assert without_rules('<html lang="en"><p class="e-content">川の水が増えています').language == "ja"
    assert without_rules('<html lang="pt_BR"><p class="e-content">O rio subiu').language == "pt-BR"
    assert without_rules('<p class="e-content">The river rose').language is None


def test_pictures_in_a_feed_resolve_against_the_post():
    post = post_from_entry(FeedEntry(url=None, html='<img src="gauge.png">'), f"{HOME}b/rain/")
    assert (post.media, post.sources) == ((f"{HOME}b/rain/gauge.png",), {"body": "feed"})
