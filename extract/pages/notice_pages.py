"""Pages that are served as a success, but are only a notice or only send the reader on.

As with interstitials, it takes both a sign and a lack of content, so an article about errors is safe.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from math import prod
from urllib.parse import unquote

from ...core.urls import hostname, navigable, path_of
from ...core.urls.trackers import is_tracker
from ..html.document import Document
from ..words import letters, words
from .interstitials import NOT_FOUND, claim_in, has_more, has_post_marks, is_only_a_notice, title_parts
from .text import visible_text


class Notice(Enum):
    MISSING = auto()
    CLOSED = auto()  # the site or the account has ended, or never began
    MOVED = auto()
    FRONT_PAGE = auto()
    FAULT = auto()
    REFUSAL = auto()


_SITE = r"(?:(?:web ?)?(?:site|page)|blog|domain|account|app|application|video)"
_VENUE = r"(?:store|shop|forum|channel)"  # "Store closed" is a headline, but "This store is closed" a notice
_GONE = (
    r"(?:can ?not|can t|could not) be found|does(?: not|n t) exist|not (?:configured|published)"
    r"|no longer (?:available|exists|active|in service|online)|not available|unavailable"
    r"|closed(?: down)?|shut down|expired|suspended|disabled|deactivated|discontinued|deleted|removed|retired"
)
_NOTICES = {
    Notice.MISSING: rf"{NOT_FOUND.pattern}"
    rf"|(?:(?:\w{{1,20}} ){{0,2}}(?:page|web ?site|blog)|(?:the |this )?(?:{_SITE}|{_VENUE}|object))"
    r" (?:was )?not found"
    r"|nothing found(?: for .{1,200})?|the resource cannot be found"
    r"|(?:web ?sei?te|website|domain) nicht gefunden|сайт не найден"
    r"|sit(?:e|i?o)(?: web)? (?:no encontrado|não encontrado|introuvable|non trouvé|non trovato)"
    r"|(?:the simple )?404 (?:error )?page"
    r"|(?:that|this|the) page (?:seems to be|is|has gone) missing|(?:oh no|opps|whoops|uh oh) 404"
    r"|the page you (?:are|re|were) looking for .{0,40}|error 404 .{0,20}|fehler http 404",
    Notice.CLOSED: rf"(?:(?:(?:this|the|our) )?{_SITE}|this {_VENUE}|(?:\w{{1,63}} ){{1,4}}(?:com|org|net))"
    rf" (?:(?:is|was|has been|has|is now) )?(?:(?:currently|temporarily) )?(?:{_GONE})"
    rf"|no such {_SITE}|(?:\w{{1,20}} error )?unknown (?:domain|site|host)(?: .{{1,80}})?|"
    r"there (?:is no|isn t a) .{0,20}site here"
    rf"|(?:(?:this |new |our )?(?:web ?site|site|page) (?:is )?)?(?:coming soon|under construction)",
    Notice.MOVED: r"(?:page )?redirect(?:ing|ion)?(?: (?:notice|page|you|please wait|to .{1,60}))?"
    r"|(?:(?:this|the) )?(?:page|site|web ?site|document|object) (?:has )?(?:been )?moved(?: permanently)?"
    r"|(?:30[12] )?moved (?:permanently|temporarily)|weiterleitung|redirigiendo",
    Notice.FAULT: r"(?:(?:error |http )?50[0234] )?(?:(?:internal )?server error|bad gateway"
    r"|gateway time ?out|web server is down"
    r"|service (?:temporarily )?unavailable)|(?:application|runtime|database) error|error(?: page| 50[0234])?"
    r"|(?:an )?(?:unexpected )?error (?:has )?occurr?ed(?: while .{1,30})?|the request could not be satisfied"
    r"|something(?: s| has)? (?:gone|went) (?:terribly )?wrong|error establishing a database connection",
    Notice.REFUSAL: r"(?:error )?(?:40[13] (?:forbidden|unauthorized).{0,20}|(?:429 )?too many requests)"
    r"|access (?:denied|forbidden|restricted)|rate limit(?:ed| exceeded)|subscribe to (?:read|continue)"
    r"|.{0,40}(?:unavailable|not available) (?:in your (?:country|region|location|area)|for legal reasons"
    r"|in (?:most )?europe.{0,20}|in the eu)|(?:cookies (?:are )?(?:required|disabled)|unsupported browser)",
}
_ANY_NOTICE = re.compile(
    r"(?:(?:we re sorry|sorry|oops) )?(?:"
    + "|".join(f"(?P<{kind.name}>{wording})" for kind, wording in _NOTICES.items())
    + ")"
)
_WORKS = (
    'meta[property^="og:video"], meta[property^="og:audio"], video, audio, '
    'meta[property="og:type"]:is([content^=video], [content^=music], [content=product], [content=book])'
)
_FRONT_PAGE_TITLE = re.compile(r"home(?: ?page)?$|(?:breaking|latest) (?:\w{1,20} ){0,3}news")
_MOST_PICTURES = 3
_MOST_TEXT = 1500
_SHORTEST_NAME = 3
_SLUG_WORDS = 4
_FRONT_PAGE_LINKS = 30

_MOST_STUB_PARAGRAPHS = 5
_MOST_STUB_TEXT = 400
_MOST_STUB_SCRIPT = 2000
_NAVIGATION = re.compile(
    r"(?<![\w$.])(?<!var )(?<!let )(?<!const )(?:(?:window|document|top|self|parent)\.){0,2}location"
    r"(?:(?:\.href|\.pathname)?\s{0,9}=(?!=)|\.(?:replace|assign)\()\s{0,9}([^;\n]{1,2000})"
)
_LITERAL = re.compile(r"""(["'`])([^"'`]{1,2000})\1(?!\s{0,9}[+.])""")
_STRING = re.compile(r"""(["'`])[^"'`]{0,2000}+\1""")
_OWN_SUFFIX = re.compile(r" ?\+ ?(?:window\.|document\.)?location\.(?:hash|search)\b")
_COMMENT = re.compile(r"(?:^|(?<=[\s;]))(?://[^\n]*+|/\*(?s:.*?)(?:\*/|\Z))")
_FUNCTION = re.compile(r"\bfunction\b ?([\w$]{0,40})|=>")
_AT_LOAD = re.compile(r"setTimeout|onload|[\"']load[\"']|DOMContentLoaded|\.ready\(|\$\(function|\)\(\)")
_WAIT = re.compile(r", ?(\d{1,9}(?: ?\* ?\d{1,9}){0,3}) ?\)")
_IDENTIFIER = re.compile(r"[\w$]+")
_NAME = re.compile(r"([\w$]{1,40})\s{0,9}(?:[)}]|$)")
_VARIABLE = re.compile(r"\b(?:var|let|const) ([\w$]{1,40}) ?= ?")
_CONDITION = re.compile(r"\b(?:if|switch|catch)\s{0,9}\(|&&|\|\||\?")
_ON_EVENT = re.compile(r"\b(?:on)?(?:click|submit|change|key(?:up|down|press))\b")
_DRAWS = re.compile(r"innerHTML|appendChild|document\.write|\.render\(|\.mount\(|getContext")
_CONTENT = (
    ":is(video, audio, iframe, frame, embed, object, canvas, article, select, textarea, "
    "input:not([type=hidden]))"
)
_SAYS_REDIRECT = re.compile(
    r"redirecting|^redirect|(?:being|be|not|automatically) (?:redirect|forward)ed|weiterge?leit|redirig"
    r"|(?:page|site|blog|we) ha(?:s|ve) moved",
    re.I,
)
_REFRESH = re.compile(
    r"\s{0,9}(\d{1,4})[\d.]{0,9}\s{0,9}[;,]\s{0,9}(?:url\s{0,9}=\s{0,9})?[\"']?([^\"']+)", re.I
)
_LONGEST_DELAY = 30  # seconds; a page that waits longer is meant to be read


def find_notice(document: Document) -> Notice | None:
    """What the page's title or main heading announces, if it has nothing else to say."""
    titled = [_announced(part, document.url) for part in title_parts(document)]
    headed = [_announced(heading, document.url) for heading in _headings(document)]
    # An app carries headings for the faults that it may meet, and a later heading may be a sidebar's.
    if Notice.MISSING in headed:
        headed = [Notice.MISSING]
    elif headed and (not headed[0] or may_be_drawn(document)):
        headed = []
    if not any([*titled, *headed]):
        return Notice.FRONT_PAGE if _is_front_page(document) else None
    if not is_only_a_notice(document) or document.tree.css_first(_WORKS):
        return None
    notice = next(filter(None, [*titled, *headed]))
    # A list of films may be headed "Coming soon". An error keeps the site's menus and pictures.
    is_bare = len(document.tree.css("img")) <= _MOST_PICTURES and len(visible_text(document)) <= _MOST_TEXT
    return notice if is_bare or notice in (Notice.MISSING, Notice.FAULT, Notice.REFUSAL) else None


def _headings(document: Document) -> list[str]:
    """The main headings or, on a page that has none and little else, what stands in their place."""
    nodes = document.tree.css("h1")[:2]
    if not nodes and not has_more(document.source, b"</p>", _MOST_STUB_PARAGRAPHS):
        nodes = document.tree.css("h2, h3, body > :is(b, strong)")[:1]
    return [claim_in(node.text()) for node in nodes]


def _announced(claim: str, url: str) -> Notice | None:
    """A site may be named 404, and a song "Access Denied". Their URLs then say so."""
    if not (match := _ANY_NOTICE.fullmatch(claim)):
        return None
    path = " ".join(words(unquote(path_of(url))))
    is_its_name = letters(claim) in letters(hostname(url)) or f" {claim} " in f" {path} "
    return None if is_its_name else Notice[match.lastgroup or ""]


def _is_front_page(document: Document) -> bool:
    """Whether an article's URL gave a page with a front page's title, and none of the headline."""
    title, name = title_parts(document), hostname(document.url).removeprefix("www.")
    is_named = letters(title[0]) in (letters(name), letters(name.partition(".")[0]))
    if not (is_named or any(map(_FRONT_PAGE_TITLE.match, title))):
        return False
    slugs = (
        [word for word in words(step) if word.isalpha()] for step in unquote(path_of(document.url)).split("/")
    )
    slug = {word for word in max(slugs, key=len) if len(word) > _SHORTEST_NAME}
    if len(slug) < _SLUG_WORDS or has_post_marks(document) or not is_only_a_notice(document):
        return False
    # Scripts may yet draw the article, unless the server has drawn the front page and says so.
    is_home = document.canonical is not None and path_of(document.canonical) == "/"
    if b"<script" in document.source and not (
        is_home and has_more(document.source, b"</a>", _FRONT_PAGE_LINKS)
    ):
        return False
    text = visible_text(document)
    is_comparable = 2 * len(text.encode()) < 3 * len(text)  # a slug in Latin letters may head another script
    shows_media = not is_home and document.tree.css_first(f"img, {_CONTENT}")
    return is_comparable and not shows_media and 3 * len(slug.intersection(words(text))) < len(slug)


@dataclass(frozen=True, slots=True)
class Forwarding:
    target: str | None  # None if only a browser can tell


def find_forwarding(document: Document) -> Forwarding | None:
    """Where a page that does nothing else sends the reader, by a script or a <meta> refresh."""
    source, tree = document.source, document.tree
    if has_more(source, b"</p>", _MOST_STUB_PARAGRAPHS):
        return None
    refresh = tree.css_first("meta[http-equiv=refresh i][content]:not(noscript *)")
    delayed = _REFRESH.match(refresh.attrs["content"] or "") if refresh else None
    short = (_COMMENT.sub("", each) for each in _inline_scripts(document) if len(each) <= _MOST_STUB_SCRIPT)
    scripts = list(filter(_NAVIGATION.search, short))
    if not (delayed or scripts) or has_post_marks(document) or tree.css_first(f"{_CONTENT}:not(noscript *)"):
        return None
    if len(text := visible_text(document)) > _MOST_STUB_TEXT:
        return None
    if (
        delayed
        and int(delayed[1]) <= _LONGEST_DELAY
        and (url := document.resolve(delayed[2])) != document.url
    ):
        return Forwarding(url)
    script = "\n".join(scripts)
    is_announced = _SAYS_REDIRECT.search(f"{' '.join(title_parts(document))} {text}") is not None
    if not script or (_ON_EVENT.search(script) and not is_announced):
        return None
    target, code = _plain_target(script), _STRING.sub("", script)
    url = target and navigable(target, document.base, document.encoding)
    is_here = url and url.partition("#")[0] == document.url
    waits = (prod(map(int, wait.split("*"))) for wait in _WAIT.findall(code))
    if is_here or any(wait > 1000 * _LONGEST_DELAY for wait in waits):
        return None
    if is_announced or (_runs_at_load(script) and not _CONDITION.search(code)):
        return Forwarding(url)
    # A page, too, may send some readers on: those with a phone, an old browser or no https.
    is_for_some = _CONDITION.search(code) and "else" not in code and any(title_parts(document))
    is_bare = not (text or tree.css_first("img, button") or may_be_drawn(document))
    return Forwarding(None) if is_bare and not is_for_some else None


def _runs_at_load(script: str) -> bool:
    """Whether something calls the last function that begins before the script first navigates."""
    navigation = _NAVIGATION.search(script)
    names = _FUNCTION.findall(script, 0, navigation.start()) if navigation else []
    if names and names[-1]:
        return _IDENTIFIER.findall(script).count(names[-1]) > 1 and not _ON_EVENT.search(script)
    return not names or _AT_LOAD.search(script) is not None


def _inline_scripts(document: Document) -> list[str]:
    tree = document.tree
    written = [node.text() for node in tree.css("script:not([src], [type*=json], [type*=template])")]
    return written + [node.attrs["onload"] or "" for node in tree.css("body[onload]")]


def _plain_target(script: str) -> str | None:
    """The one URL that the script names, in place or by a variable."""
    values = {match[1]: script[match.end() :] for match in _VARIABLE.finditer(script)}
    targets = set[str | None]()
    for written in _NAVIGATION.findall(_OWN_SUFFIX.sub("", script)):
        name = _NAME.match(written)
        literal = _LITERAL.match(values.get(name[1], "") if name else written)
        targets.add(literal[2].replace("\\/", "/") if literal and "${" not in literal[2] else None)
    return targets.pop() if len(targets) == 1 else None


def may_be_drawn(document: Document) -> bool:
    """Whether the page has a script that could change what it shows."""
    sources = (document.resolve(node.attrs["src"] or "") for node in document.tree.css("script[src]"))
    return any(url and not is_tracker(url) for url in sources) or any(
        len(each) > _MOST_STUB_SCRIPT or _DRAWS.search(each) for each in _inline_scripts(document)
    )
