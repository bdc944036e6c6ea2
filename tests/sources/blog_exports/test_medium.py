import pytest

from seedloft.core.models.blog_exports import Damage, ExportedSite, LeftOut, Reason
from seedloft.sources.blog_exports import recognised
from support.text_exports import ADDRESS, medium_story, member, parts_of, shown

HEADING = '<h3 class="graf graf--title">High\xa0water</h3>'
PICTURE = '<figure><img src="https://cdn.example/a.png"><figcaption>Weir</figcaption></figure>'


def test_a_story_belongs_to_its_authors_page_and_has_its_canonical_url():
    site, post = parts_of(medium_story("High water", f"{HEADING}<p>It held.</p>"))
    assert site == ExportedSite(url="https://medium.com/@ada", title="Ada")
    assert (post.url, post.guid) == (
        "https://medium.com/rivers/flood-0a1b2c3d4e5f",
        "https://medium.com/p/0a1b2c3d4e5f",
    )
    assert (post.title, post.author, post.published) == ("High water", "Ada", "2019-08-07T06:05:04+00:00")
    assert "<hr" not in post.html


@pytest.mark.parametrize(
    ("title", "subtitle", "body", "text"),
    [
        ("High water", "A wet week", f"{HEADING}<h4>A wet\xa0week</h4><p>b</p>", "A wet week\n\nb"),
        (
            "High water",
            "It held, and…",
            f"{PICTURE}{HEADING}<p>It held, and we</p>",
            "Weir\n\nIt held, and we",
        ),
        ("High water", "For previews", f"{HEADING}<p>b</p>", "For previews\n\nb"),
        ("Floods", "It held", f"{HEADING}<p>It held</p>", "High water\n\nIt held"),
        ("Well said", "", "<p>Well said</p>", "Well said"),
    ],
)
def test_the_title_and_subtitle_are_not_repeated_and_nothing_else_is_lost(title, subtitle, body, text):
    _, post = parts_of(medium_story(title, body, subtitle))
    assert (post.title, shown(post).text) == (title, text)


def test_nothing_private_is_kept():
    draft = [LeftOut("post", Reason.DRAFT)]
    assert parts_of(medium_story("A", "<p>b</p>", is_draft=True)) == draft
    assert parts_of(medium_story("A", "<p>b</p>"), "posts/draft_A-0a1b.html") == draft
    assert ADDRESS not in repr(parts_of(medium_story("A", "<p>b</p>", author=ADDRESS)))
    assert not recognised(
        member(f'<body><section class="h-card"><li>Email address: {ADDRESS}</li></section>')
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_story_reads_alike_in_each_encoding(encoding):
    text = medium_story("Crue à Orléans", "<p>Déjà l’été</p>")
    assert parts_of(text.encode(encoding)) == parts_of(text)


def test_a_story_cut_short_is_damage_and_no_draft():
    text = medium_story("A", "<p>It held.</p>")
    for size in range(text.index("It held"), text.index("</footer>"), 11):
        assert [type(part) for part in parts_of(text[:size])] == [Damage]
