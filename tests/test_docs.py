"""The manual agrees with the program, and its links lead somewhere."""

import re
import runpy
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from support import promises
from support.collections import column, new_collection

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted(DOCS.rglob("*.md"))
GENERATOR = runpy.run_path(str(DOCS / "generate.py"))


def text_of(page):
    return page.read_text(encoding="utf-8")


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def links_of(page):
    inline = [child for token in tokens_of(page) for child in token.children or ()]
    return [urlsplit(url) for token in inline if (url := token.attrGet("href") or token.attrGet("src"))]


def anchors_of(page):
    """The anchors that GitHub gives the page's headings."""
    tokens = tokens_of(page)
    headings = [tokens[at + 1].content for at, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", GENERATOR["PAGES"], ids=lambda page: page.name)
def test_the_generated_references_are_up_to_date(page):
    assert text_of(page) == GENERATOR["regenerated"](page), "Run: python docs/generate.py"


def test_the_settings_reference_has_every_setting():
    sections = re.split(r"^### `\[(\w+)\]`$", text_of(DOCS / "reference/settings.md"), flags=re.MULTILINE)
    texts = dict(zip(["", *sections[1::2]], sections[::2], strict=True))
    for setting in promises.settings():
        section, name = setting.split(".")[:2] if "." in setting else ("", setting)
        assert re.search(rf"(\| |<br>)`{name}\b", texts[section]), f"Add {setting} to collection.toml"


def test_the_commands_reference_has_every_promised_python_name():
    manual = text_of(DOCS / "reference/commands.md")
    names = [name for name in promises.NAMES if ":" not in name and not name.startswith("flows.pipeline.")]
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_relative_links_and_their_anchors_resolve(page):
    broken = []
    for link in links_of(page):
        target = page.parent / unquote(link.path) if link.path else page
        found = link.scheme or (
            target.exists() and (not link.fragment or link.fragment in anchors_of(target))
        )
        if not found:
            broken.append(link.geturl())
    assert broken == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / link.path for link in links_of(ROOT / "README.md")}
    assert [page for page in PAGES if page not in linked] == []


def test_the_manual_lists_each_public_tables_columns(tmp_path):
    collection = new_collection(tmp_path / "c")
    _, *sections = re.split(r"^## ", text_of(DOCS / "reference/tables.md"), flags=re.MULTILINE)
    assert len(sections) > 10
    for section in sections:
        table = section.split()[0]
        documented = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| ([^|]*)", section, re.MULTILINE)))
        assert sorted(documented) == sorted(column(collection, f"DESCRIBE {table}")), table
