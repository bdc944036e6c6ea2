"""Walls that a reader passes with a click, such as consent notices, and redirects that lead to walls.

A banner over a page is no wall, so each test needs a lack of other content too.
"""

import hashlib
import re
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from ...core.text import one_line
from ...core.urls import hostname, path_of
from ..html.document import Document
from ..words import letters
from .interstitials import Interstitial, find_interstitial, has_more, has_post_marks, unparsed_title
from .text import visible_text

_MOST_PARAGRAPHS = 12
_MOST_TEXT = 3000
_MOST_OTHER_PROSE = 60
_MOST_LINKS = 20
_LONGEST_LABEL = 60
_SHORTEST_NOTICE = 40

_OUTSIDE_MENUS = ":not(:is(header, footer, nav, noscript) *)"
_CONTROLS = "button, input[type=submit], input[type=button], [role=button], a"
_AGE_WORDS = re.compile(
    r"\b(?:1[68]|21)(?:\+| (?:years|or o|and o|jahre|ans\b|años|anos|anni|jaar|lat\b|лет))"
    r"|(?:18|21)\s?[歳岁세]|(?:over|at least|under) (?:the age of )?(?:1[68]|21)\b|legal (?:drinking )?age"
    r"|date of birth|(?:adult|sensitive|mature) content|suitable for adults|volljährig|mayor de edad",
    re.IGNORECASE,
)
_CONSENT_WORDS = re.compile(
    r"\b(?:us[aei]|accept|allow|stor|set|verwend|nutz|utili[sz]|gebruik|använd|używ|использ)[^.]{0,60}cookie"
    r"|\bcookie (?:policy|settings)|consent|personal data|einwillig|zustimm|toestemming|samtyck|zgod[aęy]\b"
    r"|согласи|クッキー|쿠키|使用 ?cookie|cookie ?を",
    re.IGNORECASE,
)
_AGE_HEADING = re.compile(
    r"\bage (?:verification|check|gate|restrict)|(?:verify|confirm) your age|content warning"
    r"|are you (?:over|at least|of legal|1\d|21)|alters(?:prüfung|verifi|nachweis)|vérification de l.âge"
    r"|verificación de edad|年齢(?:確認|認証)",
    re.IGNORECASE,
)
_CONSENT_HEADING = re.compile(
    r"before you continue|we (?:value|respect|care about) your privacy|your privacy (?:choices|matters)"
    r"|(?:cookie|privacy) (?:consent|choices|wall)|(?:we|this (?:web)?site) uses? cookies|consent required"
    r"|bevor (?:sie|du) (?:fortf|weiter|zu )|avant de continuer|antes de continuar|prima di continuare"
    r"|voordat je verdergaat|cookiemuur",
    re.IGNORECASE,
)
_GATES = (
    (Interstitial.AGE_CHECK, _AGE_HEADING, _AGE_WORDS),
    (Interstitial.CONSENT, _CONSENT_HEADING, _CONSENT_WORDS),
)
_WAY_IN = re.compile(
    r"\b(?:accept|agree|allow|consent|continu(?!e read)|confirm|proceed|enter\b|entrar|entrer|verify"
    r"|submit|yes\b|ok\b|got it|i am\b|i.m\b|akzept|zustimm|einverstanden|weiter\b|ja\b|oui\b|s[ií]\b"
    r"|acept|aceit|accett|akkoord|godkänn|akcept|zgadzam|приня|соглас|да\b)|同意|接受|はい|동의",
    re.IGNORECASE,
)
_WALL_HOST = re.compile(r"(?:log[io]n|signin|accounts?|auth|sso|consent|guce|myprivacy)\.[^.]+\.")
_WALL_STEP = re.compile(
    r"(?:wp|user|service)?(?:log[io]n|signin)|sso|(?:cookie|privacy|gdpr|collect)?consent|cookiewall|paywall"
    r"|age(?:gate|check|verification)|over18|captcha"
)
_RETURN_TO = re.compile(r"(?:^|&)(?:next|continue|dest|goto|return|redirect)\w{0,20}=([^&]*)", re.IGNORECASE)


def find_wall(document: Document, status: int = 200, title: str | None = None) -> Interstitial | None:
    """Any interstitial; or a consent notice or check of age, unless the page shows its post's `title`."""
    if interstitial := find_interstitial(document, status):
        return interstitial
    gate = _find_gate(document) if _is_short(document) else None
    return None if gate and _shows(document, title) else gate


def _shows(document: Document, title: str | None) -> bool:
    return bool(wanted := letters(title or "")) and wanted in letters(visible_text(document))


def _is_short(document: Document) -> bool:
    return not (has_more(document.source, b"</p>", _MOST_PARAGRAPHS) or has_post_marks(document))


def _find_gate(document: Document) -> Interstitial | None:
    tree = document.tree
    blocks = [one_line(node.text()) for node in tree.css(f":is(h1, h2, h3, p, label){_OUTSIDE_MENUS}")]
    if sum(map(len, blocks)) > _MOST_TEXT:
        return None
    heading = tree.css_first(f"h1{_OUTSIDE_MENUS}")
    headings = f"{unparsed_title(document)}\n{one_line(heading.text())[:200] if heading else ''}"
    for kind, announces, tells in _GATES:
        if not any(map(tells.search, blocks)):
            continue
        others = [block for block in blocks if not (tells.search(block) or announces.search(block))]
        is_alone = sum(map(len, others)) <= _MOST_OTHER_PROSE and _shows_nothing_else(document)
        if (announces.search(headings) or is_alone) and any(map(_lets_in, tree.css(_CONTROLS))):
            return kind if len(visible_text(document)) <= _MOST_TEXT else None
    return None


def _shows_nothing_else(document: Document) -> bool:
    """Listings, galleries and pages without paragraphs may have a banner as their only prose."""
    tree = document.tree
    content = f":is(img, video, audio, iframe, article, table, pre, li a){_OUTSIDE_MENUS}"
    if tree.css_first(content) or len(tree.css("a[href]")) > _MOST_LINKS:
        return False
    worded = tree.css(
        ":is(h1, h2, h3, p, label, a, button, header, footer, nav):not(:is(p, header, footer, nav) *)"
    )
    return (
        len(visible_text(document)) - sum(len(one_line(node.text())) + 1 for node in worded)
        <= _MOST_OTHER_PROSE
    )


def _lets_in(control: LexborNode) -> bool:
    label = one_line(control.attrs.get("value") or "" if control.tag == "input" else control.text())
    return len(label) <= _LONGEST_LABEL and _WAY_IN.search(label) is not None


def notice_digest(document: Document, title: str | None = None) -> str | None:
    """A digest of all that a short page shows, if it could be a notice. This needs no language."""
    if not _is_short(document):
        return None
    prose = sum(len(one_line(node.text())) for node in document.tree.css(f"p{_OUTSIDE_MENUS}"))
    if not _SHORTEST_NOTICE <= prose <= _MOST_TEXT:  # a page that scripts draw has none
        return None
    media = [node.attrs.get("src") for node in document.tree.css("img, video, audio, source, iframe, embed")]
    shown = unparsed_title(document), visible_text(document), media
    return None if _shows(document, title) else hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def leads_to_wall(url: str, location: str) -> bool:
    """Whether a redirect from `url` names a login or consent page, or one that will send the reader back."""
    asked, named = (path_of(each).rstrip("/").rpartition("/")[2] for each in (url, location))
    if asked and asked == named:  # the same post at another place
        return False
    step = re.sub(r"[-_]|\.\w{3,4}$", "", named.lower())
    ways_back = map(unquote, _RETURN_TO.findall(location.partition("?")[2]))
    is_named = _WALL_HOST.match(hostname(location)) or _WALL_STEP.fullmatch(step)
    return bool(is_named) or any(unquote(path_of(url)) in unquote(back) for back in ways_back)
