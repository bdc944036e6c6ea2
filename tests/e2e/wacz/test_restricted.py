"""What was captured with the curator's login is in a WACZ only when asked for."""

import gzip
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from seedloft.curate.replay import replaying
from seedloft.stages.events.exports import WaczEvent
from seedloft.stages.harvest import harvest
from support.blogs import Blog, prose
from support.collections import new_collection
from support.replay import viewer_folder
from support.server import Reply
from support.wacz import Packed

PICTURE = "http://pictures.example/members.png"


def test_members_pages_and_their_pictures_are_for_the_curator_alone(web, tmp_path):
    collection = new_collection(tmp_path / "c", replay__viewer=str(viewer_folder()))
    blog = Blog(web, posts=5, in_feed=2)
    teased, closed = blog.urls[-2:]
    more = f'<p>{(words := prose("members"))}</p><img src="{PICTURE}"></div></div>'
    for url, refusal in ((teased, web.pages[teased]), (closed, Reply("Members only", 403))):
        whole = web.pages[url].replace("</div></div>", more, 1)
        web.pages[url] = lambda asked, whole=whole, refusal=refusal: (
            whole if "Cookie" in asked.headers else refusal
        )
    web.pages[PICTURE] = Reply("pixels", content_type="image/png")
    (cookies := tmp_path / "cookies.txt").write_text("weir.example\tFALSE\t/\tFALSE\t0\tsession\tzebra77\n")
    harvest(collection, [blog.home])
    harvest(collection, [blog.home], cookies=cookies)

    public, whole = Packed(collection), Packed(collection, restricted=True)
    assert words not in gzip.decompress(public.warc).decode() + str(public.pages)
    assert not [record for record in public.records if "Seedloft-Restricted" in record]
    assert {page["url"] for page in public.pages} == {blog.home, *blog.urls} - {closed}
    assert PICTURE in whole.urls - public.urls
    assert public.outcome.of(WaczEvent.RESTRICTED_LEFT_OUT)
    assert words in next(page["text"] for page in whole.pages if page["url"] == closed)

    with replaying(collection, closed) as replay:
        opener = build_opener(ProxyHandler({}))
        with opener.open(replay.address(closed)) as response:
            assert response.status == 200
        with pytest.raises(HTTPError, match="403"):
            opener.open(replay.address().partition("?")[0])
