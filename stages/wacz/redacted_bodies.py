"""Redacting the response bodies that hold a withheld comment, a withheld URL or a credential."""

import codecs
import re
import zlib
from collections import UserDict, defaultdict
from collections.abc import Collection, Container, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from ...core.folder import Folder
from ...core.models.captures import IMPORT, Fetch, History, target_url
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
from ...store.curation.preserved import requesting_pages
from ...store.privacy import withheld_content as stored
from ..steps.rule_files import load_rules, retired_rules
from .redacted_data import without_items
from .redacted_threads import without_comments_by_id
from .withheld_references import withheld_texts

_XML_ENCODING = re.compile(r"""\A(<\?xml\s++version=\S++)\s++encoding=["'][\w.-]*+["']""")
_DATA_TYPE = re.compile(r"|text/(?!html|css|xml).*|application/(?:.*json|.*script|octet-stream)")
_LARGEST_UNTYPED = 2_000_000  # bytes. Servers give Markdown no type, but also videos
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
    with_posts: dict[str, Fetch] = field(default_factory=dict)  # data that a withheld post cannot be cut from
    unshown: set[str] = field(default_factory=set)  # the URLs of images that only withheld comments showed


def redactions(
    folder: Folder, captures: Collection[Fetch], withheld: Withheld, progress: Progress
) -> Redactions:
    redactor = BodyRedactor(folder, withheld)
    found = Redactions(redactor.comments)
    is_any_withheld = bool(withheld or redactor.comments)
    texts = [
        capture
        for capture in captures
        if (is_text(capture) and (is_any_withheld or _may_hold_tokens(capture))) or redactor.is_data(capture)
    ]
    if texts:
        progress.begin("Cutting out what is withheld", len(texts))
    for capture in texts:
        response = stored_response(folder, History(capture))
        body = response.body()
        source = decode_body(body, capture.content_type or "")
        if (rest := redactor.without_posts(response, source)) is None:
            found.with_posts[capture.record_id] = capture
        elif (redacted := redactor.redact(response, rest)) is None:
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


class BodyRedactor:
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
        self._posts, self._post_hosts = withheld_texts(folder, withheld)
        self._asked_by = requesting_pages(folder) if self._post_hosts or self.comments else {}
        self._threads = stored.thread_urls(folder) if self.comments else {}

    def is_data(self, capture: Fetch) -> bool:
        """Whether it is a script, or text for one, on or for a blog with a withheld post or comment."""
        if capture.record_type != "response" or not _DATA_TYPE.fullmatch(capture.mime):
            return False
        if capture.mime.endswith("octet-stream") and capture.warc_length > _LARGEST_UNTYPED:
            return False
        return self._serves(capture.url, self._post_hosts) or bool(self._commented_pages(capture.url))

    def _serves(self, url: str, hosts: Container[str]) -> bool:
        return any(bare_host(each) in hosts for each in (url, *self._asked_by.get(url, ())))

    def _commented_pages(self, url: str) -> list[str]:
        """Of the pages that asked for this URL, those with withheld comments; or else one of their blog."""
        pages = [page for page in self._asked_by.get(url, ()) if bare_host(page) in self._rules]
        return [page for page in pages if self.comments.on(page)] or pages[:1]

    def without_posts(self, response: Response, source: str) -> str | None:
        """Data without the withheld posts in it, or None if they cannot be cut out."""
        url = response.record.url
        if "\0" in source or not self._serves(url, self._post_hosts):
            return source
        if not response.is_html:
            if not self.is_data(response.record):
                return source
            return None if self._is_withheld_pages_own(url) else self._posts.cut_from(source)
        is_fragment = url in self._asked_by and "<title" not in source.lower()
        return None if is_fragment and self._posts.are_in(source) else source

    def _is_withheld_pages_own(self, url: str) -> bool:
        """A withheld page's slug may also be the folder of visible pages, whose data has it too."""
        pages, is_named = self._asked_by.get(url, ()), self._posts.are_named_by
        is_shared = any(is_named(page) and page not in self._withheld for page in pages)
        return bool(pages) and is_named(target_url(url)) and not is_shared

    def redact(self, response: Response, source: str) -> str | None:
        """The redacted text, or None if a withheld comment cannot be reliably cut from it."""
        if "\0" in source:  # a binary file that was served as text
            return source
        if (rest := self._redact_thread(response, source)) is None:
            return None
        if rest != source:
            source, record = (
                rest,
                replace(response.record, content_type=f"{response.record.mime}; charset=utf-8"),
            )
            response = replace(response, record=record, body=rest.encode)
        for page in self._commented_pages(response.record.url) if self.is_data(response.record) else ():
            # A script's words are not names and comments, so only a quotation counts there.
            is_in = self.comments.are_quoted_in
            if not response.record.mime.endswith("script"):
                is_in = partial(self.comments.are_in_data, url=page)
            if (rest := without_items(source, is_in)) is None:
                return None
            source = rest
        if not is_text(response.record):
            return source
        return self._redact_text(response, source)

    def _redact_thread(self, response: Response, source: str) -> str | None:
        """A service's URL does not say which post it is about, and its comments are known by their ids."""
        url = response.record.url
        is_frame = bare_host(url) == "disqus.com"
        pages = self._threads.get(url) or (self._asked_by.get(url, ()) if is_frame else ())
        if not pages or feed_of(response):
            return source
        for page in filter(self.comments.on, pages):
            source = without_comments_by_id(source, {comment.id for comment in self.comments.on(page)})
            if self.comments.are_in_data(source, page):
                return None
        return source

    def _redact_text(self, response: Response, source: str) -> str | None:
        # Match a comment's words only on its own blog's host. Elsewhere they are a text that it quoted.
        same_host = self._serves(response.record.url, self._rules)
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
        if bare_host(url) in self._post_hosts:
            changed |= self._cut_from_scripts(document)
        return (document.tree.html or "") if changed else source

    def _cut_from_scripts(self, document: Document) -> bool:
        """A page may carry other posts as data for its scripts."""
        changed = False
        for script in document.tree.css("script"):
            if (text := script.child) and (data := text.text()) != (rest := self._posts.cut_from(data)):
                text.replace_with((rest or "").replace("</", "<\\/"))
                changed = True
        return changed


def _comment_rules(folder: Folder, blogs: Mapping[str, set[str]]) -> dict[str, list[CommentRule]]:
    """For each host, the comment rules of its blogs' present and past themes."""
    rules: defaultdict[str, list[CommentRule]] = defaultdict(list)
    for host, on_host in blogs.items():
        for blog in on_host:
            themes = [load_rules(folder, blog), *(old for _, old in retired_rules(folder, blog))]
            themes += [kind for theme in themes for kind in theme.kinds]
            rules[host] += [theme.comments for theme in themes if theme.comments]
    return dict(rules)
