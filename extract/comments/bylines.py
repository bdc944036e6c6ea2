"""The words around a comment: who wrote it, when, and the links that act on it."""

import re
from functools import lru_cache

from ...core.text import one_line
from ..metadata.dates import depends_on_order, fold, parse_date, weekday_names

LONGEST_BYLINE = 160
_AGO = re.compile(
    r"\b(\d+|an?|one) \w+(,? \d+ \w+)? (ago|geleden|fa|назад|temu|sedan|önce|atrás)\b"
    r"|\b(il y a|hace|vor|há) (\d+|une?|una|eine[mr]|uma?) \w+|\d ?\w{1,3}前|\d\w{1,2} 전",
    re.IGNORECASE,
)
_SAYS = (
    r"(?:says|said|wrote|writes|commented|replied|responded|a dit|dit|a écrit|sagte?|schrieb|schreibt|meinte?"
    r"|dice|dijo|disse|diz|ha detto|scrive|zegt|zei|schreef|pisze|skriver|säger|говорит|пишет|сказал)"
)
_AFTER_NAME = re.compile(
    rf"(?<!\s)(?:\s+{_SAYS}\b.*|\s*(?:说道?|說|より|さん)\s*[:：].*|\s*说道?"
    r"|\s*\((?:not verified|non vérifié)\).*)$",
    re.IGNORECASE | re.DOTALL,
)
_BEFORE_NAME = re.compile(
    r"^(?:(?:posted|comment|submitted|written|left|pingback|trackback|commentaire|posté|écrit|kommentar"
    r"|comentario|publicado|geschrieben)\s+)?(?:by|from|par|von|por|door)\b\s*:?\s*|^(?:投稿者|作者)\s*[:：]\s*",
    re.IGNORECASE,
)
_BY = re.compile(r"(?:\b(?:by|par|von|por|door)\b|投稿者)\s*:?\s*(.+)", re.IGNORECASE | re.DOTALL)
_NAME_ENDS = re.compile(
    r"(?:(?<!\s)\s+)?[|·•—–@(,]|\s-\s|\s(?:on|at|le|am|el|em|op|il)\s|\s\d|:\s"
    r"|\s(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d",
    re.IGNORECASE,
)
_BETWEEN = re.compile(r"[|·•—–,()]|\s-\s|\s(?:on|le|am)\s")
_OF_TIME = re.compile(r"(?<![a-z_\d])\d|ago$|^(posted|submitted|on|at|le|am|pm)$")
_EDGES = " :：|·•—–-~,#…\u200e\u200f"
_OPENING = re.compile(rf"^\s*(?:{_SAYS}\s*)?[:：]\s+|^{_SAYS}(?:\.\.\.|…)\s+", re.IGNORECASE)
_CONTROL = re.compile(
    r"\W{0,40}(?:(?:log in to |post a )?reply(?: to .{1,40})?|edit(?: this)?|delete|like|quote|report"
    r"|share|link"
    r"|permalink|parent|thread|expand|répondre|modifier|supprimer|antworten|bearbeiten|responder|rispondi"
    r"|beantwoorden|odpowiedz|svara|ответить|回复|回覆|返信|답글|پاسخ|#\d*|¶"
    r"|your comment is awaiting (?:moderation|approval).*+)\W*",
    re.IGNORECASE,
)
_LABEL = re.compile(r"[^\s()\[\]|·][^()\[\]|·]*")
_SENTENCE = re.compile(r"[^\W\d]{2}\)?[.!?。！？]$|[!?！？]$|(?: [a-z']+){5}|[a-z]{5}[.!?] [A-Z][a-z]")
_SIGNED = re.compile(rf"\d:\d\d|\b{_SAYS}\W*$|ago\W*$|^(?:posted|submitted|by)\b", re.IGNORECASE)
_SPEAKER = re.compile(rf"\s*+((?:[^\s,:;!?“\"]{{1,30}}+\s{{1,9}}+){{1,4}}?){_SAYS}\s?(?:[:：]|\.\.\.|…)")
_SPEAKS = re.compile(rf"\b{_SAYS}\s?[:：.…]")
_LEFT_BY_CONTROLS = re.compile(r"\n\s{0,40}(?:(?:\( ?\)|\[ ?\]|[|·])\s*){1,40}$")


def is_control(text: str) -> bool:
    """Whether a text is one or more button labels, such as "Reply"."""
    labels = _LABEL.findall(text) if len(text) < 140 else []
    return bool(labels) and all(_CONTROL.fullmatch(label.strip()) for label in labels)


def speaker_and_rest(text: str) -> tuple[str, str] | None:
    """The name and what follows, if the text opens with a byline such as "Luis said:"."""
    if not (found := _SPEAKER.match(text)):
        return None
    name = one_line(found[1])
    is_prose = " " in name and name.split()[-1].islower()  # "As my aunt said:"
    return None if is_prose else (name, text[found.end() :].strip())


def may_name_speaker(text: str) -> bool:
    return bool(_SPEAKS.search(text))


def is_sentence(text: str) -> bool:
    """Whether a text is prose and no byline. A comment's own words may mention a date too."""
    return bool(_SENTENCE.search(text)) and not _SIGNED.search(text)


@lru_cache(maxsize=2048)
def tells_time(text: str, language: str | None) -> bool:
    """Whether a short text holds a date, even one that is relative or ambiguous."""
    if not 4 < len(text) <= LONGEST_BYLINE:
        return False
    orders = (None, "dmy", "mdy") if depends_on_order(text) else (None,)
    return any(parse_date(text, order, language) for order in orders) or bool(_AGO.search(text))


@lru_cache(maxsize=2048)
def bare_name(text: str) -> str | None:
    name = _BEFORE_NAME.sub("", _AFTER_NAME.sub("", one_line(text))).strip(_EDGES)
    return name.removesuffix("...") if 0 < len(name) <= LONGEST_BYLINE else None


def could_be_name(text: str, language: str | None) -> bool:
    is_whole_byline = bool(re.search(r"\d:\d\d", text)) or tells_time(text, language)
    return bool(re.search(r"[^\W\d]", text)) and not is_whole_byline and not is_control(text)


def name_in_line(line: str, language: str | None) -> str | None:
    """The name in a byline that has no element for it, such as "Posted by Ann | 3 May 2011"."""
    line = re.sub(r"^#?\d{1,3}[.)] ", "", one_line(line)).strip(_EDGES)
    if by := _BY.search(line):
        return bare_name(_NAME_ENDS.split(by[1].strip(_EDGES))[0])
    if said := re.search(rf"(?i)(?:^|[,|])([^,|]+?)[ |]{{1,20}}{_SAYS}\b", line):
        return bare_name(_NAME_ENDS.split(said[1].strip())[0])
    if not tells_time(line, language):
        return bare_name(_NAME_ENDS.split(line)[0])
    names = (bare_name(piece) for piece in _BETWEEN.split(line) if not _is_about_time(piece, language))
    return next((name for name in names if name and not is_control(name)), None)


def _is_about_time(piece: str, language: str | None) -> bool:
    word = fold(piece.strip(_EDGES))
    return bool(_OF_TIME.search(word)) or word in weekday_names(language)


def without_remains(text: str) -> str:
    """Remove what is left of "Ann says:" and "(Reply)" after the name and the link have been taken out."""
    text = _OPENING.sub("", text)
    return _LEFT_BY_CONTROLS.sub("", text).rstrip() if text.endswith((")", "]", "|", "·")) else text
