"""All that the notebook calls. Curators keep edited copies of it, so these names must stay."""

import os
from collections.abc import Sequence
from pathlib import Path

import marimo

from ...stages.collection import open_collection
from ...store.curation import review
from ...store.database import Row
from ..markup import STYLE, render
from . import adding, blogs, downloads, history, overview, ranking, seeds, teaching
from .launch import FOLDER_VARIABLE
from .panel import Panel
from .tab import Tab

TABS: dict[str, Tab] = {
    "Queue": seeds.TAB,
    "Add seeds": adding.TAB,
    "Ranking": ranking.TAB,
    "Charts": overview.TAB,
    "Blogs": blogs.TAB,
    "Teach": teaching.TAB,
    "History": history.TAB,
    "Export": downloads.TAB,
}
_MOST_ROWS = 500
# An app's margins would cost the queue a row and a sixth of its width.
_WHOLE_WINDOW = """<style>
  #App [class*="xl:px-24"]:not(:has(.cm-editor)) { padding: 0 .5rem; margin-top: -1.5rem; }
  #App [class*="xl:px-24"]:not(:has(.cm-editor)) > div { padding-bottom: 0; }
  [data-testid="notebook-actions-dropdown"] { display: none; }
</style>"""


class Desk:
    def __init__(self, directory: str | Path | None = None) -> None:
        """By default the collection that `seedloft review` was given, or else the notebook's own folder."""
        directory = directory or os.environ.get(FOLDER_VARIABLE) or marimo.notebook_dir() or "."
        self.folder = open_collection(directory).folder

    def tabs(self) -> marimo.Html:
        panels = {name: marimo.ui.anywidget(Panel(self.folder, tab)) for name, tab in TABS.items()}
        self._tabs = marimo.ui.tabs(panels)  # marimo forgets an element that nothing refers to
        return marimo.vstack([marimo.Html(_WHOLE_WINDOW), self._tabs], gap=0)

    def rows(self, sql: str) -> Sequence[Row]:
        return review.own_query(self.folder, sql)

    def table(self, sql: str) -> marimo.Html:
        """Every cell as plain text, where marimo's own table would load the images that cells name."""
        rows = self.rows(sql)
        table = render("review/table.html", rows=rows[:_MOST_ROWS], count=len(rows), style=STYLE)
        return marimo.Html(str(table))  # marimo cannot send a subclass of str
