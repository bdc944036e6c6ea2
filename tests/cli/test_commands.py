import csv
import errno
import json
import re
import shlex
import sys

import pytest
from typer.main import get_command

from seedloft.cli.commands import app
from seedloft.cli.main import main
from seedloft.core.errors import StorageError
from seedloft.stages.collection import disk_errors_explained
from support.collections import dump, new_collection, share, submission

COMMANDS = list(get_command(app).commands)


@pytest.fixture
def seedloft(monkeypatch, capfd, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["seedloft", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capfd.readouterr()

    return run


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(seedloft, command):
    code, out, _ = seedloft(command, "--help")
    assert (code, f"  seedloft {command}" in out) == (0, True)


def test_from_a_thread_to_a_seed_list(seedloft, web, tmp_path):
    web.pages["http://a.example/flood"] = "<meta charset=utf-8><title>=1+1 crue \x1b[2J\u2028é</title>"
    dump(tmp_path / "t.json", submission("a", "http://a.example/flood and http://a.example/cake"))
    for arguments in (
        ["init", "c", "--topic", "flood"],
        ["collect", "c", "t.json"],
        ["score", "c", "--delay", 0],
    ):
        assert seedloft(*arguments)[:2] == (0, "")
    assert seedloft("export", "c", "seeds")[1] == "http://a.example/flood\nhttp://a.example/cake\n"
    assert seedloft("decide", "c", "reject", "a.example/cake")[0] == 0
    (row,) = map(json.loads, seedloft("export", "c", "seeds", "--format", "jsonl")[1].splitlines())
    assert {"url", "variants", "title", "score", "proxies", "post_classes", "decision", "shared_in"} <= set(
        row
    )
    seedloft("export", "c", "seeds", "-o", "seeds.csv")
    with (tmp_path / "seeds.csv").open(encoding="utf-8-sig", newline="") as file:
        (cells,) = csv.DictReader(file)
    assert cells["title"].startswith("'=1+1 crue")
    assert "\x1b" not in cells["title"]
    assert "1 rejected" in seedloft("status", "c")[1]


def share_one(collection, web):
    share(collection, "http://a.example/")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["status", "typo"], 2, "seedloft init typo"),
        (["harvest", "https://blog.example/"], 2, "first argument"),
        (["harvest", "c", "not a blog"], 2, "is not a URL"),
        (["collect", "c/collection.toml", "t.json"], 2, "is a file"),
        (["collect", "c", "absent.json"], 1, "absent.json"),
        (["decide", "c", "keep", "http://a.example/"], 2, "accept, reject or reset"),
        (["decide", "c", "accept", "http://b.example/\x1b[2J"], 1, "not a seed"),
        (["export", "c", "posts", "--format", "txt"], 2, "jsonl"),
        (["export", "c", "posts", "--top", "3"], 2, "among seeds"),
        (["export", "c", "seeds", "-o", "absent/seeds.txt"], 2, "folder that exists"),
        (["export", "c", "seeds", "-o", "c/decisions.jsonl"], 2, "part of the collection"),
        (["export", "c", "seeds", "-o", "seeds.xlsx"], 2, "--format"),
        (["collect", "c", "https://news.example/story"], 2, "put it in a text file"),
        (["collect", "c", "wikipdia:flood"], 2, "Did you mean wikipedia:"),
        (["collect", "c", "wikipedia:"], 2, "in quotes"),
        (["collect", "c", "wikipedia:flood", "--match", "river"], 2, "filter files"),
        (["collect", "c", "wikipedia:flood", "--limit", "0"], 2, "--limit cannot be 0"),
        (["forget", "c"], 2, "--author"),
        (["forget", "c", "--author", "nobody"], 1, "reddit:NAME"),
        (["init", ""], 2, "no name"),
        (["init", "who did it?"], 2, "Choose another"),
        (["init", "either\\or"], 2, "Choose another"),
        (["init", "caf\udce9"], 2, "not in UTF-8"),
        (["export", "c", "seeds", "-o", "."], 2, "is a folder"),
        (["harvest", "c", "absent.opml"], 1, "absent.opml"),
        (["harvest", "c", "a.example", "--since", "01/02/2024"], 2, "2024-03-17"),
        (["harvest", "c", "a.example", "--since", "2024", "--until", "2023"], 2, "before"),
        (["harvest", "c", "a.example", "--exclude", "re:("], 2, "regular expression"),
        (["score", "c", "--delay", "inf"], 2, "seconds"),
    ],
)
def test_a_mistake_gets_a_sentence_and_an_exit_status(seedloft, build_once, arguments, code, words):
    build_once(share_one)
    ended, out, err = seedloft(*arguments)
    assert (ended, out) == (code, "")
    assert words in err
    assert "Traceback" not in err
    assert "\x1b" not in err


def test_an_export_does_not_replace_a_file_that_was_collected(seedloft, collection):
    share(collection, "http://a.example/")
    ended, out, err = seedloft("export", "c", "seeds", "-o", "shared.ndjson")
    assert (ended, out) == (2, "") and "part of the collection" in err and "Traceback" not in err


def test_a_suggested_command_can_be_pasted(seedloft, tmp_path):
    name = "Zoë's flood"
    said = [seedloft("status", name)]
    share(new_collection(tmp_path / name), "http://a.example/")
    said += [
        seedloft("status", name),
        seedloft("harvest", name),
        seedloft("decide", name, "accept", "http://b.example/"),
        seedloft("withhold", name, "--lift"),
    ]
    for _, out, err in said:
        (command,) = re.findall(r"seedloft \w+ [^`\n]+", out + err)
        assert shlex.split(command)[2] == name


def test_seeds_that_are_not_ranked_are_not_passed_off_as_the_best(seedloft, tmp_path):
    share(new_collection(tmp_path / "c"), "http://a.example/", "http://b.example/")
    assert "1 seed is not ranked" in seedloft("export", "c", "seeds", "--top", 1)[2]


@pytest.mark.parametrize(
    ("refused", "named"), [("c/staging/work.lock", "c"), ("c/.report.html.0a1b2c3d.part", "c/report.html")]
)
def test_a_refusal_to_write_names_what_the_user_knows(refused, named):
    with pytest.raises(StorageError, match=re.escape(f"denied ({named})")), disk_errors_explained():
        raise PermissionError(errno.EACCES, "Permission denied", refused)
