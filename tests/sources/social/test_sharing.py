import pytest

from seedloft.core.models.social import Link, Post, PostKind
from seedloft.core.privacy.withholding import Withheld
from seedloft.sources.social.sharing import Confidential, linking_to, one_for_each_thread, page_to_look_up

STORY = "https://news.example/story?id=4"
CONFIDENTIAL = Confidential(Withheld([("site", "gone.example")]), {"club.example/minutes"}, {"wiki.example"})


@pytest.mark.parametrize(
    "url",
    [
        "https://www.gone.example/a",
        "http://www.club.example/minutes/",
        "https://wiki.example/a",
        "http://203.0.114.9/a",
        "http://[2606:4700::1]/a",
        "http://files/a",
        "http://files.corp/a",
        "https://intranet.library.example/a",
        "https://news.example:8443/a",
        "https://ann:barley@news.example/a",
        "https://news.example/a?access_token=Zx81kkQ0pLm3vB7d",
        "https://web.archive.org/web/2020/http://files.corp/a",
        "https://www.google.com/url?q=https%3A%2F%2Fgone.example%2Fa",
    ],
)
def test_a_confidential_url_is_never_asked_for(url):
    assert page_to_look_up(url, [], CONFIDENTIAL) is None
    assert page_to_look_up(STORY, [url], CONFIDENTIAL).spellings == (STORY,)


def test_two_spellings_are_asked_for_without_their_tracking_parameters():
    variants = [f"{STORY}&fbclid=1", "http://www.news.example/story?id=4", "http://m.news.example/story?id=4"]
    page = page_to_look_up(f"{STORY}&utm_source=mail", variants, CONFIDENTIAL)
    assert page.spellings == (STORY, "http://www.news.example/story?id=4")


def hit(name, thread, *urls, **more):
    links = tuple(map(Link, urls))
    return Post(id=name, platform="x", kind=PostKind.REPLY, thread_id=thread, links=links, **more)


def test_only_new_hits_that_link_to_the_page_are_taken_and_lists_come_first():
    page = page_to_look_up(STORY, ["https://short.example/x"], CONFIDENTIAL)
    hits = [
        hit("near", "1", f"{STORY}1"),
        hit("plain", "2", "http://www.news.example/story/?id=4&utm_medium=x"),
        hit("same thread", "2", STORY),
        hit("list", "3", "https://short.example/x", "https://b.example/", "https://c.example/"),
        hit("held", "4", STORY, replies=90),
    ]
    assert [post.id for post in one_for_each_thread(linking_to(page, hits), {"held"})] == ["list", "plain"]
