import pytest

from seedloft.core.models.blog_exports import ExportedPost, ExportedSite, Reason
from seedloft.core.models.blogs import Comment
from support.xml_exports import EMAIL, IP, SITE, Read, wxr, wxr_comment, wxr_item

ZEROS = "0000-00-00 00:00:00"


def test_a_post_is_read_with_all_its_fields():
    item = wxr_item(
        1,
        "One.\n\nTwo.",
        title="Fish &amp; <em>chips</em> &#8211; List<T>",
        tags=["R&amp;D", "Sea", "Sea"],
        post_modified="2021-07-01 12:00:00",
        post_modified_gmt="2021-07-01 10:00:00",
        comments=[wxr_comment(5, "Yes &amp; <b>no</b>.\nOr\n\nmaybe.")],
    ).replace("</item>", '<category domain="author">ada-login</category></item>')
    assert Read(wxr(item)).parts == [
        ExportedSite(url=SITE, title="Tides", language="en-GB"),
        ExportedPost(
            url=f"{SITE}/post-1/",
            html="<p>One.</p>\n<p>Two.</p>",
            guid=f"{SITE}/?p=1",
            title="Fish & chips – List<T>",
            published="2020-03-01T09:30:00+01:00",
            updated="2021-07-01T12:00:00+02:00",
            author="Ada Marsh",
            tags=("R&D", "Sea"),
            comments=(
                Comment(
                    id="comment-5",
                    text="Yes & no.\nOr\n\nmaybe.",
                    author="Ben",
                    published="2020-03-02T10:00:00+01:00",
                ),
            ),
        ),
    ]


@pytest.mark.parametrize(
    ("local", "gmt", "expected"),
    [
        ("2020-03-01 23:30:00", "2020-03-02 03:00:00", "2020-03-01T23:30:00-03:30"),
        ("2020-03-01 09:30:00", "2020-03-01 08:30:01", "2020-03-01T09:30:00+01:00"),
        ("2020-03-01 09:30:00", ZEROS, "2020-03-01T09:30:00"),
        (ZEROS, "2020-03-01 08:30:00", "2020-03-01T08:30:00+00:00"),
        ("2020-03-01 09:30:00", "2014-01-01 00:00:00", "2020-03-01T09:30:00"),
        (ZEROS, ZEROS, None),
    ],
)
def test_a_date_has_an_offset_only_where_the_file_gives_one(local, gmt, expected):
    item = wxr_item(1, post_date=local, post_date_gmt=gmt)
    item = item.replace("</item>", "<pubDate>Wed, 30 Nov -0001 00:00:00 +0000</pubDate></item>")
    assert Read(wxr(item)).posts[0].published == expected


def test_what_was_not_public_is_counted_and_not_read():
    def hidden(id, **fields):
        return wxr_item(id, "secret", title="secret", comments=[wxr_comment(id, "secret")], **fields)

    statuses = ["draft", "pending", "future", "private", "trash", "in-review"]
    comments = [
        *(wxr_comment(20, "secret", approved=each) for each in ("0", "spam", "trash")),
        wxr_comment(21, "secret", type="order_note"),
        wxr_comment(22, author=EMAIL),
        wxr_comment(23, author=f"Cy ({EMAIL})"),
        wxr_comment(24, author=IP),
    ]
    read = Read(
        wxr(
            *(hidden(id, status=status) for id, status in enumerate(statuses, 1)),
            hidden(7, post_password="secret"),
            hidden(8, post_type="feedback"),
            wxr_item(9, post_type="page", meta={"key": "secret"}, comments=comments),
            author=EMAIL,
        )
    )
    assert read.holds("secret", EMAIL, IP, "ada-login") == []
    (page,) = read.posts
    assert (page.is_page, [each.author for each in page.comments]) == (True, [None, "Cy", None])
    assert read.left_out == {
        ("post", Reason.DRAFT): 2,
        ("post", Reason.SCHEDULED): 1,
        ("post", Reason.PRIVATE): 2,
        ("post", Reason.DELETED): 1,
        ("post", Reason.PASSWORD): 1,
        ("“feedback” item", Reason.NOT_CONTENT): 1,
        ("comment", Reason.ON_UNPUBLISHED): 7,
        **{
            ("comment", reason): 1
            for reason in (Reason.ON_OTHER, Reason.UNAPPROVED, Reason.SPAM, Reason.DELETED, Reason.PRIVATE)
        },
    }


def test_replies_follow_their_parents_and_outlive_those_left_out():
    comments = [
        wxr_comment(4, parent=3),
        wxr_comment(1),
        wxr_comment(2, type="pingback"),
        wxr_comment(3, parent=1, approved="trash"),
        wxr_comment(5, parent=99),
    ]
    (post,) = Read(wxr(wxr_item(1, comments=comments))).posts
    assert [(each.id, each.parent, each.pingback) for each in post.comments] == [
        ("comment-1", None, False),
        ("comment-4", "comment-1", False),
        ("comment-2", None, True),
        ("comment-5", None, False),
    ]


def test_a_login_is_never_the_author_but_version_one_gives_names():
    assert Read(wxr(wxr_item(1, creator="unlisted"))).posts[0].author is None
    before, _, rest = wxr(wxr_item(1, creator="Ada M.")).replace("1.2", "1.0").partition("<wp:author>")
    assert Read(before + rest.partition("</wp:author>")[2]).posts[0].author == "Ada M."


@pytest.mark.parametrize(("access", "restricted"), [("paid_subscribers", True), ("everybody", False)])
def test_a_paid_post_is_marked(access, restricted):
    item = wxr_item(1, meta={"_jetpack_newsletter_access": access})
    assert Read(wxr(item)).posts[0].restricted is restricted


def test_posts_that_share_a_permalink_each_get_a_url_that_finds_them():
    link = f"{SITE}/?p=1"
    items = [wxr_item(id, link=link, post_name=slug) for id, slug in ((1, "a"), (2, "b"), (1, "c"), (1, "a"))]
    read = Read(wxr(*items, wxr_item(3, link="", post_type="page")))
    assert [post.url for post in read.posts] == [link, "?p=2", "?name=c", link, "?page_id=3"]
