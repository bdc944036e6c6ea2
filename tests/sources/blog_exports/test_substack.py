import pytest

from seedloft.core.errors import SourceError
from seedloft.core.models.blog_exports import Damage, LeftOut, Reason
from seedloft.stages.importing import import_archives
from support.text_exports import ADDRESS, parts_of, posts_in, shown, substack_list

BODIES = {f"posts/{n}.flood-{n}.html": f"<p>Text {n}</p>" for n in range(6)}


def listed(*rows, **options):
    return substack_list(*({"post_id": f"{n}.flood-{n}"} | row for n, row in enumerate(rows)), **options)


def test_each_row_is_a_post_a_page_or_left_out():
    rows = [
        {"title": "R&amp;D, again", "subtitle": "A <wet> week", "podcast_url": "https://cdn.example/1.mp3"},
        {"audience": "only_paid"},
        {"type": "page"},
        {"is_published": "false"},
        {"type": "adhoc_email"},
        {"post_id": "9.no-file"},
        {"post_id": "1./../0.flood-0"},
    ]
    _, first, paid, page, *others = parts_of(listed(*rows), beside=BODIES)
    assert (first.url, first.title, first.published) == (
        "p/flood-0",
        "R&D, again",
        "2021-02-03T04:05:06+00:00",
    )
    assert (shown(first).text, shown(first).media) == (
        "A <wet> week\n\nText 0",
        ("https://cdn.example/1.mp3",),
    )
    assert [(each.restricted, each.is_page) for each in (first, paid, page)] == [(0, 0), (1, 0), (0, 1)]
    reasons = [Reason.DRAFT, Reason.EMAIL_ONLY, Reason.NO_BODY, Reason.NO_URL]
    assert others == [LeftOut("post", reason) for reason in reasons]


def test_a_mention_that_scripts_would_fill_keeps_its_name():
    body = """<p>Ask <span class="mention-wrap" data-attrs='{"name":"Bo <3","url":null}'></span> why.</p>"""
    (found,) = posts_in(parts_of(listed({}), beside={"posts/0.flood-0.html": body}))
    assert shown(found).text == "Ask Bo <3 why."


def test_a_list_that_a_spreadsheet_saved_reads_alike():
    rows = [{"title": "Crue à Orléans; déjà l’été"}, {"is_published": "false"}]
    text = listed(*rows, separator=";").replace("true", "VRAI").replace("false", "FAUX")
    saved = f"Billets;;;\n{text};;;\n".replace("\n", "\r\n").encode("cp1252")
    assert parts_of(saved, beside=BODIES) == parts_of(listed(*rows), beside=BODIES)


def test_dates_that_a_spreadsheet_wrote_again_are_read_only_if_their_order_shows():
    unclear, clear = {"post_date": "03/02/2021"}, {"post_date": "25/02/2021 04:05:06"}
    posts = posts_in(parts_of(listed(unclear, clear), beside=BODIES))
    assert [each.published for each in posts] == ["2021-02-03", "2021-02-25T04:05:06"]
    _, damage, post = parts_of(listed(unclear), beside=BODIES)
    assert "the date at line 2" in damage.cause and post.published is None


def test_a_row_cut_short_is_named():
    text = listed({}, {"title": "Rain, again", "subtitle": "Wet"})
    for size in range(text.index("1.flood") + 1, len(text) - 1):
        _, first, damage = parts_of(text[:size], beside=BODIES)
        assert (first.url, damage) == ("p/flood-0", Damage("the row at line 3 is cut short"))


def test_the_list_alone_is_refused_with_what_to_import():
    with pytest.raises(SourceError, match=r"not their text.*whole ZIP"):
        parts_of(listed({}))


def test_a_list_of_subscribers_is_refused_and_not_quoted(collection, tmp_path):
    (file := tmp_path / "list.csv").write_text(f"email,active_subscription\n{ADDRESS},true\n")
    (failure,) = import_archives(collection, [file]).failures
    assert "is a list of e-mail addresses" in failure and ADDRESS not in failure
