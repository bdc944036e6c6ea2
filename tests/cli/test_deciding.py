import pytest
from typer.testing import CliRunner

from seedloft.cli.commands import app
from seedloft.core.errors import UsageError
from support.collections import new_collection, sql

URL = "https://a.example/story"


def run(command, collection, *arguments):
    result = CliRunner().invoke(app, [command, str(collection), *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_every_flag_reaches_the_tables(tmp_path):
    c = new_collection(tmp_path / "c")
    run("decide", c, "add", URL, "--tag", "x,y", "--scope", "host", "--curator", "Ana")
    run("decide", c, "mark", URL, "--note", "Seen", "--untag", "x", "--scope", "auto")
    (sheet := tmp_path / "s.csv").write_text(f"url;decision\n{URL};no\n")
    run("decide", c, "--from", sheet, "--overwrite")
    assert sql(c, "SELECT decision, note, tags, scope FROM seeds") == [("rejected", "Seen", ["y"], None)]
    assert "Undone: rejected 1 seed" in run("decide", c, "undo")
    assert "Ana  added 1 seed" in run("decide", c, "history")
    run("withhold", c, "a.example", "--site", "--until", "2999-01-01", "--reason", "Court \x1b[2Jorder")
    listing = run("withhold", c)
    assert "https://a.example/  until 2999-01-01" in listing and "\x1b" not in listing
    run("withhold", c, URL, "--site", "--lift")
    assert run("withhold", c) == "Nothing is withheld.\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("decide c", "Say what to do"),
        ("decide c accept", "Name the seeds"),
        ("decide c accept --from s.csv", "cannot go with"),
        (f"decide c mark {URL}", "--note"),
        (f"decide c accept {URL} --scope all", "not a crawl scope"),
        (f"withhold c {URL} --site --prefix", "not both"),
        ("withhold c --lift", "Name the .*: seedloft withhold c URL"),
    ],
)
def test_wrong_usage_says_what_to_do(arguments, words):
    with pytest.raises(UsageError, match=words):
        run(*arguments.split())
