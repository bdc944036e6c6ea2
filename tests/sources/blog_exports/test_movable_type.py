import pytest

from seedloft.core.errors import SourceError
from seedloft.core.models.blog_exports import Damage, ExportedSite, LeftOut, Reason
from seedloft.sources.blog_exports import recognised
from support.text_exports import ADDRESS, IP, member, mt_comment, mt_entry, parts_of, posts_in, shown


def post(*arguments, **fields):
    (found,) = posts_in(parts_of(mt_entry(*arguments, **fields)))
    return found


def test_an_entry_gives_its_fields_both_bodies_and_its_tags():
    found = post(
        "Rain &amp; <i>snow</i>",
        "One\ntwo\n\nThree",
        "EXTENDED BODY:\nFour",
        "EXCERPT:\nIn short",
        "KEYWORDS:\nsluice, Rivers",
        "CF50_NOTE:\nfor the editor",
        PRIMARY_CATEGORY="Rivers",
        CATEGORY=["Weather", "Rivers"],
        TAGS='"mills, old",@to do,eels',
        UNIQUE_URL="https://weir.example/2005/03/rain.html ",
    )
    assert (found.url, found.title, found.author) == (
        "https://weir.example/2005/03/rain.html",
        "Rain & snow",
        "Ada",
    )
    assert shown(found).text == "One\ntwo\n\nThree\n\nFour"
    assert found.tags == ("Rivers", "Weather", "mills, old", "eels", "sluice")


@pytest.mark.parametrize(
    ("mode", "text"),
    [
        *((mode, "a\n*b*\n\nc") for mode in ("1", "__default__", None)),
        *((mode, "a *b* c") for mode in ("0", "wysiwyg", "richtext")),
        *((mode, "a b\n\nc") for mode in ("markdown", "markdown_with_smartypants")),
    ],
)
def test_breaks_are_converted_as_the_entry_says(mode, text):
    assert shown(post("T", "a\n*b*\n\nc", CONVERT_BREAKS=mode)).text == text


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("03/04/2005 12:07:08 AM", "2005-03-04T00:07:08"),
        ("03/04/2005 12:07:08 PM", "2005-03-04T12:07:08"),
        ("03/04/2005 18:07:08", "2005-03-04T18:07:08"),
        ("03/04/2005", "2005-03-04"),
        ("soon", None),
    ],
)
def test_dates_have_the_month_first_and_no_zone(written, date):
    assert post(DATE=written).published == date


def test_a_missing_permalink_is_made_from_the_basename_or_the_title():
    entries = [mt_entry(BASENAME="weir_1"), mt_entry("Crue, déjà!"), mt_entry("Crue déjà"), mt_entry("洪水")]
    site, *posts = parts_of("".join(entries))
    assert site == ExportedSite(url=None)
    assert [each.url for each in posts] == [
        f"2005/03/{name}.html" for name in ("weir_1", "crue_deja", "crue_deja_1", "post")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a\n-----\nb",
        "a\n--------\nb",
        "a\n-----\nUPDATE:\nb",
        "a\n-----\n\n--------\nb",
        "a\n--------\nTITLE: The Mill\nAUTHOR: Eliot\nDATE: 04/04/1860\nb",
        "a\n--------",
        "a\n-----",
    ],
)
def test_hyphens_in_a_text_stay_in_it(text):
    entries = mt_entry("A", text, mt_comment(text), CONVERT_BREAKS="0") + mt_entry("B")
    _, first, second = parts_of(entries)
    assert (first.html, first.comments[0].text, second.title) == (text, text, "B")


def test_comments_and_pings_keep_nothing_private():
    ping = f"PING:\nTITLE: On weirs\nURL: /mill\nIP: {IP}\nBLOG NAME: Mill\nDATE: 03/06/2005\nAda says"
    secret = mt_comment("TITLE: Psst\nSECRET: 1\nPASS: 5f4dcc\nFor you alone")
    open_one = mt_comment("TITLE: Hello\nSECRET: 0\nPASS: 5f4dcc\nFor all")
    sections = [mt_comment("URL: is in my post\n\nBye", author=ADDRESS), mt_comment("x"), mt_comment("x")]
    parts = parts_of(mt_entry("A", "b", *sections, ping, secret, open_one, AUTHOR=ADDRESS))
    (found,) = posts_in(parts)
    assert [(each.author, each.text, each.pingback) for each in found.comments] == [
        (None, "URL: is in my post\n\nBye", False),
        *[("Bo", "x", False)] * 2,
        ("Bo", "Hello\n\nFor all", False),
        ("Mill", "On weirs\n\nAda says", True),
    ]
    assert len({each.id for each in found.comments}) == 5
    assert LeftOut("comment", Reason.PRIVATE) in parts
    assert not [each for each in (ADDRESS, IP, "5f4dcc", "alone") if each in repr(parts)]


def test_a_comment_keeps_code_that_looks_like_tags():
    found = post("A", "b", mt_comment("<b>Try</b> List<object> if a<b &amp; c"))
    assert found.comments[0].text == "Try List<object> if a<b & c"


def test_what_was_not_published_is_only_counted():
    entries = [
        mt_entry("A", "b", mt_comment("c"), STATUS="Draft"),
        mt_entry(STATUS="Future"),
        mt_entry(STATUS=None),
    ]
    assert parts_of("".join(entries))[1:] == [
        LeftOut("post", Reason.DRAFT),
        LeftOut("comment", Reason.ON_UNPUBLISHED),
        LeftOut("post", Reason.SCHEDULED),
        Damage("the entry at line 31 has no STATUS"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_reads_alike_in_each_encoding_even_if_it_begins_in_ascii(encoding):
    text = mt_entry("A", "plain " * 12_000, CONVERT_BREAKS="0") + mt_entry(
        "Crue à Orléans", "“L’été” déjà passé"
    )
    saved = ("\ufeff" * (encoding == "utf-16-be") + text).replace("\n", "\r\n").encode(encoding)
    assert parts_of(saved) == parts_of(text)


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("shift_jis", "きょうは川があふれた"),
        ("euc_jp", "きょうは川があふれた。水位は高い"),
        ("cp1251", "Наводнение"),
    ],
)
def test_a_file_in_an_old_encoding_is_refused_and_not_garbled(encoding, text):
    with pytest.raises(SourceError, match="Save it in UTF-8"):
        parts_of(mt_entry("A", text).encode(encoding))


def test_a_stray_byte_spoils_no_other_character():
    (found,) = posts_in(parts_of(mt_entry("Été à Orléans", "It@s").encode().replace(b"It@", b"It\x92")))
    assert (found.title, shown(found).text) == ("Été à Orléans", "It’s")


def test_a_file_cut_anywhere_gives_whole_entries_alone():
    first, second = mt_entry("A"), mt_entry("B", "b\n--------\nc", mt_comment("d"))
    site, whole = parts_of(first)
    for size in range(1, len(second) - 1):
        assert parts_of(first + second[:size]) == [
            site,
            whole,
            Damage("the entry at line 12 is cut short"),
        ], size


def test_a_draft_does_not_run_into_the_entry_before_it_where_bytes_are_lost():
    first = mt_entry("A", "public words", mt_comment("kind words"))
    draft, last = mt_entry("HIDDEN", "HIDDEN", mt_comment("HIDDEN"), STATUS="Draft"), mt_entry("Z")
    for start in range(first.index("public"), len(first) + 1, 5):
        for end in range(0, draft.index("DATE"), 5):
            parts = parts_of(mt_entry("Y") + first[:start] + draft[end:] + last)
            assert "HIDDEN" not in repr(parts) and ADDRESS not in repr(parts), (start, end)
            assert posts_in(parts)[-1].title == "Z"


def test_a_comment_that_lost_its_separator_does_not_put_its_addresses_in_a_text():
    entry = mt_entry("A", "b", mt_comment("c")).replace("-----\nCOMMENT:", "")
    assert [type(part) for part in parts_of(entry)] == [ExportedSite, Damage]


def test_other_text_with_such_lines_is_not_taken_for_an_export():
    assert not recognised(member("TITLE: Minutes\nDATE: 03/04/2005\n-----\nPresent: all\n"))


def test_entries_that_share_a_url_stay_apart_unless_they_are_one():
    url = "https://weir.example/2005/03/rain"
    entries = (mt_entry(title, "Wet", UNIQUE_URL=f"{url}.html") for title in ("Rain", "Rain!", "Rain"))
    found = posts_in(parts_of("".join(entries)))
    assert [each.url for each in found] == [f"{url}.html", f"{url}_1.html", f"{url}.html"]
