import pytest

from seedloft.curate.markup import link


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JAVA\tSCRIPT:x", "data:text/html,x", "//a.example", ""]
)
def test_only_web_urls_become_links(url):
    assert link(url, "<b>\x1b\u202e") == "<bdi>&lt;b&gt;</bdi>"
