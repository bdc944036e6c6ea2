"""What a WACZ holds of withheld, recovered and redacted pages."""

import codecs
import gzip

import pytest

from seedloft.core.folder import Folder
from seedloft.core.settings.file import update_settings
from seedloft.core.text import decode_body
from seedloft.stages.capture import capture
from seedloft.stages.decide import decide
from seedloft.stages.harvest import harvest
from seedloft.stages.importing import import_archives
from seedloft.stages.score import score
from seedloft.stages.withhold import withhold
from support import harbour
from support.blogs import prose
from support.collections import column, share
from support.server import Reply
from support.wacz import Packed
from support.warcs import by_record, head, record, response
from support.web_archive import ARCHIVE, be_an_archive

STORY = "http://news.example/2023/weir-fails"


PAGE = f"<title>The weir fails</title><article><p>{prose('weir')}</p><img src=/weir.png></article>"


RULES = """records_only = true
[records.boats]
select = "li.boat"
next = "a[rel=next]"
fields = { name = "a" }
follow = { select = "a", fields = { owner = "dd" } }
"""


def test_the_pages_of_records_are_packed_but_for_listings_of_a_withheld_one(collection, web):
    harbour.publish(web)
    web.pages["http://harbour.example/Teal.jpg"] = Reply("pixels", content_type="image/jpeg")
    (collection / "rules" / "harbour.example_boats.toml").write_text(RULES, encoding="utf-8")
    harvest(collection, [harbour.HOME])
    listings, details = (column(collection, f"SELECT {url} FROM records") for url in ("url", "details_url"))
    packed = Packed(collection)
    assert {*listings, *details} <= {page["url"] for page in packed.pages}
    assert "http://harbour.example/Teal.jpg" in packed.urls
    withhold(collection, [details[0]], reason="asked")
    after = Packed(collection).urls
    assert not {listings[0], details[0]} & after and set(details[1:]) <= after


def test_a_recovered_seed_is_listed_as_its_copy_and_not_as_the_error_page(collection, web):
    update_settings(Folder(collection), {"capture.recover_dead": True, "capture.recover_from": ARCHIVE})
    image, then = "http://news.example/weir.png", "20231115000000"
    be_an_archive(web, {STORY: {then: Reply(PAGE)}, image: {then: Reply("pixels", content_type="image/png")}})
    web.pages[STORY] = "<title>Page not found</title><h1>Page not found</h1>"
    share(collection, STORY)
    score(collection)
    decide(collection, "accept", [STORY])
    capture(collection)
    packed = Packed(collection)
    [page] = packed.pages
    assert (page["url"], page["ts"], page["title"]) == (STORY, "2023-11-15T00:00:00Z", "The weir fails")
    assert prose("weir") in page["text"]
    assert image in packed.urls and not any(ARCHIVE in url for url in packed.urls if url)


def test_the_images_that_only_a_withheld_imported_page_shows_stay_out(collection, tmp_path):
    other, own, common = (f"http://news.example/{name}" for name in ("other", "weir.png", "logo.png"))
    logo = f'<img src="{common}">'
    pages = {STORY: PAGE + logo, other: logo}
    pages |= {url: Reply(url, content_type="image/png") for url in (own, common)}
    (tmp_path / "old.warc.gz").write_bytes(by_record([response(*page) for page in pages.items()]))
    import_archives(collection, [tmp_path / "old.warc.gz"])
    withhold(collection, [STORY], reason="asked")
    assert Packed(collection).urls == {other, common}


@pytest.mark.parametrize(
    ("content_type", "start", "encoding", "text"),
    [
        ("text/html; charset=windows-1251", "", "cp1251", "Плотина рухнула"),
        ("text/html", "<meta charset=Shift_JIS>", "cp932", "堰が壊れた①"),
        ("text/html; charset=iso-8859-1", "", "ascii", "Le barrage a cédé"),  # written with entities
        ("text/html", "", "utf-16", "Le barrage a cédé"),
        ("text/html; charset=utf-8", "", "utf-8", "Le barrage a cédé"),
    ],
)
def test_a_redacted_page_keeps_its_characters(collection, tmp_path, content_type, start, encoding, text):
    page = f'<html>{start}<p>{text}</p><a href="{STORY}">More</a>'.encode(encoding, "xmlcharrefreplace")
    captured = record("response", "http://other.example/", head(content_type, "200 OK") + page)
    (tmp_path / "old.warc.gz").write_bytes(by_record([captured]))
    import_archives(collection, [tmp_path / "old.warc.gz"])
    withhold(collection, [STORY], reason="asked")
    body = gzip.decompress(Packed(collection).warc).split(b"\r\n\r\n")[2]
    shown = decode_body(body, content_type)
    assert text in shown and STORY not in shown
    assert body.startswith(codecs.BOM_UTF8) == (encoding != "utf-8")
