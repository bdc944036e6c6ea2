import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from seedloft.cli.commands import app
from seedloft.core.errors import SourceError, UsageError
from seedloft.stages.extract import extract
from seedloft.stages.harvest import harvest
from seedloft.stages.teach import teach
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from support import harbour
from support.blogs import Blog, prose
from support.collections import column, sql

MANUAL = Path(__file__).parents[3] / "docs" / "rules.md"


class Feedless(Blog):
    """Its markup gives every post the wrong title."""

    def publish(self):
        self.head = '<meta property="og:title" content="Notes from the weir">'
        super().publish()
        del self.web.pages[f"{self.home}feed/"]


def lesson(blog):
    entry = blog.entries[1]
    return blog.url(entry), {"title": entry.title, "body": prose(entry.number)[:40], "by": "Ines Marlow"}


def are_right(collection, blog):
    found = sql(
        collection, "SELECT title, text, fields ->> 'by', sources.title, sources.body FROM blog_posts"
    )
    texts = {e.title: f"{prose(e.number)}\n\n{prose(-e.number - 1)}" for e in blog.entries}
    assert sorted(found) == sorted((*post, "Ines Marlow", "taught", "taught") for post in texts.items())


def test_a_blog_is_taught_from_the_archive_and_again_when_its_theme_changes(web, collection):
    blog = Feedless(web, posts=5)
    harvest(collection, [blog.home])
    web.hits.clear()
    outcome = teach(collection, *lesson(blog))
    assert not web.hits
    assert "Tried on 4 other pages: found title on 4, body on 4 and by on 4." in outcome.summary
    are_right(collection, blog)

    blog.classes = ("banner", "words")
    blog.write()
    blog.publish()
    notes = harvest(collection).warnings
    assert any("What you taught of body and title was made again" in note for note in notes)
    are_right(collection, blog)
    assert not sql(collection, "FROM failed_checks")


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


def test_what_cannot_be_taught_saves_nothing(web, collection):
    url, examples = lesson(Feedless(web, posts=2))
    with pytest.raises(SourceError, match="HTTP 404"):
        teach(collection, f"{url}gone", examples)
    with pytest.raises(UsageError, match="nearest text is “Ines Marlow”"):
        teach(collection, url, examples | {"by": "Inez Marlow"})
    withhold(collection, [url], reason="asked for")
    with pytest.raises(SourceError, match="withheld"):
        teach(collection, url, examples)
    assert not list(collection.glob("rules/taught/*"))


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


def test_a_lesson_on_a_table_with_spans_warns_of_them(collection, web):
    web.pages[harbour.HOME] = (
        "<table><tr><td rowspan=2>Monday<td>4.5<td>calm<tr><td>4.7<td>rough"
        "<tr><td>Friday<td>3.9<td>calm</table>"
    )
    (warning,) = teach(collection, harbour.HOME, {"day": "Monday", "high": "4.5"}, records="tides").warnings
    assert "span rows or columns" in warning
