"""`seedloft demo`: the real flow on the made-up web."""

import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ...core.errors import SeedloftError, UsageError
from ...core.files import write_whole
from ...core.folder import Folder
from ...core.progress import Outcome, Progress
from ...core.settings.file import read_settings, update_settings
from ...curate.exports import seed_rows
from ...flows.environment import environment, named_server
from ...flows.launch import run_pipeline
from ...stages.browser_check import can_render
from ...stages.collection import disk_errors_explained
from ...stages.init import init
from . import story
from .pages import web_pages
from .proxy import serving
from .threads import thread_files

TOP_SEEDS = 5
MARKER = "ABOUT-THIS-DEMO.txt"
ABOUT = "`seedloft demo` made this collection. The flood, the town, the people and the sites are invented.\n"
WITH_A_BROWSER = "With Chrome, Edge or Chromium, the demo would also harvest a blog that scripts draw."


def run_demo(directory: Path, progress: Progress) -> Outcome:
    directory, plain, drawn = directory.expanduser(), story.blogs(), story.script_drawn_blog()
    folder = Folder(directory)
    with disk_errors_explained():
        _prepare(folder, story.discussion(), [blog.url for blog in (*plain, drawn)])
        has_browser = _has_browser(folder, progress)
        blogs = [*plain, drawn] if has_browser else plain
        update_settings(folder, {"blogs": [blog.url for blog in blogs]})
    progress.say("Archiving an invented flood from a made-up web on this machine. No real site is contacted.")
    with (
        serving(web_pages(story.news(), blogs), unproxied=urlsplit(named_server() or "").hostname or ""),
        environment({} if has_browser else {"SEEDLOFT_BROWSER": "none"}),
    ):
        # The delay is not saved as a setting, or it would apply to real sites added to the folder later.
        outcome = run_pipeline(directory, delay=0, progress=progress)
    if outcome.failures:
        return outcome
    done = outcome.summary if has_browser else [*outcome.summary, WITH_A_BROWSER]
    return replace(outcome, summary=_closing_summary(directory, list(seed_rows(directory)), done))


def _has_browser(folder: Folder, progress: Progress) -> bool:
    try:
        return can_render(read_settings(folder).fetch)
    except SeedloftError as error:
        progress.say(f"{error} The demo goes on without a browser.")
        return False


def _prepare(folder: Folder, discussion: story.Discussion, blogs: list[str]) -> None:
    directory = folder.root
    files = {f"threads/{name}": content for name, content in thread_files(discussion).items()}
    if not _is_free_for_demo(folder, {*files, *blogs}):
        raise UsageError(
            f"{directory} holds something other than a demo, so it was left alone. "
            "Name a new or empty folder: seedloft demo DIR"
        )
    (directory / "threads").mkdir(parents=True, exist_ok=True)
    (directory / MARKER).write_text(ABOUT, encoding="utf-8")
    for name, content in files.items():
        write_whole(directory / name, content)
    init(directory, topic=discussion.topic)
    no_look_ups = {"about.find_wikipedia": False, "collect.seed_look_ups": 0}  # nobody else knows this flood
    update_settings(folder, {"sources": list(files), "capture.top": TOP_SEEDS, **no_look_ups})


def _is_free_for_demo(folder: Folder, own_inputs: set[str]) -> bool:
    if not folder.root.exists():
        return True
    if not (folder.root / MARKER).exists():
        return folder.root.is_dir() and not any(folder.root.iterdir())
    if not folder.settings.exists():
        return True
    settings = read_settings(folder)  # an earlier demo may since have been put to real use
    return {*(spec.source for spec in settings.sources), *settings.blogs} <= own_inputs


def _closing_summary(directory: Path, seeds: list[dict[str, Any]], done: list[str]) -> list[str]:
    lines = ["What was done", *(f"  {line}" for line in done)]
    if seeds:
        lines += ["", "Top seeds", *_seed_lines(seeds[:TOP_SEEDS])]
    if rest := seeds[TOP_SEEDS:]:
        lines += ["", "Ranked last", *_seed_lines(rest[-2:])]
    lines += ["", f"The WARC files are in {Folder(directory).warc}. Try next:"]
    return lines + [
        f"  {shlex.join([_program(), *command])}" for command in _next_commands(str(directory), seeds)
    ]


def _next_commands(name: str, seeds: list[dict[str, Any]]) -> list[list[str]]:
    live = [seed["url"] for seed in seeds if seed["liveness"] == "live"]
    return [
        ["review", name],
        ["replay", name],
        ["report", name],
        ["status", name],
        *(["decide", name, "reject", url] for url in live[-1:]),
        ["export", name, "seeds"],
        ["export", name, "gaps"],
        ["export", name, "posts", "--format", "jsonl", "-o", str(Path(name, "posts.jsonl"))],
    ]


def _program() -> str:
    """After `make demo` the command is in a virtual environment that is not on the PATH."""
    called_by_path = Path(sys.argv[0]).stem == "seedloft" and not shutil.which("seedloft")
    return sys.argv[0] if called_by_path else "seedloft"


def _seed_lines(seeds: list[dict[str, Any]]) -> list[str]:
    lines = []
    for seed in seeds:
        heading = seed["title"] if seed["liveness"] == "live" else f"({seed['liveness']} link)"
        lines.append(f"  {seed['score']:.2f}  {heading}  [{', '.join(seed['post_classes'])}]")
        lines.append(f"        {seed['url']}")
    return lines
