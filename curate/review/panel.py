"""The widget that shows a tab, and carries its calls between the browser and Python."""

from importlib.resources import files
from typing import Any

import anywidget

from ...core.folder import Folder
from ..markup import STYLE
from .tab import Tab


def _static(*names: str) -> str:
    folder = files(str(__package__)) / "static"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


class Panel(anywidget.AnyWidget):
    _css = STYLE + _static("desk.css", "teaching.css")

    def __init__(self, folder: Folder, tab: Tab) -> None:
        self._esm = _static("calls.js", *tab.scripts)  # a widget is one module
        super().__init__()
        self._folder, self._tab = folder, tab
        self._last_answer: dict[str, Any] = {}
        self.on_msg(self._answer)

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        """The page repeats a request until it hears back, and an undo must not happen twice."""
        if request["id"] == self._last_answer.get("id"):
            self.send(self._last_answer)
            return
        reply = self._tab.answer(self._folder, request["call"], request["fields"])
        self._last_answer = {
            "id": request["id"],
            "html": None if reply.html is None else str(reply.html),
            "data": reply.data,
            "message": reply.message,
            "problem": reply.problem,
            "action": reply.action,
        }
        self.send(self._last_answer, None if reply.file is None else [reply.file])
