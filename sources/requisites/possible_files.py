"""Finding out whether a link leads to a file, without taking another site's page."""

from collections import Counter
from email.message import Message

from ...archive.http_messages import Request
from ...core.models.captures import History, indexed_url, target_url
from ...core.urls import bare_host, path_of
from ...extract.requisites.linked_files import is_kept_file, is_named_as_file
from ...fetch.fetcher import Fetcher, Follow, if_held
from ...fetch.responses import Response
from .needs import Need

_REFUSES_HEAD = (400, 403, 405, 501)
_GONE = (404, 410)
MOST_PAGES_IN_FOLDER = 5


class PossibleFiles:
    """Asks with HEAD. Gives up on a folder of a host whose links have led only to pages."""

    def __init__(self, fetcher: Fetcher, follow: Follow) -> None:
        self._fetcher, self._follow = fetcher, follow
        self._pages: Counter[tuple[str, str]] = Counter()
        self._with_files: set[tuple[str, str]] = set()

    async def is_worth_a_get(self, need: Need) -> bool:
        histories, folder = self._fetcher.histories, _folder(need.url)
        if need.url in histories or is_named_as_file(need.url, is_own=need.is_own):
            return True
        is_asked = indexed_url(need.url, "HEAD", None) in histories
        if not is_asked and self._pages[folder] >= MOST_PAGES_IN_FOLDER and folder not in self._with_files:
            return False
        request = Request(need.url, "HEAD", referrer=need.referrer)
        head = await self._fetcher.send(request, _is_answered, self._follow)
        if head.status in _REFUSES_HEAD or (head.ok and self._is_kept(need, head)):
            return True
        self._pages[folder] += head.status not in _GONE
        return False

    def proves_a_file(self, need: Need, response: Response) -> bool:
        is_file = response.ok and self._is_kept(need, response) and not response.is_html
        if is_file:
            self._with_files.add(_folder(need.url))
        else:
            self._pages[_folder(need.url)] += response.status not in _GONE
        return is_file

    def _is_kept(self, need: Need, response: Response) -> bool:
        if "html" in response.record.mime:
            return False
        head = Message()
        head["Content-Disposition"] = self._fetcher.head_of(response.record).get("Content-Disposition") or ""
        name = head.get_filename() or path_of(target_url(response.url))
        return is_kept_file(response.record.mime, name, is_own=need.is_own)


def _is_answered(history: History) -> bool:
    """A link is asked about again only after a fault that may pass."""
    latest = history.latest
    return latest.settled or latest.status in _REFUSES_HEAD or if_held(history)


def _folder(url: str) -> tuple[str, str]:
    first, slash, _ = path_of(url)[1:].partition("/")
    return bare_host(url), first if slash else ""
