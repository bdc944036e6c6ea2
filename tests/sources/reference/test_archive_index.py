import json

import pytest

from seedloft.sources.reference.archive_index import in_cdx, in_timemap

HEADINGS = ["urlkey", "timestamp", "original", "mimetype", "statuscode", "digest", "length"]
ORIGINAL = '<http://a.example/x,y>; rel="original",\n'


def row(status):
    return ["example,a)/404", "20200101000000", "http://a.example/404", "text/html", status, "ABC", "200"]


@pytest.mark.parametrize(
    "write",
    [
        lambda rows: json.dumps([HEADINGS, *rows]),
        lambda rows: json.dumps([HEADINGS, *rows], separators=(",", ":")).replace("],", "],\n"),
        lambda rows: "\n".join(map(" ".join, rows)),
        lambda rows: "\n".join(json.dumps({"timestamp": r[1], "url": r[2], "status": r[4]}) for r in rows),
    ],
)
@pytest.mark.parametrize(
    ("statuses", "archived"),
    [([], False), (["404", "200"], True), (["404", "-"], False), (["-"], True), (["404"] * 50, None)],
)
def test_cdx_in_each_dialect(write, statuses, archived):
    assert in_cdx(write([row(status) for status in statuses])) is archived


@pytest.mark.parametrize(
    ("text", "archived"),
    [
        ("", False),
        (ORIGINAL, False),
        (
            ORIGINAL + '<http://w.example/1>; rel="first memento"; datetime="Sun, 20 Jan 2002 14:25:10 GMT"',
            True,
        ),
        (ORIGINAL + '<http://w.example/1>;datetime="Sun, 20 Jan 2002 14:25:10 GMT";rel=memento', True),
        (ORIGINAL + '<http://w.example/1>; rel="memento"; datetime="Tue, 20 Jan 2999 14:25:10 GMT"', False),
        (ORIGINAL + '<http://w.example/2>; rel="timemap"; from="Sun, 20 Jan 2002 14:25:10 GMT"', True),
    ],
)
def test_timemaps(text, archived):
    assert in_timemap(text) is archived


@pytest.mark.parametrize("text", ['<p id="20200101000000">Temporarily offline', '{"error": "busy"}', "Oops"])
def test_anything_else_is_no_response(text):
    assert (in_cdx(text), in_timemap(text)) == (None, None)
