"""The title and opening text of a PDF."""

import io
import logging
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING, TypeVar

from ...core.text import one_line
from ..metadata.language import language_of
from .text import PageText

if TYPE_CHECKING:
    from pypdf import PageObject, PdfReader

T = TypeVar("T")

_MOST_PAGES = 12
_MOST_TEXT = 30_000
_MOST_DRAWING = 1_000_000  # bytes of a page's commands; more is a map or a plan, and takes minutes to read
_LONGEST_TITLE = 200
_UNSTORABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")
_BROKEN_WORD = re.compile(r"(?<=[a-z])-\n(?=[a-z])")
# What word processors and scanners put where the title should be.
_NO_TITLE = re.compile(
    r"untitled.*|microsoft \w+ - .*|powerpoint presentation|(?:document|slide|layout|scan) ?\d*|[\W\d_]*"
    r"|.*\.(?:docx?|pdf|indd|qx[dp]|rtf|pptx?|xlsx?|odt|dvi|tex|tiff?)",
    re.IGNORECASE,
)
_ONE_READER = Lock()


def is_pdf(body: bytes) -> bool:
    """Told by the file's signature, since servers give PDFs all sorts of content types."""
    return b"%PDF-" in body[:1024]


@contextmanager
def _quietly() -> Iterator[None]:
    """pypdf logs every fault that it forgives, and files from the web have many."""
    logger = logging.getLogger("pypdf")
    with _ONE_READER:  # or one thread could restore the level that another has just set
        level = logger.level
        logger.setLevel(logging.CRITICAL + 1)
        try:
            yield
        finally:
            logger.setLevel(level)


@_quietly()
def read_pdf(body: bytes) -> PageText:
    """Whatever can be read. A broken or locked file, or a scan, gives no text."""
    from pypdf import PdfReader

    if not is_pdf(body) or (reader := _attempt(lambda: PdfReader(io.BytesIO(body)))) is None:
        return PageText()
    text, title = _text(reader), _property(reader, "/Title")
    if not title or _NO_TITLE.fullmatch(title):
        title = next((line for line in text.splitlines() if not _NO_TITLE.fullmatch(line)), "")
    language = re.match(r"[a-z]{2,3}\b", str(_attempt(lambda: reader.root_object["/Lang"]) or "").lower())
    created = _attempt(lambda: reader.metadata.creation_date if reader.metadata else None)
    return PageText(
        title=title[:_LONGEST_TITLE] or None,
        description=_property(reader, "/Subject")[:_MOST_TEXT] or None,
        text=text or None,
        language=language_of(text, language[0] if language else None),
        published=created.date().isoformat() if created else None,
    )


def _attempt(read: Callable[[], T]) -> T | None:
    try:
        return read()
    except Exception:  # on a damaged file, pypdf raises errors of every kind
        return None


def _text(reader: "PdfReader") -> str:
    text = ""
    for number in range(_MOST_PAGES):
        if len(text) < _MOST_TEXT:
            text += (_attempt(lambda number=number: _page_text(reader.pages[number])) or "") + "\n"
    lines = map(_tidy, _BROKEN_WORD.sub("", text).splitlines())
    return "\n".join(filter(None, lines))[:_MOST_TEXT]


def _page_text(page: "PageObject") -> str:
    commands = page.get_contents()
    return page.extract_text() if commands is not None and len(commands.get_data()) <= _MOST_DRAWING else ""


def _property(reader: "PdfReader", name: str) -> str:
    value = _attempt(lambda: reader.metadata and reader.metadata[name])
    return _tidy(value) if isinstance(value, str) else ""


def _tidy(text: str) -> str:
    """On one line, with ligatures such as ﬂ spelled out."""
    return one_line(unicodedata.normalize("NFKC", _UNSTORABLE.sub("", text)))
