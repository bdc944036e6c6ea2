"""Taught rules through later harvests, new layouts and a lost database."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from seedloft.cli.commands import app
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.teach import teach
from seedloft.stages.verify import verify
from support import harbour
from support.collections import column, sql
from support.stages.teaching import Feedless, are_right, lesson

MANUAL = Path(__file__).parents[3] / "docs" / "rules.md"


def test_a_page_that_is_not_held_is_fetched_and_its_rules_serve_the_blog_that_is_harvested_later(
    web, tmp_path
):
    blog = Feedless(web, "http://weir.example/notes/", posts=4)
    blog.sidebar = "".join(f'<a href="{url}">more</a>' for url in blog.urls)
    blog.publish()
    tried = teach(tmp_path, *lesson(blog), dry_run=True, delay=0)
    assert "Tried on 3 other pages" in "".join(tried.summary)
    assert not list(tmp_path.glob("rules/taught/*"))
    teach(tmp_path, *lesson(blog))
    assert web.asked.count(blog.urls[1]) == 1
    assert not any("changed" in note for note in harvest(tmp_path, [blog.home], delay=0).warnings)
    are_right(tmp_path, blog)
    (tmp_path / "collection.duckdb").unlink()
    extract(tmp_path)
    are_right(tmp_path, blog)
    assert not verify(tmp_path).failures


def test_the_manuals_register_is_taught_and_outlives_a_new_layout(web, tmp_path, monkeypatch):
    harbour.publish(web)
    monkeypatch.chdir(tmp_path)
    command, shown = re.search(
        r"(teach harbour .*)\n[^`]*```text\n([^`]*)…", MANUAL.read_text("utf-8")
    ).groups()
    assert shown in CliRunner().invoke(app, [*shlex.split(command), "--delay", "0"]).stdout
    teach(
        "harbour",
        f"{harbour.HOME}heron",
        {"owner": "Odile Marsh", "built": "1961-05-03"},
        records="owners",
        delay=0,
    )
    harvest("harbour", [harbour.HOME], delay=0)
    collection = tmp_path / "harbour"
    names = "SELECT fields ->> 'name' FROM records WHERE record_set = 'boats' ORDER BY place"
    assert column(collection, names) == [name for name, _ in harbour.BOATS]
    assert "Friends of Knot" in column(collection, "SELECT fields ->> 'owner' FROM records")

    harbour.publish(web, boats := [*harbour.BOATS, ("Tern", "6 m")])
    for url, text in web.pages.items():
        web.pages[url] = (
            text.replace('li class="boat"', "div").replace("</li>", "</div>").replace("length", "m")
        )
    assert any("taught of boats was made again" in note for note in harvest("harbour", delay=0).warnings)
    assert column(collection, names) == [name for name, _ in boats]


@pytest.mark.parametrize("first_line", ["records_only = true", ""])
def test_a_lesson_adds_to_the_records_that_a_file_for_the_whole_host_declares(collection, web, first_line):
    harbour.publish(web)
    (collection / "rules" / "harbour.example.toml").write_text(
        f'{first_line}\n[records.marks]\nselect = "li"\nfields.mark = ".mark"'
    )
    harvest(collection, [harbour.HOME])
    told = teach(collection, harbour.HOME, {"name": "Heron", "length": "7.5 m"}, records="boats").summary
    assert told[-1].endswith(harbour.HOME)
    assert not harvest(collection).warnings and not extract(collection).warnings
    counts = "SELECT record_set, count(*) FROM records GROUP BY ALL ORDER BY ALL"
    assert sql(collection, counts) == [("boats", 5), ("marks", 2)]
