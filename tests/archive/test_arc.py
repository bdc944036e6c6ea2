import gzip
from io import BytesIO

import pytest
from warcio.archiveiterator import ArchiveIterator

from seedloft.archive.scan import raw_records
from support.warcs import arc_record, arc_records, by_record, head

PAGES = {f"http://weir.example/{n}": f"<p>Page {n}\n\nof the flood\n" * 9 for n in range(4)}
PACKINGS = {"plain": b"".join, "by record": by_record, "whole": lambda all: gzip.compress(b"".join(all))}


def scanned(data):
    """The whole records as warcio reads them once they are converted, and the faults."""
    whole, faults = [], []
    for record in raw_records(BytesIO(data)):
        written = b"".join(record.parts)
        if record.fault:
            faults.append(record.fault)
            continue
        read = next(ArchiveIterator(BytesIO(written), check_digests="raise"))
        whole.append((dict(read.rec_headers.headers), read.content_stream().read()))
    return whole, faults


def pages(whole):
    return {fields["WARC-Target-URI"]: body.decode() for fields, body in whole if "WARC-Target-URI" in fields}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("packing", PACKINGS)
def test_records_become_responses_with_the_same_ids_however_they_are_packed(packing, version):
    whole, faults = scanned(PACKINGS[packing](arc_records(PAGES, version)))
    assert (pages(whole), faults) == (PAGES, [])
    assert [fields["WARC-Type"] for fields, _ in whole] == ["warcinfo", *["response"] * 4]
    assert (whole[1][0]["WARC-Date"], whole[1][0]["WARC-IP-Address"]) == ("2004-05-06T07:08:09Z", "192.0.2.7")
    ids = [fields["WARC-Record-ID"] for fields, _ in whole[1:]]
    assert ids == [fields["WARC-Record-ID"] for fields, _ in scanned(b"".join(arc_records(PAGES)))[0][1:]]
    assert len({*ids}) == 4


def test_untidy_lines_of_old_crawls_are_read():
    records = [
        arc_record("http://weir.example/a b/é", head() + b"one", "text/html; charset=x", "199901020304"),
        arc_record("http://weir.example/old", b"<p>From before HTTP/1.0", "text/html"),
        arc_record("dns:weir.example", b"20040506070809\nweir.example. 300 IN A 192.0.2.7", "text/dns"),
    ]
    whole, faults = scanned(b"".join(records))
    assert not faults
    assert [(f["WARC-Type"], f["WARC-Target-URI"], f["WARC-Date"][:16]) for f, _ in whole] == [
        ("response", "http://weir.example/a%20b/%C3%A9", "1999-01-02T03:04"),
        ("resource", "http://weir.example/old", "2004-05-06T07:08"),
        ("resource", "dns:weir.example", "2004-05-06T07:08"),
    ]
    assert (whole[1][0]["Content-Type"], whole[1][1]) == ("text/html", b"<p>From before HTTP/1.0")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_short_gives_the_records_before_the_cut(pack):
    *before, last = map(pack, arc_records(PAGES))
    for size in range(1, len(last) - 1, 7):
        whole, faults = scanned(b"".join(before) + last[:size])
        assert (pages(whole), faults[0]) == (dict([*PAGES.items()][:3]), "it is cut short")


def test_a_record_that_lost_bytes_never_takes_in_part_of_the_next():
    records = arc_records(PAGES)
    others = {url: page for url, page in PAGES.items() if not url.endswith("/1")}
    for lost in range(2, 190):
        damaged = records[2][:110] + records[2][110 + lost :]
        whole, faults = scanned(b"".join([*records[:2], damaged, *records[3:]]))
        assert faults and pages(whole) == others, lost


def test_a_page_that_quotes_a_record_is_no_damage():
    quoting = {"http://weir.example/arc": f"<pre>\n{arc_records(PAGES)[1].decode()}</pre>"} | PAGES
    whole, faults = scanned(b"".join(arc_records(quoting)))
    assert (pages(whole), faults) == (quoting, [])


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_damaged_first_record_spoils_no_other(pack):
    first, *others = map(pack, arc_records(PAGES))
    whole, faults = scanned(first[:4] + b"\xff" * 30 + first[34:] + b"".join(others))
    assert faults and pages(whole) == PAGES
