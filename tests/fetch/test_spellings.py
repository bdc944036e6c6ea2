"""The quick ways of spelling ids, digests, dates and index keys, against the libraries' own."""

from base64 import b32encode
from datetime import UTC, datetime, timedelta, timezone
from hashlib import sha1
from io import BytesIO
from uuid import RFC_4122, UUID

from hypothesis import example, given
from hypothesis import strategies as st
from surt import surt

from seedloft.archive.cdxj import index_key
from seedloft.archive.record_fields import digest_of, new_record_id, warc_date

LABELS = st.sampled_from(["www", "www2", "wwwx", "a", "b-c", "-", "10", "0x7f", "xn--p1ai", "org"])
STEPS = st.sampled_from(
    ["", ".", "..", ".a", "a.", "A_b", "~x", "1", "%41", "é", "x.ASPX", "(s(a))", "a?B=1"]
)


def test_record_ids_are_distinct_random_uuids():
    ids = {new_record_id() for _ in range(200)}
    assert len(ids) == 200
    for text in ids:
        uuid = UUID(text.strip("<>"))
        assert (f"<{uuid.urn}>", uuid.version, uuid.variant) == (text, 4, RFC_4122)


@given(st.binary(), st.binary())
def test_a_digest_is_sha1_in_base_32(head, body):
    assert digest_of(BytesIO(body), head) == f"sha1:{b32encode(sha1(head + body).digest()).decode()}"


def test_dates_are_in_utc_with_microseconds():
    assert warc_date(datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)) == "2020-01-02T03:04:05.000000Z"
    east = timezone(timedelta(hours=9))
    assert warc_date(datetime(2020, 1, 2, 3, 4, 5, 60, tzinfo=east)) == "2020-01-01T18:04:05.000060Z"


@given(st.lists(LABELS, min_size=1, max_size=4), st.lists(STEPS, max_size=4))
@example(["www", "org"], [])
@example(["www", "www2", "a", "org"], ["A_b", ""])
def test_index_keys_are_surts(labels, steps):
    url = f"https://{'.'.join(labels)}/{'/'.join(steps)}"
    assert index_key(url) == surt(url)
