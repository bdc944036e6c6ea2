import json

import pytest

from seedloft.core.errors import SourceError
from seedloft.core.models.blog_exports import Damage, ExportedSite, LeftOut, Reason
from support.text_exports import ADDRESS, ghost, ghost_post, parts_of, posts_in, shown


def post(**columns):
    (found,) = posts_in(parts_of(ghost(ghost_post(1, **columns))))
    return found


def test_a_post_is_joined_to_its_authors_tags_picture_and_zone():
    row = ghost_post(
        1,
        html='<p><a href="__GHOST_URL__/mill/">Type __GHOST_URL__</a></p><!-- a note -->',
        feature_image="__GHOST_URL__/content/weir.jpg",
        custom_excerpt="A <wet> week",
    )
    users = [("Ada", 2), ("Bo", 0), (ADDRESS, 1)]
    tags = [("Rivers", "public"), ("#dark", "internal"), ("Eels", "public")]
    parts = parts_of(
        ghost(
            row,
            posts_authors=[{"post_id": "p1", "author_id": name, "sort_order": n} for name, n in users],
            posts_meta=[{"id": "m", "post_id": "p1", "feature_image_caption": "By <b>Cy</b>"}],
            posts_tags=[{"post_id": "p1", "tag_id": name, "sort_order": 0} for name, _ in tags],
            tags=[{"id": name, "name": name, "visibility": seen} for name, seen in tags],
            users=[{"id": name, "name": name, "email": ADDRESS, "password": "SECRET"} for name, _ in users],
            members=[{"email": ADDRESS}],
            settings={"timezone": "Europe/Paris", "locale": "fr"},
        )
    )
    site, found = parts
    assert site == ExportedSite(url=None, title="Weir", language="fr")
    assert (found.url, found.published) == ("post-1/", "2020-07-01T01:30:00+02:00")
    assert (found.author, found.tags, found.restricted) == ("Bo, Ada", ("Rivers", "Eels"), False)
    content = shown(found)
    assert content.text == "A <wet> week\n\nBy Cy\n\nType __GHOST_URL__"
    assert content.media == ("https://weir.example/log/content/weir.jpg",)
    assert content.links == ("https://weir.example/log/mill/",)
    assert not [each for each in (ADDRESS, "SECRET", "a note") if each in repr(parts)]


def test_what_was_not_on_the_web_is_only_counted():
    rows = [
        ghost_post(n, status=status) for n, status in enumerate(["draft", "scheduled", "sent", "published"])
    ]
    parts = parts_of(ghost(*rows, posts_meta=[{"post_id": "p3", "email_only": 1}]))
    reasons = [Reason.DRAFT, Reason.SCHEDULED, Reason.EMAIL_ONLY, Reason.EMAIL_ONLY]
    assert parts[1:] == [LeftOut("post", reason) for reason in reasons]
    locked = ghost(ghost_post(1, type="page"), settings={"is_private": "true"})
    assert parts_of(locked)[1:] == [LeftOut("page", Reason.PASSWORD)]


@pytest.mark.parametrize("visibility", ["members", "paid", "tiers"])
def test_a_post_for_members_is_restricted(visibility):
    assert post(visibility=visibility).restricted


@pytest.mark.parametrize(
    ("audience", "text", "restricted"),
    [
        ('nonMember:true memberSegment:""', "abc", False),
        ('nonMember:false memberSegment:"status:-free"', "abc", True),
        ('nonMember:false memberSegment:""', "ac", False),
    ],
)
def test_a_gated_block_goes_by_who_could_see_it(audience, text, restricted):
    found = post(html=f"a<!--kg-gated-block:begin {audience} -->b<!--kg-gated-block:end-->c")
    assert (found.html, found.restricted) == (text, restricted)


def test_the_first_versions_have_other_columns_and_dated_permalinks():
    row = {
        "id": 1,
        "slug": "weir",
        "markdown": "*Wet*",
        "status": "published",
        "author_id": 7,
        "image": "/a.png",
    }
    row["published_at"] = 1388620800000
    settings = {"permalinks": "/:year/:month/:day/:slug/", "activeTimezone": "America/Lima"}
    data = {"posts": [row, row | {"page": 1, "published_at": "2014-01-02 00:00:00"}]}
    data |= {
        "users": [{"id": 7, "name": "Ada"}],
        "settings": [{"key": k, "value": v} for k, v in settings.items()],
    }
    first, page = posts_in(parts_of(json.dumps({"meta": {"exported_on": 1}, "data": data}, indent=1)))
    assert (first.url, first.author, page.url, page.is_page) == ("2014/01/01/weir/", "Ada", "weir/", True)
    assert first.published == page.published == "2014-01-01T19:00:00-05:00"
    assert (shown(first).text, shown(first).media) == ("Wet", ("https://weir.example/a.png",))


LEXICAL = [
    {"type": "extended-heading", "tag": "h2", "children": [{"type": "extended-text", "text": "A <b>"}]},
    {
        "type": "paragraph",
        "format": "",
        "children": [
            {"type": "link", "url": "/mill", "children": [{"type": "text", "text": "one", "format": 1}]},
            {"type": "linebreak"},
            {"type": "text", "text": "two"},
        ],
    },
    {"type": "email", "html": "SECRET"},
    {"type": "html", "html": "SECRET", "visibility": {"web": {"nonMember": False, "memberSegment": ""}}},
    {"type": "image", "src": "/a.png", "caption": "Weir"},
    {"type": "markdown", "markdown": "*three*"},
]
MOBILEDOC = {
    "atoms": [["soft-return", "", {}]],
    "markups": [["a", ["href", "/mill"]], ["strong"]],
    "cards": [
        ["email-cta", {"html": "SECRET"}],
        ["image", {"src": "/a.png", "caption": "Weir"}],
        ["card-markdown", {"markdown": "*three*"}],
    ],
    "sections": [
        [1, "h2", [[0, [], 0, "A <b>"]]],
        [1, "p", [[0, [0, 1], 2, "one"], [1, [], 0, 0], [0, [], 0, "two"]]],
        *([10, card] for card in range(3)),
    ],
}


@pytest.mark.parametrize(
    "source", [{"lexical": {"root": {"type": "root", "children": LEXICAL}}}, {"mobiledoc": MOBILEDOC}]
)
def test_a_post_with_no_html_is_made_from_its_editors_document(source):
    found = post(html=None, **{name: json.dumps(value) for name, value in source.items()})
    assert found.html.strip() == (
        '<h2>A &lt;b&gt;</h2><p><a href="/mill"><strong>one</strong></a><br>two</p>'
        '<figure><img src="/a.png" alt=""><figcaption>Weir</figcaption></figure><p><em>three</em></p>'
    )


def test_plain_text_is_the_last_resort():
    assert shown(post(html=None, lexical="{", plaintext="a <b>\n\nc")).text == "a <b>\n\nc"
    assert parts_of(ghost(ghost_post(1, html=None, lexical="[]")))[1:] == [LeftOut("post", Reason.NO_BODY)]


def test_half_a_surrogate_pair_loses_nothing_else():
    escapes = r"\udc00 \ud83d \ud83d\udc1f \\ud83d"
    (found,) = posts_in(parts_of(ghost(ghost_post(1, html="@")).replace("@", escapes * 20_000)))
    assert found.html == "\ufffd \ufffd 🐟 \\ud83d" * 20_000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_alike_in_each_encoding(encoding):
    text = ghost(ghost_post(1, title="Crue à Orléans, déjà l’été"))
    assert parts_of(text.encode(encoding)) == parts_of(text)


def test_a_file_cut_short_gives_the_whole_posts_and_the_place():
    text = ghost(*map(ghost_post, range(3)))
    whole = posts_in(parts_of(text))
    for size in range(text.index('{"id": "p2"'), text.index('}], "settings'), 9):
        _, *posts, damage = parts_of(text[:size])
        assert posts == whole[:2]
        assert isinstance(damage, Damage) and "after row 2 of the table “posts”" in damage.cause
    with pytest.raises(SourceError, match="no whole post"):
        parts_of(text[: text.index("Text 0")])
