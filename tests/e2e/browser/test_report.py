"""The report and the blog panels in a real Chromium: accessibility, and use without scripts."""

from pathlib import Path

import pytest

from seedloft.core.folder import Folder
from seedloft.curate.markup import STYLE
from seedloft.curate.panels import blogs as blog_panels
from seedloft.curate.report import report
from support.awkward import awkward_collection
from support.browser import lacking

AXE = Path(__file__).parents[3] / ".venv/node_modules/axe-core/axe.min.js"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return Folder(awkward_collection(tmp_path_factory.mktemp("awkward"))[0])


@pytest.fixture(scope="module")
def written(folder):
    report(folder.root)
    return folder.root / "report.html"


def violations(tab):
    if not AXE.exists():
        lacking("axe-core, which `make e2e-tools` installs with npm")
    tab.evaluate(AXE.read_text(encoding="utf-8"))
    tab.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    results = tab.evaluate("axe.run()")
    assert "color-contrast" in {rule["id"] for rule in results["passes"]}
    return {rule["id"]: [node["html"] for node in rule["nodes"]] for rule in results["violations"]}


@pytest.mark.parametrize(("width", "colours"), [(1200, "light"), (320, "light"), (1200, "dark")])
def test_axe_finds_no_violation_in_the_report(browser, written, width, colours):
    tab = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=colours)
    tab.goto(written.as_uri())
    assert violations(tab) == {}
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_axe_finds_no_violation_in_the_blog_panels(browser, folder):
    panels = blog_panels.posts_panel(folder, search="river") + blog_panels.tag_graph(folder)
    tab = browser.new_page()
    tab.set_content(f"<html lang=en><title>Blogs</title><style>{STYLE}</style><main><h1>Blogs</h1>{panels}")
    assert violations(tab) == {}


def test_the_report_works_by_keyboard_with_no_script_and_no_request(browser, written):
    tab, asked = browser.new_page(java_script_enabled=False), []
    tab.on("request", lambda request: asked.append(request.url))
    tab.goto(written.as_uri())
    # The fifth link of the contents leads to the charts, where the next stop opens a table.
    for key in (*["Tab"] * 5, "Enter", "Tab", "Enter"):
        tab.keyboard.press(key)
    tab.get_by_role("rowheader", name="2023-11-14").wait_for()
    assert asked == [written.as_uri()]
