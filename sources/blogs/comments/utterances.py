"""utterances: a GitHub issue for each post, which GitHub's search finds by its title."""

from collections.abc import AsyncIterator, Sequence
from typing import Any
from urllib.parse import quote, unquote

from ....core.models.blogs import Comment
from ....core.text import one_line
from ....extract.html.document import Document
from ....fetch.responses import Response
from ..platforms.reading import at
from .base import (
    CommentService,
    Part,
    Thread,
    comment,
    count_at,
    json_of,
    objects_in,
    plain_text,
    text_at,
)
from .embeds import mapped_term, of_attributes, of_frame, of_scripts, repository_in, scripts_naming
from .requests import Cause, Requests, Unread

_API = "https://api.github.com"
_PER_PAGE = 100
_MOST_PAGES = 50

Issue = dict[str, Any]


def _find(document: Document) -> Thread | None:
    tag = document.tree.css_first("[repo][issue-term], [repo][issue-number], [data-repo][data-issue-term]")
    settings = (tag and of_attributes(tag.attributes)) or of_frame(document, "utteranc.es/")
    settings = settings or of_scripts(document, scripts_naming(document, "utteranc"))
    if not (repository := repository_in(settings)):
        return None
    issues = f"{_API}/repos/{repository}/issues"
    if not (mapping := settings.get("issueterm")):
        number = settings.get("issuenumber") or ""
        return Thread(url=f"{issues}/{number}", page=document.url) if number.isdecimal() else None
    term = (document.canonical if mapping == "url" else None) or mapped_term(document, mapping)
    if not (term := mapping if term is None else term):
        return None
    phrase = max(term.split('"'), key=len)  # a quotation mark would end the phrase, and lose the repository
    query = quote(f'"{phrase}" type:issue in:title repo:{repository}', safe="")
    return Thread(url=f"{_API}/search/issues?q={query}", page=document.url, fallback=issues, term=term)


def _issues(value: Any) -> list[Issue] | None:
    return value if isinstance(value, list) and all(count_at(each, "number") for each in value) else None


def _hits(response: Response) -> dict[str, Any] | None:
    data = json_of(response) if response.ok else None
    return data if _issues(at(data, "items")) is not None else None


def _listed(response: Response) -> list[Issue] | None:
    return _issues(json_of(response)) if response.ok else None


def _items(response: Response) -> list[dict[str, Any]] | None:
    return objects_in(json_of(response)) if response.ok else None


def _folded(title: str) -> str:
    return one_line(unquote(title)).casefold().strip("/")


def own_issue(issues: Sequence[Issue], thread: Thread) -> Issue | None:
    """The earliest issue with the term as its title, or else with it in its title and a link to the page.

    The search also returns other posts' issues, as it finds "posts/eels-again/" for "posts/eels/".
    """
    term, link = _folded(thread.term), f"({thread.page})"
    alike = [
        each for each in issues if term in _folded(text_at(each, "title")) and not each.get("pull_request")
    ]
    own = [each for each in alike if _folded(text_at(each, "title")) == term]
    own = own or [each for each in alike if link in text_at(each, "body")]
    return min(own, key=lambda each: each["number"], default=None)


async def _look_up(thread: Thread, requests: Requests) -> Issue | None:
    """GitHub allows ten searches a minute. After those, the repository's list of issues serves instead."""
    try:
        found, _ = await requests.get(thread.url, _hits)
        issue, total = own_issue(found["items"], thread), count_at(found, "total_count") or 0
        if issue or not (found.get("incomplete_results") or total > len(found["items"])):
            return issue
        raise Unread(Cause.FAILED, "GitHub's search gave only some of the issues that match")
    except Unread as unread:
        try:
            return own_issue(await _every_issue(thread, requests), thread)
        except Unread:
            raise unread from None


async def _every_issue(thread: Thread, requests: Requests) -> list[Issue]:
    issues: list[Issue] = []
    for number in range(1, _MOST_PAGES):
        url = f"{thread.fallback}?state=all&direction=asc&per_page={_PER_PAGE}&page={number}"
        listed, _ = await requests.get(url, _listed)
        issues += listed
        if len(listed) < _PER_PAGE:
            return issues
    raise Unread(Cause.PARTIAL)


async def _read(thread: Thread, requests: Requests) -> AsyncIterator[Part]:
    url, stated, seen = thread.url, None, set[str]()
    if thread.term:
        issue = await _look_up(thread, requests)
        if issue is None or (stated := count_at(issue, "comments")) == 0:
            return
        url = f"{thread.fallback}/{issue['number']}"
        yield Part(stated=stated)
    for number in range(1, _MOST_PAGES):
        items, record_id = await requests.get(f"{url}/comments?page={number}&per_page={_PER_PAGE}", _items)
        if not (comments := [each for each in map(_comment, items) if each.id not in seen]):
            return
        seen.update(each.id for each in comments)
        yield Part(comments=comments, record_id=record_id)
        if stated and len(seen) >= stated and len(items) < _PER_PAGE:
            return
    raise Unread(Cause.PARTIAL)


def _comment(item: dict[str, Any]) -> Comment:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"])
    html = text_at(item, "body_html") or markdown.render(text_at(item, "body"))
    text, author = plain_text(html, "https://github.com/"), text_at(item, "user", "login")
    return comment(text_at(item, "id"), "", author, text_at(item, "created_at"), text)


SERVICE = CommentService(name="utterances", mark=b"utteranc", find=_find, read=_read)
