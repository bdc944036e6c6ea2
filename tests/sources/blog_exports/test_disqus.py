import pytest

from seedloft.core.models.blog_exports import ExportedSite, ExportedThread, Reason
from seedloft.core.models.blogs import Comment
from support.xml_exports import EMAIL, IP, SITE, Read, disqus, disqus_post, disqus_thread

POST = f"{SITE}/ebb/"


def test_only_approved_comments_are_read_and_only_threads_that_have_some():
    link = '<a href="https://disq.us/url?url=https%3A%2F%2Fa.example%2Flong">https://a.example/l...</a>'
    read = Read(
        disqus(
            disqus_thread(1, POST),
            disqus_thread(2, f"{SITE}/empty/", title="secret"),
            disqus_thread(3, f"{SITE}/spam/", title="secret"),
            disqus_thread(4, f"{SITE}/gone/", is_deleted=True),
            disqus_post(12, 1, f"<p>See</p><p>{link}</p>", parent=11, author=EMAIL),
            disqus_post(10, 1),
            disqus_post(11, 1, "secret", parent=10, flag="isDeleted"),
            disqus_post(13, 3, "secret", flag="isSpam"),
            disqus_post(16, 1, "secret", flag="isSpam").replace(">true<", ">tr\ufffde<"),
            disqus_post(14, 4, "secret"),
            disqus_post(15, "", "secret"),
        )
    )
    time = "2020-03-02T09:00:00+00:00"
    comments = (
        Comment(id="10", text="Well said.", author="Ben", published=time),
        Comment(id="12", text="See\n\nhttps://a.example/long", parent="10", published=time),
    )
    assert read.site == ExportedSite(url=None)
    assert read.threads == [ExportedThread(url=POST, service="Disqus", comments=comments, title="A post")]
    assert read.holds("secret", EMAIL, IP) == []
    reasons = {Reason.DELETED: 2, Reason.SPAM: 2, Reason.NO_URL: 1}
    assert read.left_out == {("comment", reason): count for reason, count in reasons.items()}


@pytest.mark.parametrize(
    "link",
    [
        "http://tides.example/ebb/?utm_source=feed#more",
        "http://localhost:4000/ebb/",
        "https://tides-example.translate.goog/ebb/?_x_tr_sl=en",
        f"https://proxy.example/go.php?u={POST}",
        f"{POST}?preview=true&preview_id=4&preview_nonce=secret",
    ],
)
def test_threads_of_one_post_are_one(link):
    read = Read(
        disqus(
            disqus_thread(1, POST),
            disqus_thread(2, link),
            disqus_thread(3, f"{SITE}/flood/"),
            disqus_post(10, 1),
            disqus_post(11, 2),
        )
    )
    assert [(each.url, len(each.comments)) for each in read.threads] == [(POST, 2)]


def test_a_comment_whose_thread_is_missing_is_kept_under_the_threads_number():
    (thread,) = Read(disqus(disqus_thread(1, POST), disqus_post(10, 99))).threads
    assert thread.url == "https://disqus.com/api/3.0/threads/details.json?thread=99"
    assert [each.id for each in thread.comments] == ["10"]


def test_a_preview_gives_neither_its_key_nor_the_title_of_the_draft():
    link = f"{SITE}/?p=4&preview=true&preview_nonce=secret"
    (thread,) = Read(disqus(disqus_thread(1, link, title="secret"), disqus_post(10, 1))).threads
    assert (thread.url, thread.title) == (f"{SITE}/?p=4", None)


def test_spellings_of_the_blogs_host_are_one_blog_and_other_hosts_stay():
    links = [POST, f"{SITE}/a/", "http://www.tides.example/b/", "https://other.example/c/"]
    read = Read(disqus(*(disqus_thread(id, url) + disqus_post(id, id) for id, url in enumerate(links, 1))))
    assert [each.url for each in read.threads] == [*links[:2], f"{SITE}/b/", links[3]]
