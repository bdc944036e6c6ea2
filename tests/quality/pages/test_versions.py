import pytest

from seedloft.quality.pages.versions import Version, check_versions
from support.blogs import prose

PARTS = [prose(n) for n in range(5)]
WHOLE = "\n\n".join(PARTS)
PILLS = "Buy cheap viagra online without prescription. Order cialis now, with free shipping. "


def checked(*texts, **last):
    versions = [Version(title="The weir", text=text) for text in texts[:-1]]
    versions.append(Version(**{"title": "The weir", "text": texts[-1], **last}))
    return [(check.flag, check.held_back) for check in check_versions(versions)]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("This post is for paying subscribers only. Already have an account? Sign in.", "teaser"),
        (f"{PARTS[0]}\n\nSubscribe now to continue reading.", "teaser"),
        ("\n\n".join([*PARTS[:4], "The rest of this article is only available to members."]), "teaser"),
        ("\n\n".join([*PARTS[:3], "La suite de cet article est réservée aux abonnés."]), "teaser"),
        ("\n\n".join([*PARTS[:2], "Tämä artikkeli on vain tilaajille."]), "stub"),
        (f"{PARTS[0]}\n\n{PARTS[1]} […]", "stub"),
        ("This post has been removed at the request of its subject.", "notice"),
        ("We are down for scheduled maintenance.", "notice"),
        ("Sivu ei ole käytössä.", "stub"),
        (PARTS[0], "stub"),
        ("", "stub"),
        ("Hacked by the Night Crew. Your security is zero, patch your system. " * 9, "replaced"),
        ("This post has been removed after a complaint. " + "Write to our agent about it. " * 20, "notice"),
        (f"{WHOLE} Our report: buy viagra online, cheap cialis, order levitra.", "spam"),
        (PILLS * 4, "spam"),
        (f"{WHOLE}\n\n{PILLS}", "spam"),
        (f"{PARTS[0]} best online casino {WHOLE}", "spam"),
        (WHOLE.replace(" otter ", ", cheap pills, ").replace(" reed ", ", cheap pills, "), "spam"),
    ],
)
def test_what_only_takes_a_posts_place_is_held_back(text, flag):
    assert checked(WHOLE, text) == [(None, False), (flag, True)]


@pytest.mark.parametrize(
    "text",
    [
        f"{WHOLE}\n\nCorrection: it was a cormorant.",
        "\n\n".join(PARTS[:3]),
        "\n\n".join(PARTS[3:]),
        "\n\n".join([*PARTS[:4], "Update: I have taken out a paragraph that was wrong."]),
        "\n\n".join(prose(f"rewritten {n}") for n in range(3)),
        "\n\n".join([*PARTS[:2], "Edit: I took out the second half, which had the figures wrong."]),
        f"{WHOLE}\n\nSubscribe to read more posts like this one.",
        f"{WHOLE}\n\nThis post is for paid subscribers.",
        f"{WHOLE}\n\nUpdate: the gauge is down for maintenance, so check back later.",
        f"{WHOLE}\n\nUpdate: the pharmacy by the bridge is open again.",
        f"{WHOLE}\n\nUpdate: police warn of fake offers to buy cheap pills online.",
    ],
)
def test_a_real_edit_counts(text):
    assert checked(WHOLE, text) == [(None, False), (None, False)]


def test_a_short_post_may_be_rewritten_but_not_emptied():
    assert checked("Heron at the weir.", "Make that two egrets.")[1] == (None, False)
    assert checked("Heron at the weir.", "")[1] == ("stub", True)
    assert checked("Heron at the weir.", "This entry has been deleted.")[1] == ("notice", True)


def test_a_photo_post_that_loses_its_pictures_is_a_stub():
    versions = [Version(title="Dawn", text="", pictures=3), Version(title="Dawn", text="Sorry!")]
    assert [check.held_back for check in check_versions(versions)] == [False, True]


def test_a_page_of_another_kind_is_a_notice_however_long():
    other = "\n\n".join(prose(f"other {n}") for n in range(5))
    assert checked(WHOLE, other, title="Etusivu", suspected="notice")[1] == ("notice", True)
    assert checked(WHOLE, f"{WHOLE} More.", title="Retitled", suspected="notice")[1] == (None, False)


def test_a_first_version_is_flagged_and_stays_until_a_better_comes():
    teaser = f"{PARTS[0]}\n\nUpgrade to paid to read the rest."
    assert checked(teaser, "Back soon!", WHOLE) == [("teaser", False), ("notice", True), (None, False)]
    assert checked(PILLS * 20, PARTS[0]) == [("spam", False), (None, False)]
    assert checked(PARTS[0], suspected="teaser") == [("teaser", False)]


def test_a_post_about_paywalls_is_no_teaser():
    assert checked(f"{PARTS[0]} All it said was “This post is for paid subscribers”.") == [(None, False)]


def test_each_version_is_held_against_the_last_good_one():
    assert [held for _, held in checked(WHOLE, "Gone.", "Gone for good.", f"{WHOLE} Back.")] == [
        *(False, True, True, False)
    ]


def test_a_text_that_comes_back_is_taken_even_after_a_longer_one():
    longer = "\n\n".join(prose(f"other {n}") for n in range(20))
    assert [held for _, held in checked(WHOLE, longer, f"{WHOLE} Back.")] == [False, False, False]
