"""The damage scanner, on a collection's own files and on other crawlers'."""

import gzip
import hashlib
import random
from io import BytesIO
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.archive.scan import raw_records, record_ranges
from support import warcs


def record(name, body, *, origin="one", level=6, payload=None, stored=None):
    block = b"HTTP/1.1 200 OK\r\n\r\n" + body
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:x:{name}>\r\n"
        f"WARC-Warcinfo-ID: <urn:x:{origin}>\r\nWARC-Target-URI: http://a.example/{name}\r\n"
        f"WARC-Block-Digest: sha256:{hashlib.sha256(block).hexdigest()}\r\n"
        f"WARC-Payload-Digest: sha256:{hashlib.sha256(payload or body).hexdigest()}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block.replace(body, stored or body) + b"\r\n\r\n", level, mtime=0)


RECORDS = [record(n, random.Random(n).randbytes(size)) for n, size in enumerate((9, 400, 40_000, 90, 700))]
WHOLE, ENDS = b"".join(RECORDS), list(accumulate(map(len, RECORDS)))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("warcs") / "a.warc.gz"


def kept(path, content, **options):
    path.write_bytes(content)
    parts = list(record_ranges(path, **options))
    assert sum(part.length for part in parts) == len(content)
    return [content[part.offset : part.offset + part.length] for part in parts if not part.fault]


@given(st.integers(0, 4), st.floats(0, 1), st.integers(0, 900), st.binary(max_size=300))
def test_damage_costs_only_the_records_that_it_touches(path, victim, where, removed, put):
    start = ENDS[victim] - round(where * len(RECORDS[victim]))
    found = kept(path, WHOLE[:start] + put + WHOLE[start + removed :])
    spans = zip(RECORDS, ENDS, strict=True)
    assert {each for each, end in spans if end <= start or end - len(each) >= start + removed} <= {*found}
    assert {gzip.decompress(each) for each in found} <= {gzip.decompress(each) for each in RECORDS}


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"stored": b"otter"}, "its block digest is wrong"),
        ({"payload": b"otter"}, "its payload digest is wrong"),
        ({"stored": b"heron and otter"}, "it is longer than its header says"),
    ],
)
def test_a_record_edited_and_compressed_again_is_named(path, change, fault):
    path.write_bytes(RECORDS[0] + record("edited", b"heron", **change) + RECORDS[1])
    (bad,) = [part for part in record_ranges(path) if part.fault]
    assert (bad.offset, bad.url, bad.fault) == (ENDS[0], "http://a.example/edited", fault)


def test_a_captured_warc_does_not_pass_for_records_of_the_file(path):
    outer = record("download", record("inner", b"heron", origin="another"), level=0)
    content = RECORDS[0] + b"\0\0" + outer[2:] + RECORDS[1]
    assert kept(path, content, lengths={ENDS[0]: len(outer)}) == RECORDS[:2]


@pytest.mark.parametrize("member", [b"", gzip.decompress(RECORDS[0]) * 2], ids=["no record", "two records"])
def test_a_gzip_member_must_hold_exactly_one_record(path, member):
    assert kept(path, RECORDS[1] + gzip.compress(member) + RECORDS[3]) == [RECORDS[1], RECORDS[3]]


FORMS = {"plain": b"".join, "by record": warcs.by_record, "whole": lambda all: gzip.compress(b"".join(all))}
blocks = st.binary(max_size=60) | st.sampled_from(
    [b"\r\n\r\n", b"WARC/1.0\r\n", b"\x1f\x8b\x08", b"x" * 70_000]
)


def made(all_blocks):
    return [
        warcs.record("response", "http://a.example/", block, Record_ID=f"<urn:x:{number}>")
        for number, block in enumerate(all_blocks)
    ]


def split_up(data):
    whole, damage = [], []
    for one in raw_records(BytesIO(data)):
        content = b"".join(one.parts)
        if one.fault:
            damage.append(one.offset)
        else:
            whole.append(content)
    return whole, damage


@given(st.lists(blocks, min_size=1, max_size=4), st.sampled_from(sorted(FORMS)))
def test_records_come_back_byte_for_byte(all_blocks, form):
    records = made(all_blocks)
    assert split_up(FORMS[form](records)) == (records, [])


@pytest.mark.parametrize("form", ["plain", "by record"])
def test_a_file_cut_anywhere_gives_its_whole_records_and_the_offset_of_the_cut_one(form):
    records = made([b"first", b"second", b"third"])
    data = FORMS[form](records)
    starts = [0, *accumulate(len(FORMS[form]([one])) for one in records)]
    blank_lines = 4 if form == "plain" else 0
    for cut in range(starts[1] + 1, starts[2] - blank_lines):
        assert split_up(data[:cut]) == (records[:1], [starts[1]])
        assert split_up(data[:cut] + data[starts[2] :])[0][-1] == records[2]


@pytest.mark.parametrize("form", ["plain", "by record"])
def test_records_after_a_changed_byte_are_kept(form):
    records = made([b"first", bytes(range(256)) * 2, b"third"])
    data = bytearray(FORMS[form](records))
    start, end = len(FORMS[form](records[:1])), len(FORMS[form](records[:2]))
    data[end - 30] ^= 0x55
    assert split_up(bytes(data)) == ([records[0], records[2]], [start])


@given(st.binary(max_size=200), st.sampled_from([b"", b"WARC/1.0\r\n", b"\x1f\x8b\x08"]))
def test_noise_gives_no_record(noise, start):
    assert split_up(start + noise)[0] == []
