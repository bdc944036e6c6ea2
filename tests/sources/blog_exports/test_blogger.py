from seedloft.core.models.blog_exports import ExportedSite, Reason
from support.xml_exports import EMAIL, SITE, Read, blogger, blogger_entry, takeout, takeout_entry

SETTINGS = (
    "blog_admin_permission,blog_description,blog_subdomain,blog_time_zone,blog_read_access_mode\n"
    f'{EMAIL},"two\nlines",tides,Europe/Madrid,PUBLIC\n'
)


def thread(post):
    return [(each.id, each.parent, each.text) for each in post.comments]


def test_the_old_export_gives_published_entries_with_their_comments():
    label = "<category scheme='http://www.blogger.com/atom/ns#' term='Sea'/>"
    removed = "<gd:extendedProperty name='blogger.contentRemoved' value='true'/>"
    read = Read(
        blogger(
            blogger_entry("BLOG_LOCALE", "settings", "en_GB"),
            blogger_entry("BLOG_SEND_EMAIL", "settings", EMAIL),
            blogger_entry(12, "comment", "No.", on=1, answers=11),
            blogger_entry(1, body="<b>High</b><!-- secret --> water", rest=label),
            blogger_entry(2, body="secret", is_draft=True),
            blogger_entry(3, "page"),
            blogger_entry(10, "comment", "Yes<br />indeed", on=1),
            blogger_entry(11, "comment", "secret", on=1, answers=10, rest=removed),
            blogger_entry(13, "comment", "secret", on=2),
            blogger_entry(14, "comment", "secret", on=99),
            blogger_entry(15, "comment", "Hello", on=3, author=EMAIL),
        )
    )
    assert read.site == ExportedSite(url=f"{SITE}/", title="Tides", language="en-GB")
    post, page = read.posts
    assert (post.url, post.html, post.tags) == (f"{SITE}/2020/03/1.html", "<b>High</b> water", ("Sea",))
    assert (post.author, post.published) == ("Ada Marsh", "2020-03-01T09:30:00+01:00")
    assert thread(post) == [("c10", None, "Yes\nindeed"), ("c12", "c10", "No.")]
    assert (page.is_page, post.is_page, thread(page)) == (True, False, [("c15", None, "Hello")])
    assert read.holds("secret", EMAIL) == []
    assert read.left_out == {
        ("setting", Reason.NOT_CONTENT): 2,
        ("post", Reason.DRAFT): 1,
        **{("comment", reason): 1 for reason in (Reason.DELETED, Reason.ON_UNPUBLISHED, Reason.NO_POST)},
    }


def test_a_takeout_takes_its_address_and_zone_from_its_settings():
    feed = takeout(
        takeout_entry(11, "COMMENT", "No.", parent=1, inReplyTo=10),
        takeout_entry(10, "COMMENT", "Yes", parent=1),
        takeout_entry(12, "COMMENT", "secret", parent=1, status="SPAM_COMMENT"),
        takeout_entry(13, "COMMENT", "secret", parent=2),
        takeout_entry(1),
        takeout_entry(2, body="secret", status="DRAFT"),
        takeout_entry(3, body="secret", status="SCHEDULED"),
        takeout_entry(4, body="secret", trashed="2021-01-01T00:00:00Z"),
        takeout_entry(5, "PAGE", filename=""),
    )
    read = Read(feed, "feed.atom", settings_csv=SETTINGS)
    assert read.site == ExportedSite(url="https://tides.blogspot.com/", title="Tides")
    post, page = read.posts
    assert (post.url, post.published, post.restricted) == (
        "2020/03/1.html",
        "2020-03-02T00:30:00+01:00",
        False,
    )
    assert thread(post) == [("c10", None, "Yes"), ("c11", "c10", "No.")]
    assert (page.url, page.is_page) == ("feeds/pages/default/5", True)
    assert read.holds("secret", EMAIL, "lines") == []
    assert read.left_out == {
        **{("post", reason): 1 for reason in (Reason.DRAFT, Reason.SCHEDULED, Reason.DELETED)},
        **{("comment", reason): 1 for reason in (Reason.SPAM, Reason.ON_UNPUBLISHED)},
    }
    alone = Read(feed, "feed.atom")
    assert (alone.site.url, alone.posts[0].published) == (None, "2020-03-01T23:30:00+00:00")


def test_the_posts_of_a_blog_for_invited_readers_are_restricted():
    old = Read(blogger(blogger_entry("BLOG_READ_ACCESS_MODE", "settings", "MEMBERS"), blogger_entry(1)))
    new = Read(takeout(takeout_entry(1)), settings_csv=SETTINGS.replace("PUBLIC", "MEMBERS"))
    assert [old.posts[0].restricted, new.posts[0].restricted] == [True, True]


def test_a_blog_that_only_its_authors_could_read_is_left_out():
    old = Read(blogger(blogger_entry("BLOG_READ_ACCESS_MODE", "settings", "AUTHORS"), blogger_entry(1)))
    new = Read(takeout(takeout_entry(1)), settings_csv=SETTINGS.replace("PUBLIC", "AUTHORS"))
    assert [(read.posts, read.left_out["post", Reason.PRIVATE]) for read in (old, new)] == [([], 1)] * 2


def test_damage_is_told_once_though_the_file_is_read_twice():
    read = Read(takeout(takeout_entry(1), takeout_entry(2))[:-40])
    assert len(read.posts) == 1
    assert read.damage == ["it is cut short in <entry> number 2, which starts at line 5"]
