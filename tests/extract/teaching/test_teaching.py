from dataclasses import replace
from itertools import permutations

import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.posts.read import read_post
from seedloft.extract.rules.declared_records import read_records
from seedloft.extract.rules.file import rules_from_toml, rules_to_toml
from seedloft.extract.rules.model import BodyRule, SiteRules
from seedloft.extract.teaching.finding import Example, NotTaught, numbered
from seedloft.extract.teaching.posts import merged, recognising, teach_posts, with_taught
from seedloft.extract.teaching.renewing import RegressionPage, renew
from seedloft.extract.teaching.repeated_records import teach_records
from support.blogs import prose

TITLES = ["Zoë’s “first” flood — a diary", "Mending the sluice", "Otters: a census", "Low water", "The ferry"]
OPENING = "It’s 5\xa0o’clock, and the <em>river</em>&shy;bank is… gone."
AUTHORS, MOODS = ["Ines Marlow", "Tom Reed"], ["worried", "calm", "very tired", "glad", "cross"]
THEME = """<title>{title} | Weir notes</title><h1>Weir notes</h1>
<div class="side"><ul>{recent}</ul><a href="/tag/rain/">rain</a> <a href="/tag/boats/">boats</a></div>
<div class="w"><div class="t">{title}</div><div class="x"><p class="m">Written by {author} on {day}</p>
<p class="stand">{stand}</p><p>{opening} {one}</p><p>{two}</p><p class="ps">{postscript}</p></div>
<p>Mood: {mood}</p><dl>{facts}<dt>Level</dt><dd>{level} m</dd></dl>
<p class="k"><a href="/tag/rain/">rain</a> <a href="/tag/n{n}/">week {n}</a></p>
<p class="f">Filed: a{n}, b{n}</p></div>"""
NEW_THEME = """<title>{title}</title><div class="t">Weir notes</div><article><h2>{title}</h2><b>{author}</b>
<section><p>{opening} {one}</p><p>{two}</p></section><i class="feeling">{mood}</i></article>"""


def page(n, theme=THEME, **changes):
    parts = {
        "title": TITLES[n],
        "recent": "".join(f'<li><a href="/p{at}">{title}</a>' for at, title in enumerate(TITLES[:2])),
        "author": AUTHORS[n % 2],
        "day": f"0{n + 1}/03/2020",
        "stand": prose(f"stand {n}", 9),
        "opening": prose(f"opening {n}", 7) if n else OPENING,
        "one": prose(n),
        "two": prose(-n - 1),
        "postscript": prose(f"ps {n}", 12),
        "mood": MOODS[n],
        "facts": "<dt>Rain</dt><dd>some</dd>" * n,
        "level": f"{n + 1}.5",
    }
    return Document(f"http://weir.example/notes/p{n}", theme.format(n=n, **parts | changes).encode())


def taught(others=(1, 2, 3), on=None, **examples):
    given = {name: Example(e) if isinstance(e, str) else e for name, e in examples.items()}
    rules = teach_posts(on or page(0), given, [page(n) for n in others], SiteRules())
    return rules_from_toml(rules_to_toml(rules), "taught")


def read(document, rules):
    return read_post(document, with_taught(SiteRules(), rules), listed=True)


@pytest.mark.parametrize("others", [(), (1, 2, 3)])
def test_every_kind_of_field_is_read_on_a_page_that_was_not_seen(others):
    rules = taught(
        others,
        title=TITLES[0],
        author="Ines Marlow",
        published="1 March 2020",
        body="It’s 5 o’clock",
        tags="rain, week 0",
        mood="worried",
        level="1.5",
    )
    post = read(page(4), rules)
    assert (post.title, post.author, post.published) == ("The ferry", "Ines Marlow", "2020-03-05")
    assert (post.tags, post.fields) == (("rain", "week 4"), {"mood": "cross", "level": "5.5"})
    assert post.text.startswith(prose("opening 4", 7)) and prose(-5) in post.text
    assert "Mood" not in post.text and not post.failed_checks


@pytest.mark.parametrize(
    "title, body",
    [
        ('Zoe\'s "first" flood - a diary', "It's 5 o'clock, and the riverbank is... gone"),
        ("“ZOË’S FIRST FLOOD: A DIARY”", "  it’s 5\u202fo’clock,\r\nand the ri…"),
        ("Zoe\u0308’s “first” fl…", "\ufeffIt&rsquo;s 5 o’clock [...]"),
    ],
)
def test_examples_are_found_as_people_type_them(title, body):
    assert taught(title=title, body=body) == taught(title=TITLES[0], body="It’s 5 o’clock")


PLAIN_THEME = """<title>{title}</title><h1>{title}</h1>
<div class="x">{before}<p>{opening} {one}</p><p>{two}</p>{between}<p>{last}</p></div>"""


def said(n):
    return prose(f"quotation {n}", 15)


def read_after_teaching(befores, between=""):
    """Teach the body on the first page, and read it on the last."""
    first, *others, unseen = (
        page(
            n, PLAIN_THEME, before=before, between=between.format(said(n)) * bool(n), last=prose(f"last {n}")
        )
        for n, before in enumerate(befores)
    )
    return read(unseen, teach_posts(first, {"body": Example("It’s 5 o’clock")}, others, SiteRules())).text


@pytest.mark.parametrize("noticed", [1, 3])
def test_a_notice_above_some_posts_does_not_cost_the_others_their_first_paragraph(noticed):
    text = read_after_teaching(
        ['<p><a href="/fr/">Lire en français</a></p>' * (n < noticed) for n in range(5)]
    )
    assert text.startswith(prose("opening 4", 7))


@pytest.mark.parametrize("element", ["<blockquote>{}</blockquote>", '<div class="pull">{}</div>'])
def test_an_epigraph_above_one_post_does_not_cost_the_others_their_quotations(element):
    text = read_after_teaching([element.format("All rivers run."), "", "", "", ""], element)
    assert said(4) in text


def test_a_line_above_every_post_is_left_out_though_only_its_place_marks_it():
    text = read_after_teaching([f"<p>From the bank, feeling {mood}</p>" for mood in MOODS])
    assert text.startswith(prose("opening 4", 7))


def test_last_words_say_where_the_body_ends():
    rules = taught(body=f"It's 5 o'clock … {' '.join(prose(-1).split()[-6:])}")
    assert read(page(4), rules).text == f"{prose('opening 4', 7)} {prose(4)}\n\n{prose(-5)}"


@pytest.mark.parametrize("tags, found", [("#week 0", ("rain", "week 4")), ("a0, b0", ("a4", "b4"))])
def test_a_list_of_tags_is_found_from_part_of_it_or_in_running_text(tags, found):
    assert read(page(4), taught(tags=tags)).tags == found


@pytest.mark.parametrize(
    "examples, words",
    [
        ({"author": "Ines Marlowe"}, "“Ines Marlowe” is not on .* nearest text is “Ines Marlow”"),
        (
            {"body": "It is five o'clock, and the river bank"},
            "nearest text is “It’s 5 o’clock, and the river",
        ),
        ({"body": "It's 5 o'clock … quickly jumping foxes"}, "body's end “quickly jumping foxes”"),
        ({"title": "Xyzzy"}, "Nothing there is like it"),
        ({"author": "Ines Marl"}, "is not on"),
        ({"title": " "}, "is empty"),
        ({"body": "…"}, "has no words"),
        ({"published": "01/03/2020"}, "more than one day. Write it as 2024-03-31"),
        ({"published": "yesterday"}, "not a whole date"),
        ({"published": "2020-03-02"}, "“2020-03-02” is not on"),
    ],
)
def test_an_example_that_will_not_do_is_refused_with_the_reason(examples, words):
    with pytest.raises(NotTaught, match=words):
        taught(**examples)


def test_a_click_on_a_paragraph_finds_the_body_and_one_on_a_container_is_taken_as_it_is():
    document = page(0)

    def body_after_click(selector):
        at = [node.mem_id for node in numbered(document)].index(document.tree.css_first(selector).mem_id)
        return taught(on=document, body=Example(element=at)).body[0].select

    assert [body_after_click(selector) for selector in ("em", ".w")] == ["div.x", "div.w"]


def test_a_second_lesson_corrects_the_first_or_adds_a_template():
    wrong, right = taught(title="Weir notes"), taught(title=TITLES[0])
    assert merged(wrong, right, page(0)).picks == right.picks
    other = page(1, NEW_THEME.replace('class="t"', ""))
    both = merged(right, taught((), on=other, title=TITLES[1]), other)
    assert [read(each, both).sources["title"] for each in (page(2), other)] == ["taught", "taught"]


def test_pages_like_the_example_become_posts_though_the_learned_rules_passed_them_over():
    learned = SiteRules(body=(BodyRule("div.x"),), post_urls=("/{n}/*",), posts_have=("date", "title"))
    rules = taught(title=TITLES[0], body="It’s 5")
    assert read_post(page(4), with_taught(learned, rules)) is None
    rules = with_taught(learned, recognising(page(0), rules, learned))
    assert read_post(page(4), rules).title == "The ferry"
    assert read_post(Document("http://weir.example/colours", page(4).source), rules) is None


def renewed(now):
    rules = taught(title=TITLES[0], author="Ines Marlow", body="It’s 5", mood="worried", level="1.5")
    return rules, renew(rules, [RegressionPage(now(n), [page(n)]) for n in range(3)], SiteRules())


def test_rules_are_made_again_from_known_values_and_still_read_the_old_theme():
    rules, result = renewed(lambda n: page(n, NEW_THEME))
    assert read(page(4, NEW_THEME), rules).title == "Weir notes"
    assert (result.renewed, result.lost) == (["body", "title", "author", "mood"], ["level"])
    new, old = read(page(4, NEW_THEME), result.rules), read(page(4), result.rules)
    assert (new.title, new.author, new.fields["mood"]) == ("The ferry", "Ines Marlow", "cross")
    assert (new.sources["body"], new.text.endswith(prose(-5))) == ("taught", True)
    assert old == read(page(4), rules)


def test_an_edited_post_is_no_change_of_theme():
    rules, result = renewed(
        lambda n: page(n, mood="fine", **({} if n else {"title": "New", "opening": "No."}))
    )
    assert (result.rules, result.renewed, result.lost) == (rules, [], [])


def test_a_misreading_of_an_older_theme_is_not_taken_for_a_known_value():
    rules = taught(title=TITLES[0])
    witnesses = [RegressionPage(page(n), [page(n, NEW_THEME if n else THEME)]) for n in range(3)]
    assert renew(rules, witnesses, SiteRules()).rules == rules


BOATS = [("Heron", "7.5", "3 May 1961"), ("Teal", "12", "9 June 1970"), ("Knot", "4.25", "1 July 1999")]
LAYOUTS = {
    "<table><tr><th>Name<th>Length<th>Built</tr>{}</table>": '<tr><td><a href="/{0}">{0}</a><td>{1} m<td>{2}',
    "<ul>{}</ul>": '<li><a href="/{0}">{0}</a> <span>Length: {1} m</span> <span>{2}</span>',
    "<div>{}</div>": '<div class="card"><h3><a href="/{0}">{0}</a></h3>'
    "<dl><dt>Metres<dd>{1}<dt>Built<dd>{2}</dl></div>",
}


def register(layout):
    items = "".join(LAYOUTS[layout].format(*boat) for boat in BOATS)
    menu = '<nav><ul><li><a href="/">Home</a><li><a href="/x">Fees</a></ul></nav>'
    return Document(
        "http://harbour.example/", f'{menu}{layout.format(items)}<a href="?p=2">Next »</a>'.encode()
    )


def boat_rule(layout, **examples):
    examples = examples or {"name": "teal", "metres": "12", "built": "9 June 1970", "link": "/Teal"}
    return teach_records(
        register(layout), {name: Example(text) for name, text in examples.items()}, SiteRules()
    )[0]


def boats(layout, rule):
    return [record.fields for record in read_records(register(layout), rule, SiteRules())]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_record_stands_for_those_like_it(layout):
    found = boats(layout, rule := boat_rule(layout))
    assert found[2] == {
        "name": "Knot",
        "metres": "4.25",
        "built": "1999-07-01",
        "link": "http://harbour.example/Knot",
    }
    assert len(found) == 3 and "Next" in rule.next
    assert boats(layout, boat_rule(layout, name="Heron")) == [{"name": name} for name, _, _ in BOATS]


@pytest.mark.parametrize("old, new", list(permutations(LAYOUTS, 2)))
def test_records_are_found_again_in_a_new_layout(old, new):
    rules = replace(SiteRules(), records={"boats": (rule := boat_rule(old))})
    result = renew(rules, [RegressionPage(register(new), [register(old)])], SiteRules())
    assert result.renewed == ["boats"]
    assert [boats(layout, result.rules.records["boats"]) for layout in (old, new)] == [boats(old, rule)] * 2
