"""Showing a collection in the curator's browser, with ReplayWeb.page."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from ...core.progress import SILENT, Outcome, Progress
from ...stages.collection import open_collection
from ...stages.wacz.viewer import viewer_files
from .packages import Packages, allowed_page
from .server import Server


@dataclass(frozen=True, slots=True)
class Replay:
    _server: Server
    outcome: Outcome  # of packing the collection

    def address(self, url: str | None = None) -> str:
        """Where to see a page, or the list of pages. For a page that is not there, the address says why."""
        query = {"key": self._server.key} | ({"url": url} if url else {})
        return f"http://127.0.0.1:{self._server.server_port}/?{urlencode(query, safe=':/')}"


@contextmanager
def replaying(
    directory: str | Path, url: str | None = None, *, port: int | None = None, progress: Progress = SILENT
) -> Iterator[Replay]:
    """Serve the collection from a thread. If `url` is withheld or is not held, it raises instead."""
    collection = open_collection(directory)
    if url is not None:
        allowed_page(collection.folder, url)  # before the packing, which may be long
    with closing(Packages(collection.folder)) as packages, Server(port, packages) as server:
        package = packages.latest(progress)
        if url is not None:
            packages.find(url)
        server.viewer = viewer_files(collection, progress)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield Replay(server, package.outcome)
        finally:
            server.shutdown()
