from io import BytesIO

import pytest

from seedloft.archive.posted_query import posted_query


@pytest.mark.parametrize(
    ("content_type", "body", "query"),
    [
        ("application/x-www-form-urlencoded; charset=utf-8", b"a=1&b=x+y", "a=1&b=x+y"),
        (
            "application/json",
            b'{"q": "a b", "v": {"id": [7, 8], "all": true, "x": ""}}',
            "q=a+b&id=7&id.2_=8&all=true",
        ),
        ("application/json", b"{oops", ""),
        ("text/plain", b'{"a": null}', "a=null"),
        ("text/plain", b"abc", "__wb_post_data=YWJj"),
        (
            "multipart/form-data; boundary=x",
            b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n--x--',
            "a=1",
        ),
        ("application/json", b'{"user": "ada", "password": "hunter2"}', ""),
    ],
)
def test_a_body_becomes_the_query_that_replay_tools_look_for(content_type, body, query):
    request = f"POST /api HTTP/1.1\r\nContent-Type: {content_type}\r\n\r\n".encode() + body
    assert posted_query(BytesIO(request)) == ("POST", query)


def test_a_get_has_none():
    assert posted_query(BytesIO(b"GET / HTTP/1.1\r\n\r\n")) is None
