"""What a platform's pages, pictures and answers show, with no network."""

import json

import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.rules.model import SiteRules
from seedloft.sources.blogs.comments.threads import stated_count
from seedloft.sources.blogs.platforms import PLATFORMS, full_sizes, is_preview
from seedloft.sources.blogs.platforms.base import ListError
from seedloft.sources.blogs.platforms.reading import json_after, number, posts_in
from support.platform_blogs import MEDIUM_MARK, SQUARESPACE_MARK, TUMBLR_MARK, generator, preloads

URL = "https://weir.example/ice-0123456789ab"
GHOST = generator("Ghost 6.1")
NOT_FREE = '<script type="application/ld+json">{"isAccessibleForFree": false}</script>'


def page(html):
    return Document(URL, html.encode(), "text/html")


@pytest.mark.parametrize(
    ("html", "names"),
    [
        (generator("blogger"), ["Blogger"]),
        (GHOST, ["Ghost"]),
        (MEDIUM_MARK, ["Medium"]),
        (SQUARESPACE_MARK, ["Squarespace"]),
        (preloads(), ["Substack"]),
        (TUMBLR_MARK, ["Tumblr"]),
        (generator("WordPress.com"), ["WordPress.com", "WordPress"]),
        (generator("Ghostwriter 2"), []),
        ("<pre>window._preloads = 1; Static.SQUARESPACE_CONTEXT = 2; com.medium.reader</pre>", []),
        ('<script src="https://assets.tumblr.com/post.js"></script>', []),
        ('<script src="https://substack.com/embedjs/embed.js"></script>', []),
        ('<img src="https://mill.example/wp-content/themes/a/b.png">', []),
    ],
)
def test_a_platform_is_known_by_its_marks_and_not_by_a_mention(html, names):
    assert [platform.name for platform in PLATFORMS if platform.made(page(html))] == names


def medium(own, **more):
    state = {"Post:ffffffffffff": {"isLocked": True}, "Post:0123456789ab": own, **more}
    return f"{MEDIUM_MARK}<script>window.__APOLLO_STATE__ = {json.dumps(state)}</script>"


@pytest.mark.parametrize(
    ("html", "without_login", "with_login"),
    [
        (preloads(audience="everyone", wordcount=900) + NOT_FREE, False, False),
        (preloads(audience="only_paid", wordcount=900), True, True),
        (preloads(audience="only_paid", wordcount=105) + NOT_FREE, False, False),
        (preloads(audience="only_free"), True, False),
        (preloads(audience="founding", wordcount=105) + '<div class="paywall">Tilaa</div>', True, True),
        (f'{GHOST}<aside class="gh-post-upgrade-cta">Tilaa</aside>', True, True),
        (f"{GHOST}<style>.gh-post-upgrade-cta {{}}</style>", False, False),
        (f'{GHOST}<article class="post-access-paid"><h1>Ice</h1></article>', True, False),
        (f'{GHOST}<h1>Ice</h1><article class="post-access-paid"><h2>Next</h2></article>', False, False),
        (medium({"isLocked": False}), False, False),
        (medium({"isLocked": True}), True, False),
        (medium({"isLocked": True, "content({})": {"isLockedPreviewOnly": False}}), False, False),
        (medium({}, **{"$Post:0123456789ab.content({})": {"isLockedPreviewOnly": True}}), True, True),
        (generator("WordPress.com") + '<div class="jetpack-subscribe-paywall">Tilaa</div>', True, True),
        (NOT_FREE, True, False),
        ('<pre>"isAccessibleForFree": false</pre>', False, False),
    ],
)
def test_a_preview_is_told_from_a_post_that_was_served_whole(html, without_login, with_login):
    found = [is_preview(page(html), SiteRules(), "sana " * 100, logged_in=login) for login in (False, True)]
    assert found == [without_login, with_login]


@pytest.mark.parametrize(
    ("html", "count"),
    [
        (f'{MEDIUM_MARK}<span class="pw-responses-count">18</span>', 18),
        (medium({"postResponses": {"count": 4}}), 4),
        (medium({"postResponses": {"id": "x"}}, **{"$Post:0123456789ab.postResponses": {"count": 2}}), 2),
        (medium({}, **{"$Post:ffffffffffff.postResponses": {"count": 2}}), None),
    ],
)
def test_mediums_responses_are_counted_so_that_they_are_a_gap(html, count):
    assert stated_count(page(html)) == count


@pytest.mark.parametrize(
    ("start", "resized", "original"),
    [
        ("", "substackcdn.com/image/fetch/$s_!a!,w_8/https%3A%2F%2Fa.example%2Fb.png", "a.example/b.png"),
        ("miro.medium.com/", "v2/resize:fit:700/format:webp/1*a.png", "v2/1*a.png"),
        ("miro.medium.com/", "max/60/1*a.png?q=20", "v2/1*a.png"),
        ("a.example/content/images/", "size/w600/format/webp/2020/a.png", "2020/a.png"),
        ("64.media.tumblr.com/", "a/tumblr_b_500.jpg", "a/tumblr_b_1280.jpg"),
        ("64.media.tumblr.com/", "a/b-1/s540x810/c.jpg", "a/b-1/s99999x99999/c.jpg"),
        ("1.bp.blogspot.com/", "a/w640-h480/b.jpg", "a/s0/b.jpg"),
        ("blogger.googleusercontent.com/", "img/a/b=s320", "img/a/b=s0"),
        ("images.squarespace-cdn.com/", "a.jpg?format=750w", "a.jpg?format=2500w"),
        ("a.example/wp-content/uploads/", "a-300x200.jpg", "a.jpg"),
        ("a.files.wordpress.com/", "a.jpg?w=1024", "a.jpg"),
        ("i0.wp.com/a.example/", "a.jpg?resize=30%2C20&ssl=1", "a.jpg?ssl=1"),
    ],
)
def test_a_resized_picture_leads_to_its_original_and_that_to_no_other(start, resized, original):
    resized, original = f"https://{start}{resized}", f"https://{start}{original}"
    assert full_sizes([resized, original]) == {resized: original}


def test_other_sites_pictures_are_left_alone():
    paths = ("s320/a.jpg", "a_500.jpg", "a-300x200.jpg?w=3", "a?format=750w", "wp-content/uploads/a?key=1")
    assert full_sizes(f"https://a.example/{path}" for path in paths) == {}


@pytest.mark.parametrize("rows", [None, {"error": 1}, [1], [{"url": 7}], [{"url": "mailto:a@b.example"}]])
def test_an_answer_of_another_shape_is_an_error(rows):
    with pytest.raises(ListError):
        posts_in(rows, lambda row: (row.get("url"), 1), URL)


def test_odd_json_gives_nothing():
    assert [json_after(text) for text in ("", "<html>", "[" * 100_000, '{"a":')] == [None] * 4
    assert [number(value) for value in ("12", 12, -1, True, "9" * 5000, None)] == [12, 12, *[None] * 4]
