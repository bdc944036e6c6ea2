from pathlib import Path

import pytest

from seedloft.core.privacy.redaction import redact
from seedloft.core.privacy.withholding import Withheld
from seedloft.core.urls.identity import page_key
from seedloft.curate.panels.overview import Redactor


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Lost https://www.hush.example/a: 404.", "Lost (a URL that is not shown): 404."),
        ("moved (to http://shop.example/boots)", "moved (to (a URL that is not shown))"),
        ("Lost http://me:secret@a.example/x.", "Lost http://a.example/x."),
        ("No /srv/flood/a.json at http://a.example/srv/flood/", "No a.json at http://a.example/srv/flood/"),
    ],
)
def test_messages_are_passed_on_without_what_is_private(message, shown):
    rejected = {page_key("http://shop.example/boots")}
    assert (
        Redactor(Withheld([("site", "hush.example")]), rejected, [Path("/srv/flood")]).redact(message)
        == shown
    )


@pytest.mark.parametrize("url", ["http://a.example/Weir_(river)", "http://a.example/?f[0]=x&g[]"])
@pytest.mark.parametrize("text", ["See {}.", "missed {}: HTTP 500", "“{}”", "[{}] or (at {})"])
def test_a_url_with_brackets_is_hidden_wherever_it_stands(url, text):
    held, text = Withheld([("page", page_key(url))]), text.replace("{}", url)
    assert "a.example" not in redact(text, held) + Redactor(held).redact(text)
    assert redact(other := text.replace("a.example", "b.example"), held) == other
