"""What a site's rendered pages have shown about its templates."""

from collections import defaultdict
from dataclasses import replace

from ...core.models.captures import Fetch, History
from ...core.models.renderings import Check, Rendering
from ...extract.html.document import Document
from ...extract.scripts.additions import is_shell
from ...extract.scripts.features import Scripts, features_of, runs_scripts, scripts_of
from ...extract.scripts.templates import Template
from ...fetch.fetcher import Fetcher
from ...fetch.responses import stored_response
from .records import PageInfo


class SiteTemplates:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._templates: defaultdict[frozenset[str], Template] = defaultdict(Template)
        self._scripts_read: defaultdict[frozenset[str], set[str]] = defaultdict(set)
        self._samples: set[str] = set()

    def infer(self, page: Document) -> Rendering | None:
        """None if the page's scripts may do something that those of the pages rendered so far did not."""
        if not (self._templates and runs_scripts(page)):
            return None
        template = self._templates.get((scripts := scripts_of(page)).files)
        if template is None or template.is_hopeless:
            return None
        return (like := template.infer(*_features(page, scripts))) and replace(like, url=page.url)

    def learn(self, record: Fetch, page: Document, info: PageInfo, *, is_front_page: bool) -> None:
        """`record` holds the HTML of a page that has been rendered."""
        template = self._templates[(scripts := scripts_of(page)).files]
        if template.is_hopeless or record.record_id in self._samples:
            return
        self._samples.add(record.record_id)
        read = self._scripts_read[scripts.files]
        loaded = {url for url, kind in info.requested.items() if kind == "Script"} - read
        read |= loaded
        template.vocabulary.add(
            [*map(self._held, loaded), *(code.encode(errors="replace") for code in scripts.inline)]
        )
        # A page that was drawn, or cut short, is like no other.
        is_unique = info.added is None or info.problem or info.streams or info.is_walled
        added = frozenset([page.url] if is_unique else info.added or ())
        features, names = _features(page, scripts)
        if is_front_page and added:  # it often has a slider or a search of its own
            features.add("front page")
        row = Rendering(
            url="", checked_by=Check.TEMPLATE, requested=tuple(info.unforeseen), lacked=tuple(info.lacked)
        )
        template.learn(record.payload_digest, features, names, added, row)

    def _held(self, url: str) -> bytes:
        record = (history := self._fetcher.histories.get(url)) and history.original
        return stored_response(self._fetcher.folder, History(record)).body() if record else b""


def _features(page: Document, scripts: Scripts) -> tuple[set[str], set[bytes]]:
    features, names = features_of(page, scripts)
    return features | ({"little text"} if is_shell(page) else set()), names
