"""What the notebook calls. Curators keep edited copies of the notebook, so `Desk` must keep its names."""

import os
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

import anywidget
import marimo

from ...core.folder import Folder
from ...stages.collection import open_collection
from ...store.curation import review
from ...store.database import Row
from ..markup import STYLE, render
from . import downloads, forms, ranking, seeds, sites, teaching
from .launch import FOLDER_VARIABLE
from .tab import Tab

TABS: dict[str, Tab] = {
    "Queue": seeds.TAB,
    "Add seeds": forms.ADDING,
    "Ranking": ranking.TAB,
    "Sites": sites.TAB,
    "Charts": forms.CHARTS,
    "Blogs": forms.BLOGS,
    "Teach": teaching.TAB,
    "History": forms.HISTORY,
    "Export": downloads.TAB,
}
_MOST_ROWS = 500
# This covers marimo's page, whose margins would cost the queue a row and a sixth of its width.
_WHOLE_WINDOW = {
    "position": "fixed",
    "inset": "0",
    "z-index": "100",
    "overflow": "auto",
    "padding": ".5rem .75rem 0",
    "background": "var(--background, Canvas)",
}


def _static(*names: str) -> str:
    folder = files(str(__package__)) / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class Panel(anywidget.AnyWidget):
    """The widget that shows a tab, and carries its calls between the browser and Python."""

    _css = STYLE + _static("desk.css", "teaching.css")

    def __init__(self, folder: Folder, tab: Tab, in_editor: bool) -> None:
        self._esm = f"const IN_EDITOR = {str(in_editor).lower()};\n{_static('calls.js', *tab.scripts)}"
        super().__init__()
        self._folder, self._tab = folder, tab
        self._last_reply: dict[str, Any] = {}
        self.on_msg(self._respond)

    def _respond(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """The page repeats a request until it gets a reply, so a repeat must not run the call again."""
        if request["id"] == self._last_reply.get("id"):
            self.send(self._last_reply)
            return
        reply = self._tab.answer(self._folder, request["call"], request["fields"])
        self._last_reply = {
            "id": request["id"],
            "html": None if reply.html is None else str(reply.html),
            "data": reply.data,
            "message": reply.message,
            "problem": reply.problem,
            "action": reply.action,
        }
        self.send(self._last_reply, None if reply.file is None else [reply.file])


class Desk:
    def __init__(self, directory: str | Path | None = None) -> None:
        """By default the collection that `seedloft review` was given, or else the notebook's own folder."""
        directory = directory or os.environ.get(FOLDER_VARIABLE) or marimo.notebook_dir() or "."
        self.folder = open_collection(directory).folder

    def tabs(self) -> marimo.Html:
        in_editor = marimo.app_meta().mode == "edit"
        panels = {name: marimo.ui.anywidget(Panel(self.folder, tab, in_editor)) for name, tab in TABS.items()}
        self._tabs = marimo.ui.tabs(panels)  # marimo forgets an element that nothing refers to
        # A curator's own notebook may have other cells, which must stay visible.
        is_only_cell = FOLDER_VARIABLE in os.environ and not in_editor
        return self._tabs.style(_WHOLE_WINDOW) if is_only_cell else self._tabs

    def rows(self, sql: str) -> Sequence[Row]:
        return review.own_query(self.folder, sql)

    def table(self, sql: str) -> marimo.Html:
        """Every cell is plain text. marimo's own table would load any image whose URL is in a cell."""
        rows = self.rows(sql)
        table = render("review/table.html", rows=rows[:_MOST_ROWS], count=len(rows), style=STYLE)
        return marimo.Html(str(table))  # marimo cannot send a subclass of str
