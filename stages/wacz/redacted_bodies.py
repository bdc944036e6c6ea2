"""Redacting the response bodies that hold a withheld comment, a withheld URL or a credential."""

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
from ...core.text import decode_body
from ...core.urls import bare_host, web_url
from ...extract.html.document import Document
from ...extract.pages.redaction import cut_comments, cut_links
from ...extract.requisites.pages import requisites
from ...extract.rules.model import CommentRule
from ...fetch.responses import Response, stored_response
from ...sources.blogs.feeds.redaction import without_comments
from ...sources.blogs.locate import feed_of
from ...sources.pages import document_of
from ...store.privacy import withheld_content as stored
from ..steps.rule_files import load_rules, retired_rules

_XML_ENCODING = re.compile(r"""\A(<\?xml\s++version=\S++)\s++encoding=["'][\w.-]*+["']""")
_RELATIVE_LINK = re.compile(r"""(href=(?:\\?["']|&quot;))(/[^\s"'<>&\\]{0,2000}+)""")  # in a feed's HTML


class _Compressed(UserDict[str, bytes]):
    """Bodies kept compressed in memory, since one withheld link in a sidebar changes every page of a blog."""

    def __setitem__(self, key: str, body: bytes) -> None:
        self.data[key] = zlib.compress(body, 1)

    def __getitem__(self, key: str) -> bytes:
        return zlib.decompress(self.data[key])


@dataclass(frozen=True, slots=True)
class Redactions:
    comments: WithheldComments
    bodies: _Compressed = field(default_factory=_Compressed)  # by record id
    left_out: dict[str, Fetch] = field(default_factory=dict)  # captures that could not be reliably redacted
    unshown: set[str] = field(default_factory=set)  # the URLs of images that only withheld comments showed


def redactions(
    folder: Folder, captures: Collection[Fetch], withheld: Withheld, progress: Progress
) -> Redactions:
    redactor = _BodyRedactor(folder, withheld)
    found = Redactions(redactor.comments)
    is_any_withheld = bool(withheld or redactor.comments)
    texts = [each for each in captures if is_text(each) and (is_any_withheld or _may_hold_tokens(each))]
    if texts:
        progress.begin("Cutting out what is withheld", len(texts))
    for capture in texts:
        response = stored_response(folder, History(capture))
        body = response.body()
        source = decode_body(body, capture.content_type or "")
        if (redacted := redactor.redact(response, source)) is None:
            found.left_out[capture.record_id] = capture
        elif redacted != source:
            found.bodies[capture.record_id] = _encoded(redacted, source, body)
        progress.advance()
    found.unshown.update(redactor.cut_images - redactor.shown)
    return found


def is_text(capture: Fetch) -> bool:
    has_text = capture.mime in ("", "text/plain") or capture.mime.endswith(("html", "xml", "json"))
    return capture.record_type == "response" and has_text and not capture.mime.startswith("image/")


def _may_hold_tokens(capture: Fetch) -> bool:
    """Only imported JSON can be a login's response, since Seedloft itself never logs in."""
    return capture.is_from(IMPORT) and capture.mime.endswith("json")


def _encoded(redacted: str, source: str, body: bytes) -> bytes:
    """UTF-8. Unless the body was that too, a byte-order mark overrules the charset that was declared."""
    # An ASCII body may declare any charset, and parsing it turns entities such as &eacute; into characters.
    if source.encode() == body and (redacted.isascii() or not body.isascii()):
        return redacted.encode()
    return codecs.BOM_UTF8 + _XML_ENCODING.sub(r"\1", redacted).encode()


class _BodyRedactor:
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

    def redact(self, response: Response, source: str) -> str | None:
        """The redacted text, or None if a withheld comment cannot be reliably cut from it."""
        if "\0" in source:  # a binary file that was served as text
            return source
        # Match a comment's words only on its own blog's host. Elsewhere they are a text that it quoted.
        same_host = bare_host(response.url) in self._rules
        if (document := document_of(response)) is not None:
            redacted = self._redact_page(document, source, same_host=same_host)
        elif same_host and (feed := feed_of(response)) and source.lstrip("\ufeff \t\r\n").startswith("<"):
            redacted = without_comments(source, feed, self.comments)
        else:
            redacted = None if same_host and self.comments.are_in_data(source, response.url) else source
        if redacted is None or (same_host and self.comments.are_quoted_in(redacted)):
            return None
        if _may_hold_tokens(response.record):
            redacted = json_without_tokens(redacted)
        if document is None and self._withheld:
            redacted = _RELATIVE_LINK.sub(lambda link: self._masked(link, response.url), redacted)
        return without_withheld(redacted, self._withheld)

    def _masked(self, link: re.Match[str], base: str) -> str:
        return link[1] + WITHHELD_URL if (web_url(link[2], base) or "") in self._withheld else link[0]

    def _redact_page(self, document: Document, source: str, *, same_host: bool) -> str:
        comments, url = self.comments, document.url
        changed, before = False, requisites(document) if comments else []
        if same_host or comments.commenter_may_be_in(source, url):
            changed = cut_comments(document, comments, self._rules.get(bare_host(url), ()))
        self.shown.update(after := requisites(document) if changed else before)
        self.cut_images.update(set(before).difference(after))
        if self._withheld:
            changed |= cut_links(document, self._withheld, self._titles, self._openings)
        return (document.tree.html or "") if changed else source


def _comment_rules(folder: Folder, blogs: Mapping[str, set[str]]) -> dict[str, list[CommentRule]]:
    """For each host, the comment rules of its blogs' present and past themes."""
    rules: defaultdict[str, list[CommentRule]] = defaultdict(list)
    for host, on_host in blogs.items():
        for blog in on_host:
            themes = [load_rules(folder, blog), *(old for _, old in retired_rules(folder, blog))]
            rules[host] += [theme.comments for theme in themes if theme.comments]
    return dict(rules)
