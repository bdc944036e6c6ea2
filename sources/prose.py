"""Where a bare URL ends in prose, above all in scripts that put no space after it.

A URL may itself have letters and marks of any script, as the title in a wiki's URL does. So the text
is cut only where the sentence is the likelier reading.
"""

import re
from collections.abc import Iterator

from ..core.text import UNSPACED

# For use in a character class. Marks within words, such as the middle dot and the apostrophe, are not here.
_OPENERS, _CLOSERS = "（［｛「『【《〈〔〖｢«", "）］｝」』】》〉〕〗｣»"
_WITHIN_TITLES = "：～〜＆＋－＝"
_IN_TITLES = f"{_WITHIN_TITLES}！？／—\u060c\u061f{_OPENERS}{_CLOSERS}"
_SYMBOLS = "※\u2190-\u21ff\u2460-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"  # arrows, stars, emoji
MARKS = (
    f"{_IN_TITLES}，。、；．｡､＂＇＊＜＞｜〝〞〟“”…―‼"
    "\u0589\u061b\u06d4\u0964\u0965\u0f0d\u104a\u104b\u1362-\u1368\u17d4"  # other scripts' stops
    "\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069"  # unseen marks, most of which set the direction of text
    f"\ufe10-\ufe6b{_SYMBOLS}"
)
# A look-ahead that keeps a run of characters from taking in the next URL.
NOT_AT_NEXT_URL = r"(?!(?<=[^\x00-\x7f])(?:https?://|www\.))"

_SCRIPT = f"{UNSPACED}\uac00-\ud7a3"  # Korean has spaces, but joins its particles to the word before
_FILE = r"\.(?:s?html?|php|aspx?|jsp|pdf|docx?|xlsx?|pptx?|hwp|csv|txt|zip|jpe?g|png|gif|mp[34])"
_RUN = re.compile(rf"""(?:https?://|(?<![a-z0-9/@.])www\.)(?:{NOT_AT_NEXT_URL}[^\s<>"])+""", re.IGNORECASE)
_NEXT_URL = re.compile(r"https?://|www\.", re.IGNORECASE)
_MARK = re.compile(f"[{MARKS}]")
_SYMBOL = re.compile(f"[—{_SYMBOLS}]")
_FOREIGN = re.compile(r"[^\x00-\x7f]")
_MORE_OF_PATH = re.compile(rf"[_-]|[^\x00-/:-@，。]{{0,100}}(?:{_FILE}\b|/(?![^\x00-\x7f]))", re.IGNORECASE)

# Where ASCII gives way to another script, perhaps after some of the sentence's punctuation.
_CHANGE_OF_SCRIPT = re.compile(rf"(?P<stop>[,;!(.:?)]{{0,3}})[{_SCRIPT}]|[,;][^\x00-\x7f]")
_MORE_OF_URL = re.compile(r"[/_=&]|-[^\W\d]|\.[a-z]{2}", re.IGNORECASE)
_HOST = re.compile(r"(?:https?://)?[\w-]+(?:\.[\w-]+)+(?::\d+)?", re.ASCII | re.IGNORECASE)
_COMPLETE = re.compile(rf"(?:{_FILE}|\d{{5}})$", re.IGNORECASE)
_NAMED_BY_TITLE = re.compile(
    r"/(?:wiki|item|w|tags?|category|search|topics?|zh(?:-[a-z]{2,4})?)/|[?&](?:q|s|wd|\w{0,9}(?:query|word|title))="
)
_DATE = re.compile(r"(?<=\d)[年月日号년월일]")
# Words that begin the rest of a sentence, and hardly ever a part of a URL.
_PARTICLE = re.compile(
    r"を|를|[请請](?![假求愿願教帖柬])|(?:です|でした|から|まで|より|[でにへはがのとも]){1,2}[.,!?]{0,3}$"
    r"|(?:에서|으로|부터|까지|입니다|이에요|예요|이다|[에로을은는이가와과의도만]){1,2}[.,!?)]{0,3}$"
)
_AND = re.compile(r"(?<=[\x00-\x7f])(?:以及|或者|または|[和或及与與跟とやو])$")
_ABBREVIATION = re.compile(r"[_.][A-Z][a-z]{0,3}\.$")  # as in /Washington,_D.C.


def urls_in(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where each URL begins and ends, in a part of the text."""
    for run in _RUN.finditer(text, start, end):
        yield run.start(), run.start() + len(url_at(text, *run.span()))


def url_at(text: str, start: int, end: int) -> str:
    """The URL that begins a run of characters, less the sentence and its closing punctuation."""
    return _trimmed(text[start : url_end(text, start, end)], text[start - 1 : start])


def url_end(text: str, start: int, end: int) -> int:
    """Where words or marks that are not ASCII end the URL that begins a run of characters."""
    run = text[start:end]
    if run.isascii():
        return end
    before, after = text[start - 1 : start], text[end : end + 1]
    is_alone = before in "\n" and after in "\n"
    url = run[: _before_mark(run, is_alone)]
    is_before_url = url == run and bool(_NEXT_URL.match(text, end))
    if is_before_url:
        url = _AND.sub("", url)
    # A writer who puts spaces around a URL has shown where it ends.
    is_set_off = url == run and before.isascii() and not (is_before_url or _MARK.match(after))
    return start + (_before_words(url, is_set_off) or len(url))


def _before_mark(run: str, is_alone: bool) -> int:
    """Where the first mark is that belongs to the sentence. `is_alone` if the run is a whole line."""
    is_titled = bool(_NAMED_BY_TITLE.search(run))
    is_foreign, opened = False, 0  # whether this segment of the path has had such letters; its open brackets
    for at, character in enumerate(run):
        if not _MARK.match(character):
            is_foreign = character != "/" and (is_foreign or not character.isascii())
            continue
        previous, following = run[at - 1], run[at + 1 : at + 2]
        if character in _CLOSERS:
            belongs, opened = opened > 0, opened - 1
        elif is_foreign or (character in _OPENERS and previous in "/_"):
            belongs = (
                (character in _WITHIN_TITLES and following.isalnum())
                or (character in _OPENERS and previous == "_" and is_titled)
                or (character in _IN_TITLES and is_alone and (is_foreign or is_titled))
                or _MORE_OF_PATH.match(run, at + 1)
            )
            opened += character in _OPENERS
        elif character == "—" and is_titled:
            belongs = following.isupper()  # as in a constituency's name
        else:
            is_in_slug = previous in "-_=" or following in ("-", "_") or (is_alone and previous == "/")
            belongs = is_in_slug and _SYMBOL.match(character)
        if not belongs:
            return at
    return len(run)


def _before_words(url: str, is_set_off: bool) -> int | None:
    """Where words begin that follow an ASCII URL with no space. None if they seem to be part of it."""
    if not (first := _FOREIGN.search(url)):
        return None
    if not (change := _CHANGE_OF_SCRIPT.search(url, max(first.start() - 3, 0), first.end())):
        return None
    at = change.start() + change[0].rfind(")") + 1  # `_trimmed` knows whether the bracket is the URL's
    head, words = url[:at], url[first.start() :]
    if _HOST.fullmatch(head):
        is_in_name = ("." in words and not change["stop"]) or (change["stop"] == "." and is_set_off)
        return None if is_in_name else at
    if _COMPLETE.search(head) or _PARTICLE.match(words):
        return at
    if _NAMED_BY_TITLE.search(head) or _MORE_OF_URL.search(words) or _DATE.match(url, first.start()):
        return None
    if change["stop"] is None or change["stop"].strip(".:?"):
        return at
    return at if not is_set_off and (change["stop"] or head[-1:].isalnum()) else None


def _trimmed(url: str, before: str) -> str:
    while url and not _ABBREVIATION.search(url[-6:]):
        last = url[-1]
        opener = {")": "(", "]": "["}.get(last)
        is_unopened = opener and url.count(opener) < url.count(last)
        if not (is_unopened or last in ".,;:|’" or (last in "'*`" and before == last)):
            break
        url = url[:-1]
    return url
