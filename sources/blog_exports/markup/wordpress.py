"""The HTML that WordPress would show for a post's stored text."""

import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import Any, Protocol

from ...blogs.comments.base import objects_in, parsed_json, text_at
from . import embeds
from .attachments import Attachment, captioned
from .blocks import has_blocks, without_blocks
from .paragraphs import with_paragraphs
from .shortcodes import Handler, Shortcode, expanded
from .tags import without_comments, without_hidden_fields

# The shortcodes of membership plugins. Names such as team_member or not_logged_in hide nothing.
_FOR_MEMBERS = re.compile(
    r"(?:[a-z0-9]{2,12}[_-](?<!non_)(?<!not_)(?<!non-)(?<!not-))?"
    r"(?:restrict(?:ed)?|private|protect(?:ed|or)?|logged[_-]?in|ismember|members?[_-]?only|paywall)"
    r"(?:[_-](?:content|user|only))?"
    r"|members?|membership|members_access|(?:su|groups)_members?|groups_can|is_paid|_*+s2if|eyesonly|access"
    r"|mepr-(?:active|show|hide|rule)|hide|hidepost|hide[_-]content|ihc-hide-content|um_show_content"
    r"|content_control|passster|ppwp|password|sociallocker|emaillocker|signinlocker|private_[\w-]++"
)
_FORMS = frozenset(
    ["contact-form", "contact-form-7", "contact-field", "wpforms", "gravityform", "ninja_form"]
)
_GALLERIES = frozenset(["gallery", "slideshow", "playlist"])
_NUMBER = re.compile(r"\d++")
_MOST_REUSED = 100  # a reused block may hold others, and even itself


class Library(Protocol):
    """The export's other items."""

    def attachment(self, id: str) -> Attachment | None: ...
    def attached_to(self, post: str) -> Sequence[Attachment]: ...
    def reused_block(self, id: str) -> str: ...


class Body:
    """`hidden` counts the passages that the public could not see, and `unknown` the files with no URL."""

    def __init__(self, post: str, markup: str, meta: Mapping[str, str], library: Library) -> None:
        self._post, self._meta, self._library = post, meta, library
        self.hidden = self.unknown = self._reused = 0
        html = without_hidden_fields(self._shown(markup))
        featured = self._files(_NUMBER.findall(meta.get("_thumbnail_id", "").lstrip("0"))[:1])
        first = "".join(each._replace(caption="").figure() for each in featured if not each.is_shown_in(html))
        self.html = (first + html).strip()

    def _shown(self, markup: str) -> str:
        markup = expanded(markup, self._handler_of)
        if not has_blocks(markup):
            markup = without_comments(markup.replace("<!--nextpage-->", "\n\n"))
            return with_paragraphs(embeds.with_lone_urls_linked(markup))
        html, hidden = without_blocks(markup, self._stored_apart)
        self.hidden += hidden
        return embeds.with_lone_urls_linked(without_comments(html))

    def _stored_apart(self, name: str, settings: Any) -> str:
        if name == "block" and self._reused < _MOST_REUSED:
            self._reused += 1
            return self._shown(self._library.reused_block(text_at(settings, "ref")))
        if name == "footnotes" and (notes := objects_in(parsed_json(self._meta.get("footnotes", "")))):
            items = (
                f'<li id="{escape(text_at(note, "id"))}">{text_at(note, "content")}</li>' for note in notes
            )
            return f"<ol>{''.join(items)}</ol>"
        return ""

    def _handler_of(self, name: str) -> Handler | None:
        if name in ("caption", "wp_caption"):
            return Handler(self._caption, holds_others=True)
        if name in _GALLERIES:
            return Handler(self._gallery)
        if name in _FORMS:
            return Handler(lambda _: "", holds_others=True)
        if _FOR_MEMBERS.fullmatch(name):
            return Handler(self._for_members, holds_others=True)
        return embeds.handler_of(name)

    def _caption(self, code: Shortcode) -> str | None:
        figure = captioned(code)
        return figure and expanded(figure, self._handler_of)

    def _for_members(self, code: Shortcode) -> str | None:
        if code.inside is None:
            return None
        self.hidden += 1
        return ""

    def _gallery(self, code: Shortcode) -> str | None:
        named = code.attributes()
        if ids := _NUMBER.findall(named.get("ids") or named.get("include", "")):
            files = self._files(ids)
        else:
            excluded = set(_NUMBER.findall(named.get("exclude", "")))
            attached = sorted(self._library.attached_to(named.get("id", self._post)))
            wants_pictures = code.name != "playlist"
            files = [
                each for each in attached if each.is_picture == wants_pictures and each.id not in excluded
            ]
            if not files:
                return None
        return "".join(each.figure() for each in files) + (code.inside or "")

    def _files(self, ids: Sequence[str]) -> list[Attachment]:
        files = [file for id in ids if (file := self._library.attachment(id))]
        self.unknown += len(ids) - len(files)
        return files
