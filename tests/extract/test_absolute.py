import random

import pytest

from seedloft.core.urls import web_url
from seedloft.extract.html.absolute import absolute

STARTS = [
    "",
    "/",
    "https://a.example",
    "http://a-b.example/",
    "http://1.2.0x7",
    "http://xn--a.b",
    "HTTP://A.b",
]
PIECES = [*"///aaZ9.-_~%+,=:@?&#\\ 'é", "..", "%2e", "%2E", "%20", ":80"]


@pytest.mark.parametrize(
    "base", ["https://me@blog.example:8443/a/b?c#d", "http://blog.example/", "", "ftp://a/"]
)
def test_the_short_way_gives_what_the_address_parser_gives(base):
    chance = random.Random(0)
    for _ in range(5000):
        address = chance.choice(STARTS) + "".join(chance.choices(PIECES, k=chance.randrange(6)))
        assert absolute(address, base) == web_url(address, base), address
