"""The bodies that a WACZ gives in place of those with a withheld comment, a withheld URL or a login."""

import codecs
import re
import zlib
from collections import UserDict, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ...core.folder import Folder
from ...core.models.captures import IMPORT, Fetch, History
from ...core.privacy.credentials import json_without_tokens
from ...core.privacy.redaction import WITHHELD_URL, without_withheld
from ...core.privacy.withheld_comments import WithheldComments, Words, words
from ...core.privacy.withholding import Withheld
from ...core.progress import Progress
from ...core.urls import bare_host, web_url
from ...extract.html.charsets import to_utf8
from ...extract.html.document import Document
from ...extract.html.links import requisites
from ...extract.pages.redaction import cut_comments, cut_links
from ...extract.rules.model import CommentRule
from ...fetch.responses import Response, stored_answer
from ...sources.blogs.feeds.redaction import without_comments
from ...sources.blogs.locate import feed_of
from ...sources.pages import document_of
from ...store.privacy import withheld_content as stored
from ..steps.rule_files import load_rules, retired_rules

_XML_ENCODING = re.compile(r"""\A(<\?xml\s++version=\S++)\s++encoding=["'][\w.-]*+["']""")
_RELATIVE_LINK = re.compile(r"""(href=(?:\\?["']|&quot;))(/[^\s"'<>&\\]{0,2000}+)""")  # in a feed's HTML


class _Compressed(UserDict[str, bytes]):
    """A sidebar can put one link on every page of a blog."""

    def __setitem__(self, key: str, body: bytes) -> None:
        self.data[key] = zlib.compress(body, 1)

    def __getitem__(self, key: str) -> bytes:
        return zlib.decompress(self.data[key])


@dataclass(frozen=True, slots=True)
class Redactions:
    comments: WithheldComments
    bodies: _Compressed = field(default_factory=_Compressed)  # by record id
    left_out: dict[str, Fetch] = field(default_factory=dict)  # those that could not be redacted surely
    unshown: set[str] = field(default_factory=set)  # the URLs of images that only withheld comments showed


def redactions(
    folder: Folder, captures: Collection[Fetch], withheld: Withheld, progress: Progress
) -> Redactions:
    redaction = _Redaction(folder, withheld)
    found = Redactions(redaction.comments)
    is_any_withheld = bool(withheld or redaction.comments)
    texts = [each for each in captures if is_text(each) and (is_any_withheld or _may_answer_login(each))]
    if texts:
        progress.begin("Cutting out what is withheld", len(texts))
    for capture in texts:
        answer = stored_answer(folder, History(capture))
        body = answer.body()
        original = to_utf8(body, capture.content_type or "")
        source = original.decode()
        if (redacted := redaction.of(answer, source)) is None:
            found.left_out[capture.record_id] = capture
        elif redacted != source:
            found.bodies[capture.record_id] = redacted.encode() if original == body else _as_utf8(redacted)
        progress.advance()
    found.unshown.update(redaction.cut_images - redaction.shown)
    return found


def is_text(capture: Fetch) -> bool:
    has_text = capture.mime in ("", "text/plain") or capture.mime.endswith(("html", "xml", "json"))
    return capture.record_type == "response" and has_text and not capture.mime.startswith("image/")


def _may_answer_login(capture: Fetch) -> bool:
    """Seedloft itself never logs in."""
    return capture.is_from(IMPORT) and capture.mime.endswith("json")


def _as_utf8(source: str) -> bytes:
    """A byte-order mark overrules the charset that the headers or the page declare."""
    return codecs.BOM_UTF8 + _XML_ENCODING.sub(r"\1", source.removeprefix("\ufeff")).encode()


class _Redaction:
    def __init__(self, folder: Folder, withheld: Withheld) -> None:
        self._withheld = withheld
        self._titles = {words(title) for title in stored.withheld_titles(folder)} - {()}
        self._openings: defaultdict[str, set[Words]] = defaultdict(set)
        for post in stored.post_openings(folder) if withheld else ():
            if post["url"] in withheld:
                self._openings[post["page_key"]].add(words(post["opening"]))
        self.cut_images, self.shown = set[str](), set[str]()
        self.comments, hosts = stored.withheld_comments(folder)
        self._rules = _comment_rules(folder, hosts)

    def of(self, answer: Response, source: str) -> str | None:
        if "\0" in source:  # a file that was served as text
            return source
        # Elsewhere, the same words are what a comment quoted, and not the comment.
        near = bare_host(answer.url) in self._rules
        if (document := document_of(answer)) is not None:
            redacted = self._of_page(document, source, near=near)
        elif near and (feed := feed_of(answer)) and source.lstrip("\ufeff \t\r\n").startswith("<"):
            redacted = without_comments(source, feed, self.comments)
        else:
            redacted = None if near and self.comments.are_in_data(source, answer.url) else source
        if redacted is None or (near and self.comments.are_quoted_in(redacted)):
            return None
        if _may_answer_login(answer.record):
            redacted = json_without_tokens(redacted)
        if document is None and self._withheld:
            redacted = _RELATIVE_LINK.sub(lambda link: self._masked(link, answer.url), redacted)
        return without_withheld(redacted, self._withheld)

    def _masked(self, link: re.Match[str], base: str) -> str:
        return link[1] + WITHHELD_URL if (web_url(link[2], base) or "") in self._withheld else link[0]

    def _of_page(self, document: Document, source: str, *, near: bool) -> str:
        comments, url = self.comments, document.url
        changed, before = False, requisites(document) if comments else []
        if near or comments.commenter_may_be_in(source, url):
            changed = cut_comments(document, comments, self._rules.get(bare_host(url), ()))
        self.shown.update(after := requisites(document) if changed else before)
        self.cut_images.update(set(before).difference(after))
        if self._withheld:
            changed |= cut_links(document, self._withheld, self._titles, self._openings)
        return (document.tree.html or "") if changed else source


def _comment_rules(folder: Folder, blogs: Mapping[str, set[str]]) -> dict[str, list[CommentRule]]:
    """For each host, those of its blogs' themes, past and present."""
    rules: defaultdict[str, list[CommentRule]] = defaultdict(list)
    for host, on_host in blogs.items():
        for blog in on_host:
            themes = [load_rules(folder, blog), *(old for _, old in retired_rules(folder, blog))]
            rules[host] += [theme.comments for theme in themes if theme.comments]
    return dict(rules)
