import json

import pytest
from typer.testing import CliRunner

from seedloft.cli.commands import app
from seedloft.core.errors import UsageError
from seedloft.stages.decide import decide
from seedloft.stages.measures import compare
from seedloft.stages.score import score
from support.collections import new_collection, share
from support.server import redirect


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_measuring_and_comparing(collection, web, tmp_path):
    for name in ("a", "b"):
        prose = f"The river flood came to the town of {name}ville in 2021. " * 15
        web.pages[f"http://{name}.example/story"] = f"<title>Flood {name}</title><p>{prose}"
    web.pages["http://short.example/x1"] = redirect("http://a.example/story")
    others = ["http://b.example/story", "http://c.example/gone", "http://d.example/junk"]
    share(collection, "http://short.example/x1", "http://a.example/story", *others)
    score(collection)
    decide(collection, "reject", ["http://d.example/junk"])
    asked = len(web.asked)

    found = json.loads(run("measures", collection, "--json").stdout)
    whole = found["collection"]
    assert (whole["seeds"], whole["pages_sampled"], whole["audience"]["graded"]) == (3, 2, 2)
    assert whole["topic_distribution"]["river flood came"] == 1
    assert whole["exposure"] == {"looked_up": 0, "archived": None, "shared_again": 1 / 3}
    assert found["post_classes"] == {"P1A1": whole}
    assert "Years named  2021 100%" in run("measures", collection).stdout

    listed = tmp_path / "theirs.txt"
    lines = [
        "http://short.example/x1",
        "https://www.b.example/story/?utm_source=z",
        "ask Bo",
        "e.example/new",
    ]
    listed.write_text("\r\n".join(lines), encoding="utf-16")
    result = run("compare", collection, listed, "--json")
    pages = json.loads(result.stdout)["pages"]
    assert (pages["only_here"], pages["only_there"]) == (["http://c.example/gone"], ["https://e.example/new"])
    assert "line 3" in result.stderr
    assert "Distance: 0.00" in run("compare", collection, collection / "collection.toml").stdout
    assert len(web.asked) == asked


def test_an_empty_collection_and_what_cannot_be_compared(tmp_path):
    empty, other = new_collection(tmp_path / "c"), tmp_path / "other"
    assert "Distance: not known" in run("compare", empty, empty).stdout
    with pytest.raises(UsageError, match="no file or folder"):
        compare(empty, other)
    for content, cause in [(b"nothing here", "no URLs"), (b"PK\x03\x04\0\0a", "not a text file")]:
        other.write_bytes(content)
        with pytest.raises(UsageError, match=cause):
            compare(empty, other)
