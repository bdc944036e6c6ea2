import pytest

from seedloft.extract.html.document import Document
from seedloft.extract.sites.labels import has_adult_label

RTA = "RTA-5042-1996-1400-1577-RTA"


@pytest.mark.parametrize(
    ("html", "is_adult"),
    [
        (f'<META NAME="RATING" CONTENT="{RTA}">', True),
        (f'<meta http-equiv="Rating" content="{RTA.lower()}">', True),
        ('<meta name=rating content=general><meta name=rating content=" Mature ">', True),
        ('<meta name="rating" content="adult, explicit">', True),
        ('<meta name="rating" content="safe for kids">', False),
        ('<meta name="rating" content="young adult">', False),
        ('<meta name="rating" content><meta itemprop="contentRating" content="adult">', False),
        (f'<meta name="description" content="How to use {RTA}"><meta name=keywords content=adult>', False),
        (f"<!-- <meta name=rating content=adult> --><p>&lt;meta name=rating content={RTA}&gt;", False),
    ],
)
def test_only_a_label_counts(html, is_adult):
    assert has_adult_label(Document("http://mill.example/", html.encode())) is is_adult
