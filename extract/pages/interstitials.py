"""Interstitials, served in place of a page: bot checks, login forms, script shells, missing-page notices.

Each test needs both a sign and a lack of content, so that an article about bot checks is not taken for one.
The signs are sought in the bytes first, which spares an ordinary page from being parsed.
"""

import html
import re
from enum import StrEnum

from ...core.notices import is_outage_notice
from ...core.text import one_line
from ..html.document import Document
from .text import visible_text


class Interstitial(StrEnum):
    """The values are stored, and the view `gaps` knows them."""

    BOT_CHECK = "bot check"
    LOGIN = "login wall"
    SCRIPT_ONLY = "script-only page"
    CONSENT = "consent notice"
    AGE_CHECK = "minimum-age check"
    REDIRECT = "login or consent page"
    REPEATED = "notice that many pages share"


_MOST_INTERSTITIAL_TEXT = 1500
_MOST_SHELL_TEXT = 150
_MOST_SHELL_PARAGRAPHS = 3
_MOST_NOTICE_PROSE = 800
_MOST_CHECK_LINKS = 8

_TITLE = re.compile(rb"<title[^<>]*>([^<]{0,300})", re.IGNORECASE)
_PLAIN_HEADING = re.compile(rb"<h1[^<>]*>([^<]{1,120})</h1", re.IGNORECASE)
_TITLE_SEPARATOR = re.compile(r"\s[-–—/:•·»«‹›]+\s|\s?[|｜]\s?")
_PUNCTUATION = re.compile(r"[\W_]+")

_CHECK_TITLE = re.compile(
    r"just a moment|one moment please|attention required|checking your browser.*|ddos guard|security check"
    r"|(?:please )?verify(?:ing)? (?:that )?you(?: are| re) (?:a )?(?:human|not a (?:ro)?bot).*"
    r"|are you a (?:robot|human)|(?:human|bot|browser) verification|robot (?:check|challenge screen|or human)"
    r"|making sure you re not a bot|pardon our interruption|access to this page has been denied"
    r"|vercel security checkpoint|client challenge|captcha|you are being redirected"
)
_CHECK_MARKS = (
    *(b"_cf_chl_opt", b"cf-browser-verification", b"captcha-delivery.com", b"px-captcha", b"gokuProps"),
    *(b"Incapsula incident ID", b"anubis_challenge", b"/.well-known/sgcaptcha", b"/errors/validateCaptcha"),
)
_REFUSAL_TITLE = re.compile(r"access denied|request (?:rejected|blocked)|you have been blocked")
_CAPTCHA = ".g-recaptcha, .h-captcha, .cf-turnstile"

_LOGIN_TITLE = re.compile(
    r"(?:please )?(?:log|sign) ?(?:in|on)(?: or (?:sign up|register))?(?: required)?"
    r"|(?:log|sign) ?in ?to .{1,30}"
    r"|(?:authentication|password) required|members only|anmeld(?:en|ung)|connexion|se connecter|accedi"
    r"|iniciar sesión|entrar|inloggen|logga in|zaloguj się|вход|войти|登录|登入|ログイン|로그인|ورود"
)
_PASSWORD_FIELD = re.compile(rb"""type=["']?password""")

_APP_ROOTS = "#root, #app, #__next, #__nuxt, #___gatsby, #react-root, app-root, [ng-view], [ui-view]"
_APP_ID = re.compile(rb"""id=["']?(?:root|app|__next|__nuxt|___gatsby|react-root)["' >]""")
_APP_MARKS = (b"<app-root", b"ng-view", b"ui-view")
_MEDIA = "img, video, audio, iframe, embed, object"

_MISSING = (
    r"(?:(?:the |this )?(?:requested )?(?:page|file|article|post|story|content|document|url) )?"
    r"(?:(?:was |is )?not found|(?:can ?not|can t|could not|couldn t) be found|does(?: not|n t) exist)"
    r"|(?:this |the )?(?:page|article|post|story|content) (?:is |was |has been )?"
    r"(?:no longer (?:available|exists)|not available|isn t available|unavailable|removed|deleted)"
    r"|that page (?:can t be found|does(?: not|n t) exist)"
    r"|we (?:can t|couldn t|could not) find (?:that|this|the) page"
    r"|the page you (?:are|re|were) looking for (?:.{0,16}found|does(?: not|n t) exist)"
    r"|(?:seite )?nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada"
    r"|pagina (?:non trovata|niet gevonden)|sidan (?:hittades inte|kunde inte hittas)|nie znaleziono strony"
    r"|страница не найдена|sayfa bulunamadı|页面(?:未找到|不存在|没找到)|(?:未找到|找不到)(?:页面|頁面|網頁)"
    r"|ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다|الصفحة غير موجودة|صفحه (?:پیدا|یافت) نشد"
)
_CODE = r"(?:(?:http |error |erreur |fehler )?4(?:04|10)(?: error)?)"
NOT_FOUND = re.compile(rf"(?:(?:sorry|oops|error) )?(?:{_CODE}|(?:{_CODE} )?(?:{_MISSING})(?: {_CODE})?)")
_POST_MARKS = (
    'meta[property="article:published_time"], [itemprop=datePublished], .h-entry, '
    "article time, .hentry .published, .post time"
)


def find_interstitial(document: Document, status: int = 200) -> Interstitial | None:
    """What the site showed instead of the page, if anything."""
    title = title_parts(document)
    if _is_bot_check(document, title, status):
        return Interstitial.BOT_CHECK
    if status == 401 or _is_login(document, title):
        return Interstitial.LOGIN
    if 200 <= status < 300 and _is_script_shell(document):
        return Interstitial.SCRIPT_ONLY
    return None


def says_not_found(document: Document) -> bool:
    """Whether the page says that it is missing, whatever its status."""
    if b"error404" in document.source and document.tree.css_first("body.error404"):
        return True
    title = title_parts(document)
    # A later part of the title may be the site's name, so it counts only if it speaks of a page.
    claims = [*title[:1], *(part for part in title[1:] if "page" in part), *main_headings(document)]
    return any(map(NOT_FOUND.fullmatch, claims)) and is_only_a_notice(document)


def says_down(document: Document) -> bool:
    """Whether the page's title or a main heading tells of an outage, and it has nothing else to say."""
    headings = [node.text() for node in document.tree.css("title, h1, h2")[:4]]
    return any(map(is_outage_notice, headings)) and is_only_a_notice(document)


def is_only_a_notice(document: Document) -> bool:
    prose = sum(len(node.text()) for node in document.tree.css("p, pre"))
    return prose < _MOST_NOTICE_PROSE and not has_post_marks(document)


def _is_bot_check(document: Document, title: list[str], status: int) -> bool:
    refused = status in (403, 429, 503)
    # Searching for the marks is slow. Skip it on a page with many links, which is ruled out below anyway.
    is_cleared = not refused and has_more(document.source, b"</a>", 2 * _MOST_CHECK_LINKS)
    suspect = (
        (not is_cleared and any(mark in document.source for mark in _CHECK_MARKS))
        or any(map(_CHECK_TITLE.fullmatch, title))
        or (refused and any(map(_REFUSAL_TITLE.fullmatch, title)))
        or (refused and document.tree.css_first(_CAPTCHA) is not None)
    )
    if not suspect or not _has_little_content(document):
        return False
    if refused:
        return True
    # "Just a moment" may head a poem or a photograph, but those come with a site's menus.
    if len(document.tree.css("a[href]")) > _MOST_CHECK_LINKS:
        return False
    return b"<script" in document.source or b"<form" in document.source or not _shows_media(document)


def _is_login(document: Document, title: list[str]) -> bool:
    has_field = _PASSWORD_FIELD.search(document.source) and document.tree.css_first("input[type=password]")
    if has_field and (entries := document.tree.css(".hentry")):
        # WordPress keeps the theme and the title of a protected post, and withholds the rest.
        return all("post-password-required" in (entry.attributes.get("class") or "") for entry in entries)
    if any(map(_LOGIN_TITLE.fullmatch, title)):
        has_form = has_field or document.tree.css_first("form input[type=email]")
        return _has_little_content(document, _MOST_INTERSTITIAL_TEXT if has_form else _MOST_SHELL_TEXT)
    return bool(has_field) and _is_bare(document)


def _is_script_shell(document: Document) -> bool:
    source = document.source
    if has_more(source, b"</p>", _MOST_SHELL_PARAGRAPHS) or b"<script" not in source:
        return False
    is_marked = _APP_ID.search(source) or any(mark in source for mark in _APP_MARKS)
    root = document.tree.css_first(_APP_ROOTS) if is_marked else None
    is_empty_app = root is not None and claim_in(root.text()) in ("", "loading")
    return (is_empty_app or (b"<noscript" in source and _asks_for_scripts(document))) and _is_bare(document)


def has_more(source: bytes, mark: bytes, most: int) -> bool:
    """Whether `mark` occurs more than `most` times. Faster than counting, since it stops early."""
    return len(source.split(mark, most + 1)) > most + 1


def _is_bare(document: Document) -> bool:
    has_content = _shows_media(document) or document.tree.css_first("article") is not None
    return not has_content and _has_little_content(document, _MOST_SHELL_TEXT)


def _asks_for_scripts(document: Document) -> bool:
    notices = (node.text().lower() for node in document.tree.css("noscript"))
    return any("javascript" in notice and "comment" not in notice for notice in notices)


def _shows_media(document: Document) -> bool:
    return document.tree.css_first(f":is({_MEDIA}):not(noscript *)") is not None


def _has_little_content(document: Document, most: int = _MOST_INTERSTITIAL_TEXT) -> bool:
    return not has_post_marks(document) and len(visible_text(document)) <= most


def has_post_marks(document: Document, marks: str = _POST_MARKS) -> bool:
    return document.tree.css_first(marks) is not None or b'"datePublished"' in document.source


def unparsed_title(document: Document) -> str:
    """The <title>, found without parsing the page."""
    match = _TITLE.search(document.source)
    return one_line(_unescape(match[1])) if match else ""


def title_parts(document: Document) -> list[str]:
    return [claim_in(part) for part in _TITLE_SEPARATOR.split(unparsed_title(document))]


def main_headings(document: Document) -> list[str]:
    return [claim_in(_unescape(found)) for found in _PLAIN_HEADING.findall(document.source)[:3]]


def _unescape(markup: bytes) -> str:
    return html.unescape(markup.decode(errors="ignore"))


def claim_in(text: str) -> str:
    """Its words alone, in the form that the patterns for titles and headings expect."""
    return _PUNCTUATION.sub(" ", text).strip().lower()
