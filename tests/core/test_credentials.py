import pytest

from seedloft.core.privacy.credentials import is_login_form, json_without_tokens


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("name=ann&pass=zebra", True),
        ("ctl00$Login$Password=zebra", True),
        ("a=1&" + "ctl00%24" * 9 + "Password=zebra", True),
        ('{"n": 1, "api_key": "zebra"}', True),
        ('Content-Disposition: form-data; name="pwd"', True),
        ("q=password&compass=north&pageToken=2", False),
    ],
)
def test_a_login_form_is_known_by_its_fields(body, expected):
    assert is_login_form(body) == expected


def test_json_loses_its_tokens_and_keeps_its_words():
    words = '{"password":"Password","accessToken":"访问令牌","credentials":"PhD","words":[{"token":"river"}]}'
    assert json_without_tokens(words) == words
    masked = json_without_tokens('{"access_token": "zebra", "token": "zebra1f8e7d6c5b4a392", "n": "1"}')
    assert "zebra" not in masked and masked.endswith('"n": "1"}')
