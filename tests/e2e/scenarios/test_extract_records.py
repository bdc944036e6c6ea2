"""Declared records and hand-written rules, through several harvests."""

import re
from urllib.parse import parse_qsl

import pytest

from seedloft.core.errors import UsageError
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.rules import try_rules
from seedloft.stages.status import status
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support import harbour
from support.blogs import Blog
from support.collections import column, records, sql
from support.harbour import BOATS, HOME
from support.server import Reply
from support.stages.records import NAMES, declare, exported, from_manual, harvest_harbour, values
from support.steps import harvested_blog


def is_rebuilt_offline(collection, web):
    before = sql(collection, "FROM records ORDER BY record_set, place")
    web.hits.clear()
    (collection / "collection.duckdb").unlink()
    extract(collection)
    return sql(collection, "FROM records ORDER BY record_set, place") == before and not web.hits


@pytest.fixture
def rules(collection, web):
    harbour.publish(web)
    return declare(collection, from_manual("toml"))


def test_a_later_harvest_asks_for_lists_and_new_details_and_keeps_what_is_gone(collection, web, build_once):
    build_once(harvest_harbour)
    harbour.publish(web, [("Snipe", "6 m"), ("Heron", "8 m"), BOATS[1]])
    web.hits.clear()
    assert "4 records kept" in "".join(harvest(collection).summary)
    assert web.asked == [HOME, f"{HOME}snipe", f"{HOME}?page=2", "http://harbour.example/Snipe.jpg"]
    assert values(collection, "name") == ["Snipe", "Heron", "Teal"]
    assert sorted(values(collection, "name", "gone")) == ["Curlew", "Dunlin", "Heron", "Knot"]
    web.pages[HOME] = Reply(status=403)
    assert f"an earlier capture stands for {HOME}: HTTP 403" in "".join(harvest(collection).summary)
    assert values(collection, "name") == ["Snipe", "Heron", "Teal"]
    assert is_rebuilt_offline(collection, web)
    (collection / "rules" / "harbour.example_boats.toml").unlink()
    extract(collection)
    assert not sql(collection, "FROM record_readings")


def test_bounds_hold_misses_are_named_and_the_next_harvest_carries_on(collection, web, rules):
    web.pages["http://harbour.example/robots.txt"] = Reply(
        "User-agent: *\nDisallow: /boats/teal", content_type="text/plain"
    )
    web.pages[f"{HOME}?page=3"] = harbour.listing(
        BOATS[4:], '<a rel=next href="http://other.example/">More</a>'
    )
    assert "not fetched yet" in "".join(
        harvest(collection, [HOME], max_pages=2, exclude=["knot", "jpg"]).summary
    )
    assert web.asked[1:] == [HOME, f"{HOME}heron"]
    told = "".join(harvest(collection).summary)
    assert "teal: robots.txt" in told and "other.example/: it is on another site" in told
    assert [bool(owner) for owner in values(collection, "owner")] == [True, False, True, True, False]
    assert not [url for url in web.asked if re.search("teal|knot|other", url)]
    withhold(collection, [f"{HOME}heron", f"{HOME}?page=2"], reason="asked")
    assert values(collection, "name") == ["Teal", "Knot"]
    extract(collection)
    assert [row["name"] for row in exported(collection, "records", "csv")] == ["Teal", "Knot"]


def test_endless_paging_ends(collection, web):
    def listing(boats):
        def page(handler):
            number = int(handler.query.get("page", 1))
            return harbour.listing(boats(number), f'<a rel=next href="?page={number + 1}">More</a>')

        return page

    web.pages[f"{HOME}same?*"] = listing(lambda number: BOATS[:1])
    web.pages[f"{HOME}new?*"] = listing(lambda number: [(f"Boat{number}", "")])
    block = '[records.{0}]\nstart = "{0}"\nselect = "li"\nnext = "a[rel]"\nmax_pages = 4\nfields.name = "a"\n'
    declare(collection, "records_only = true\n" + block.format("same") + block.format("new"))
    assert "stopped at `max_pages` (4)" in "".join(harvest(collection, [HOME]).summary)
    assert sql(collection, "SELECT record_set, count(*) FROM records GROUP BY ALL ORDER BY ALL") == [
        ("new", 4),
        ("same", 1),
    ]
    assert len(web.asked) == 1 + 2 + 4


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_each_search_is_submitted_and_archived(collection, web, method):
    def results(handler):
        asked = dict(parse_qsl(handler.body.decode())) | handler.query
        assert (handler.command, asked["token"]) == (method, "t")
        return f"<table id=results><tr><th>Permit<tr><td>{asked['ward']}-{asked['year']}</table>"

    web.pages["http://harbour.example/search"] = (
        f"<form id=search method={method} action=/find><input type=hidden name=token value=t>"
        "<input name=year><select name=ward><option>north<option>south</select></form>"
    )
    web.pages["http://harbour.example/find?*"] = results
    declare(collection, "records_only = true\n" + from_manual("toml", 3), "harbour.example.toml")
    harvest(collection, [HOME])
    harvest(collection)
    assert values(collection, "Permit", "true") == ["north-2023", "north-2024", "south-2023", "south-2024"]
    sent = [(h["WARC-Target-URI"], block) for h, block in records(collection) if h["WARC-Type"] == "request"]
    url, request = next((url, block) for url, block in sent if b"token=t&year=2024&ward=south" in block)
    assert request.startswith(f"{method} /find".encode()) and "__wb" not in url
    assert not verify(collection).failures
    assert is_rebuilt_offline(collection, web)


def test_a_site_with_no_posts_is_crawled_whole_and_its_file_is_left_alone(collection, web, rules):
    text = from_manual("toml").replace("records_only = true", "")
    text += '[records.surveys]\npages = "/boats/*e*"\ntable = "#surveys"\n'
    rules.write_text(text)
    web.pages[HOME] += '<a href="fees">Fees</a>'
    stray = declare(collection, "", "harbour.toml")
    outcome = harvest(collection, [HOME])
    assert not outcome.failures and [str(stray) in warning for warning in outcome.warnings] == [True]
    assert values(collection, "name", "record_set = 'boats'") == NAMES
    assert values(collection, "Year", "record_set = 'surveys'") == ["2019"] * 3
    assert f"{HOME}fees" in web.asked and len(web.asked) == len(set(web.asked))
    assert rules.read_text() == text
    assert is_rebuilt_offline(collection, web)


def test_rules_that_find_nothing_are_a_failure(collection, web, rules):
    rules.write_text(from_manual("toml").replace("li.boat", "li.ship"))
    assert "No record of “boats”" in harvest(collection, [HOME]).failures[0]


def test_an_edit_outlives_a_change_of_theme_while_the_rest_is_learned_again(collection, build_once):
    blog = build_once(harvested_blog)
    path = collection / "rules" / "weir.example.toml"
    edited = path.read_text().replace(
        "\n[[title]]", '\n[[title]]\nclean = { case = "upper" }\nselect = ".post h2"\n[[title]]', 1
    )
    edited += "[fields]\nfirst = { select = \"//*[@class='story']/p\", required = true }\n"
    path.write_text(edited)
    extract(collection)
    assert column(
        collection,
        "SELECT DISTINCT value = split_part(text, '\n', 1) FROM post_fields JOIN blog_posts USING (url)",
    ) == [True]
    assert all(
        row["text"].startswith(row["first"]) and row["first"] for row in exported(collection, "posts", "csv")
    )
    assert exported(collection, "posts", "jsonl")[0]["fields"]["first"]
    blog.classes = ("masthead", "words")
    blog.write()
    blog.publish()
    outcome = harvest(collection)
    failed = outcome.counts["failed_checks"]
    assert failed and f"first: {failed} missing" in "".join(status(collection).summary)
    harvest(collection)
    extract(collection)
    assert path.read_text() == edited and len(list(path.parent.glob("learned/*@until*"))) == 1
    assert sorted(column(collection, "SELECT title FROM blog_posts")) == sorted(
        e.title.upper() for e in blog.entries
    )
    assert sql(collection, "SELECT DISTINCT sources['title'], sources['body'] FROM blog_posts") == [
        ("hand", "rule")
    ]


def test_a_field_that_no_record_has_is_named(collection, web, rules):
    text = from_manual("toml").replace('".mark"', '".marks"').replace("Owner", "Onwer")
    rules.write_text(text + from_manual("toml", 2))
    told = "\n".join(harvest(collection, [HOME]).summary)
    assert "no record has a value for `mark` and `owner`." in told
    assert "tides: 0 records on 0 pages\n    `pages` chooses among crawled pages" in told


def test_a_rule_of_ones_own_that_reads_no_post_is_named(collection, build_once):
    build_once(harvested_blog)
    assert not extract(collection).warnings
    text = 'body = ".story"\ntitle = "h2.mistyped"\nauthor = []\n[fields]\nfirst = "p"\nmood = ".mood"\n'
    declare(collection, text, "weir.example.toml")
    (warning,) = extract(collection).warnings
    assert "for `fields.mood` and `title` in" in warning
    (taught := collection / "rules" / "taught").mkdir()
    (taught / "weir.example.toml").write_text("titel = 'h1'")
    with pytest.raises(UsageError, match="line 1: `titel`"):
        try_rules(collection)


def test_a_search_for_what_the_menu_does_not_offer_is_named(collection, web):
    web.pages["http://harbour.example/search"] = (
        "<form id=search action=/find><input name=year>"
        "<select name=ward><option value=n>North</select></form>"
    )
    web.pages["http://harbour.example/find?*"] = "<table id=results><tr><th>Permit<tr><td>17</table>"
    declare(collection, "records_only = true\n" + from_manual("toml", 3).replace('"*"', '["North", "Sout"]'))
    _, note = harvest(collection, [HOME]).summary
    assert note.endswith("`ward` has no option “Sout”, which was sent as it is")


def test_a_missed_page_is_not_named_once_it_is_withheld(collection, web, rules):
    web.pages[f"{HOME}teal"] = Reply(status=500)
    withhold(collection, [f"{HOME}knot"], reason="asked")
    told = "".join(harvest(collection, [HOME]).summary)
    assert f"missed {HOME}teal" in told and "knot" not in told and "not fetched yet" not in told
    withhold(collection, [f"{HOME}teal"], reason="asked")
    for command in (status, try_rules, extract):
        told = "".join(command(collection).summary)
        assert "teal" not in told and told.count("a page is withheld by the curator") == 2


def test_a_harvest_names_a_rule_that_it_tried_in_vain(collection, web):
    declare(collection, 'title = "h2.mistyped"', "weir.example.toml")
    (warning,) = harvest(collection, [Blog(web).home]).warnings
    assert "for `title` in" in warning
    declare(collection, 'title = "h1"', "weir.example.toml")
    (warning,) = harvest(collection).warnings  # an edited rule is tried on the held posts
    assert "for `title` in" in warning
    declare(collection, 'title = "div.post h2"', "weir.example.toml")
    assert not harvest(collection).warnings
