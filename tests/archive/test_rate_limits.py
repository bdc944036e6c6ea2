from datetime import UTC, datetime

import pytest

from seedloft.archive.http_messages import HttpHeaders, pause_asked, retry_after


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("7", 7),
        ("Fri, 01 Jan 2021 00:01:00 GMT", 60),
        ("soon", 0),
        ("Fri, 31 Dec 99999999999999999999 23:59:59 GMT", 0),
        ("²", 0),
        (None, 0),
    ],
)
def test_retry_after_in_either_form(header, seconds):
    assert retry_after(header, datetime(2021, 1, 1, tzinfo=UTC)) == seconds


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ("X-Ratelimit-Remaining: 0.0\nX-Ratelimit-Reset: 30", 30),
        ("X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 2021-01-01T00:00:45.000Z", 45),
        ("RateLimit-Remaining: 0\nRateLimit-Reset: 1609459260", 60),
        ("X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 1609459220000", 20),
        ("X-RateLimit-Remaining: 5\nX-RateLimit-Reset: 30", 0),
        ("X-RateLimit-Remaining: 0\nX-RateLimit-Reset: nan", 0),
    ],
)
def test_a_spent_allowance_is_waited_out(headers, seconds):
    head = HttpHeaders(f"HTTP/1.1 200 OK\n{headers}\n\n".encode())
    assert pause_asked(head, datetime(2021, 1, 1, tzinfo=UTC), is_busy=False) == seconds
