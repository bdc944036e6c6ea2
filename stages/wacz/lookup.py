"""Finding a page in a WACZ by any spelling of its URL."""

import re
from dataclasses import dataclass
from typing import IO

from ...archive.wacz import read_index, read_pages
from ...core.folder import Folder
from ...core.urls import navigable
from ...core.urls.identity import page_key
from ...store.curation.preserved import conversions


@dataclass(frozen=True, slots=True)
class Memento:
    url: str
    timestamp: str  # 14 digits, or none for the latest capture


def find_page(folder: Folder, wacz: IO[bytes], url: str) -> Memento | None:
    """A listed page, or else any capture that is not an error, or a page that scripts drew from one."""
    url = navigable(url) or url
    key = page_key(url)
    if listed := [page for page in read_pages(wacz) if page_key(page["url"]) == key]:
        page = max(listed, key=lambda page: page["url"] == url)
        return Memento(page["url"], re.sub(r"\D", "", page["ts"]))
    drawn = {dom.url.partition("#")[0]: dom.url for dom in conversions(folder) if page_key(dom.url) == key}
    held = [
        line
        for line in read_index(wacz)
        if "method" not in line
        and (line["url"] in drawn or (int(line["status"]) < 400 and page_key(line["url"]) == key))
    ]
    if not held:
        return None
    best = max(held, key=lambda line: (line["status"] == "200", line["url"] == url, line["timestamp"]))
    return (
        Memento(drawn[best["url"]], "") if best["url"] in drawn else Memento(best["url"], best["timestamp"])
    )
