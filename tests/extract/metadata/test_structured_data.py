import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.metadata.structured_data import has_readable_microdata, raw_markup

CHAIN = "".join(f'<b itemscope id=a{n} itemprop=x itemref="a{n + 1} a{n + 2}"></b>' for n in range(60))


def page(html):
    return Document("http://weir.example/", html.encode())


@pytest.mark.parametrize(
    "html",
    [
        "<div itemscope itemprop=a>" * 250,
        "<div itemscope itemprop='a b c d'>" * 9,
        CHAIN,
        "<b itemscope></b>" * 1001,
    ],
)
def test_microdata_that_would_stall_extruct_is_passed_over(html):
    assert not has_readable_microdata(page(html).tree)


def test_nested_items_and_a_reference_are_read():
    html = "<p id=b><i itemprop=name>Ice</i></p><div itemscope itemref=b><p itemscope itemprop=author></div>"
    assert raw_markup(page(html))["microdata"][0]["properties"].keys() == {"name", "author"}
