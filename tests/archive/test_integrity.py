import gzip
import hashlib
import random
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.archive.integrity import record_ranges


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
