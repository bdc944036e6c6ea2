"""Deciding a page's character encoding in the order that a browser does."""

import codecs
import re
from functools import lru_cache
from itertools import chain

import webencodings

from ...core.files import marked_encoding

_IN_HEADER = re.compile(r"""charset\s*=\s*+["']?\s*([\w:.-]+)""", re.IGNORECASE)
_IN_PAGE = re.compile(
    rb"<(?:!--.*?(?:-->|\Z)|meta\s(?=[^<>]*charset)(?![^<>]*\bname\s*=)"
    rb"""[^<>]*?charset\s*=\s*+["']?\s*([\w:.-]+))""",
    re.IGNORECASE | re.DOTALL,
)
_IN_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w:.-]+)""")
# Browsers also honour a late <meta>, by parsing again.
_SEARCHED_BYTES = 16384
# The web's names for these stand for wider character sets than Python's do.
_WIDER = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "big5": "big5hkscs"}


def to_utf8(body: bytes, content_type: str = "") -> bytes:
    codec = _declared(body, content_type)
    if codec in ("utf-8", None) and _is_utf8(body):
        return body
    return body.decode(codec or _guess(body), errors="replace").encode()


def encoding_of(body: bytes, content_type: str = "") -> str:
    return _declared(body, content_type) or ("utf-8" if _is_utf8(body) else _guess(body))


def _declared(body: bytes, content_type: str) -> str | None:
    return marked_encoding(body) or _from_header(content_type) or _from_page(body)


def _codec(label: str) -> str | None:
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name in ("replacement", "x-user-defined"):
        return None
    return _WIDER.get(encoding.name, encoding.codec_info.name)


@lru_cache(maxsize=64)
def _from_header(content_type: str) -> str | None:
    match = _IN_HEADER.search(content_type)
    return _codec(match[1]) if match else None


def _from_page(body: bytes) -> str | None:
    head = body[:_SEARCHED_BYTES]
    for match in chain(_IN_PAGE.finditer(head), [_IN_XML_DECLARATION.match(head)]):
        if match and match[1] and (codec := _codec(match[1].decode())):
            # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            return "utf-8" if codec.startswith("utf-16") else codec
    return None


def _is_utf8(body: bytes) -> bool:
    try:
        body.decode()
    except UnicodeDecodeError:
        return False
    return True


def _is_cut_utf8(body: bytes) -> bool:
    """A size limit can end a page inside a character."""
    try:
        return not codecs.getincrementaldecoder("utf-8")().decode(body).isascii()
    except UnicodeDecodeError:
        return False


def _reads_as_japanese(body: bytes, codec: str) -> bool:
    """The general guesser takes Japanese for Korean, but no wrong decoding is rich in hiragana."""
    try:
        text = codecs.getincrementaldecoder(codec)().decode(body)
    except UnicodeDecodeError:
        return False
    return len(re.findall("[ぁ-ん]", text)) > len(re.findall(r"[^\x00-\x7f]", text)) / 5


def _guess(body: bytes) -> str:
    if _is_cut_utf8(body):
        return "utf-8"
    if japanese := next((codec for codec in ("cp932", "euc_jp") if _reads_as_japanese(body, codec)), None):
        return japanese
    from charset_normalizer import from_bytes

    guesses = from_bytes(re.sub(rb"<[^>]*>?|\s+", b" ", body), cp_isolation=_GUESSABLE)
    best = guesses.best()
    if best is None or any(g.encoding == "cp1252" and g.chaos <= best.chaos for g in guesses):
        return "cp1252"
    return best.encoding


# What browsers consider for an unlabelled page.
_GUESSABLE = [
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("iso8859_2", "koi8_r", "cp932", "euc_jp", "cp949", "gb18030", "big5"),
]
