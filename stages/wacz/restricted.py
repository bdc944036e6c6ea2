"""Finding what must stay out of a WACZ with the captures that were made with the curator's login."""

from collections.abc import Sequence

from ...core.folder import Folder
from ...core.models.captures import Fetch, History
from ...extract.requisites.pages import requisites
from ...fetch.responses import stored_response
from ...sources.pages import document_of


def only_with_login(captures: Sequence[Fetch]) -> set[str]:
    """The URLs and routes that were never captured without the login."""
    public = {capture.url for capture in captures if not capture.restricted}
    return {capture.url for capture in captures if capture.url not in public}


def shown_without_login(folder: Folder, captures: Sequence[Fetch]) -> dict[str, set[str]]:
    """The requisites of each page that was captured both ways, as its public captures name them.

    The tables also have those that only members see, which another host may serve with no login.
    """
    restricted = {capture.url for capture in captures if capture.restricted and "html" in capture.mime}
    shown: dict[str, set[str]] = {}
    for capture in captures:
        if capture.url in restricted and not capture.restricted:
            needs = shown.setdefault(capture.url, set())
            if capture.record_type == "response" and "html" in capture.mime:
                document = document_of(stored_response(folder, History(capture)))
                needs.update(requisites(document) if document else ())
    return shown
