import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seedloft.cli.demo import story
from seedloft.cli.demo.run import MARKER, run_demo
from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.progress import SILENT
from seedloft.core.settings.file import update_settings
from seedloft.stages.init import init

COMMAND = str(Path(sys.executable).with_name("seedloft"))


def someones_notes(path):
    path.mkdir()
    (path / "notes.txt").write_text("mine")


def a_file(path):
    path.write_text("mine")


def a_demo_put_to_real_use(path):
    init(path)
    (path / MARKER).touch()
    update_settings(Folder(path), {"blogs": ["http://mine.example/"]})


@pytest.mark.parametrize("make", [someones_notes, a_file, init, a_demo_put_to_real_use])
def test_the_demo_leaves_other_things_alone(make, tmp_path, monkeypatch):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect"))
    make(tmp_path / "taken")
    before = contents()
    with pytest.raises(UsageError, match="something other than a demo"):
        run_demo(tmp_path / "taken", SILENT)
    assert contents() == before


class Demo:
    def __init__(self, folder):
        self.folder = folder
        self.output = self.seedloft("demo", "my demo")

    def seedloft(self, *arguments):
        variables = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
        variables["PREFECT_HOME"] = str(self.folder / "prefect")
        done = subprocess.run(
            [COMMAND, *arguments], cwd=self.folder, env=variables, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout if arguments[0] == "export" else done.stdout + done.stderr

    def rows(self, table):
        lines = self.seedloft("export", "my demo", table, "--format", "jsonl").splitlines()
        return [json.loads(line) for line in lines]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Demo(tmp_path_factory.mktemp("demo"))


@pytest.mark.slow
def test_seeds_are_merged_classed_and_ranked(demo):
    seeds = demo.rows("seeds")
    assert len(seeds) == 10
    assert {name for seed in seeds for name in seed["post_classes"]} == {"P1A1", "PnA1", "P1An", "PnAn"}
    assert "kettle-embankment-breached" in seeds[0]["url"] and seeds[0]["url"] in demo.output
    assert len(seeds[0]["variants"]) == 2
    [rescue] = [seed for seed in seeds if "osier-court" in seed["url"]]
    assert "http://lnk.example/x7Qp" in rescue["variants"]
    assert {seed["url"] for seed in seeds[-2:]} == {
        "http://senn-volunteers.example/rota",
        "http://tin-and-tray.example/recipes/oat-biscuits",
    }


@pytest.mark.slow
def test_every_blog_post_is_extracted_as_it_was_written(demo):
    written = {blog.link(post): post for blog in story.blogs() for post in blog.posts}
    found = {row["url"]: row for row in demo.rows("posts")}
    assert found.keys() == written.keys()
    for url, post in written.items():
        row = found[url]
        assert (row["title"], row["author"]) == (post.title, post.author)
        assert row["published"].startswith(post.published.date().isoformat())
        assert row["text"].startswith(post.text[:20]) and row["text"].endswith(post.text.strip()[-20:])


@pytest.mark.slow
def test_a_second_run_adds_no_duplicates(demo):
    def addresses():
        return [sorted(row["url"] for row in demo.rows(table)) for table in ("seeds", "posts")]

    before = addresses()
    demo.seedloft("demo", "my demo")
    assert addresses() == before


@pytest.mark.slow
def test_the_suggested_commands_work_once_the_web_is_gone(demo):
    suggested = demo.output.partition("Try next:")[2].splitlines()
    commands = [shlex.split(line) for line in suggested if line.startswith("  ")]
    assert {command[1] for command in commands} == {"review", "report", "status", "export", "decide"}
    for command in commands:
        assert shutil.which(command[0])
        # The notebook runs until it is stopped, and has tests of its own.
        demo.seedloft(*command[1:], *["--help"] * (command[1] == "review"))
    assert "Kettle embankment" in (demo.folder / "my demo" / "report.html").read_text(encoding="utf-8")
    assert (demo.folder / "my demo" / "posts.jsonl").stat().st_size
    assert len(demo.rows("seeds")) == 9
    demo.seedloft("decide", "my demo", "reset", "http://tin-and-tray.example/recipes/oat-biscuits")
