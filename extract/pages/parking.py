"""Pages that only hold a domain's place: parked, for sale, expired, or a server with no site on it.

As with interstitials, it takes both a sign and a lack of content, so an article about parking is safe.
"""

import re

from ...core.urls import hostname
from ..html.document import Document
from .interstitials import has_post_marks, unparsed_title
from .text import visible_text

_MOST_NOTICE_TEXT = 700
_MOST_NOTICE_LINKS = 15
_MOST_PLACEHOLDER_TEXT = 6000  # Apache's default page is a short manual
_MOST_PLACEHOLDER_LINKS = 40

_SERVICE = re.compile(
    r"sedoparking\.com|parkingcrew\.net|parklogic\.com|/adsense/domains/caf\.js|/parking-lander/"
    r"""|window\.park\s*=|location\.href\s*=\s*["']/lander["']"""
)
_POST_MARKS = 'meta[property="article:published_time"], [itemprop=datePublished], .h-entry, .hentry, time'

_OFFERED = (
    r"(?:is|may be|might be) (?:available )?for sale|is available for purchase"
    r"|is (?:currently )?parked|has expired|is expired"
    r"|(?:has been|was) (?:just |recently )?registered (?:at|with|by|via|through)"
    r"|steht zum verkauf|ist zu verkaufen|kann (?:gekauft|erworben) werden|est (?:à vendre|en vente)"
    r"|está (?:en venta|a la venta|à venda)|è in vendita|is te koop|är till salu|(?:jest )?na sprzedaż"
    r"|прода[её]тся|припаркован|正在出售|可以转让"
)
_THIS_DOMAIN = (
    r"this (?:web ?)?domain(?: name)?|(?:diese|die) domain|ce (?:nom de )?domaine|este dom[ií]nio"
    r"|questo dominio|dit domein|deze domeinnaam|denna domän|ta domena|этот домен|[该此本]域名"
)
_NOTICE = re.compile(
    rf"(?:{_THIS_DOMAIN}) ?(?:{_OFFERED})|\bbuy this domain\b|diese domain kaufen"
    r"|this (?:web ?)?page is parked|parked free,? courtesy of|future home of something quite cool"
    r"|hier entsteht eine neue (?:internetpräsenz|webseite|website|homepage)"
    r"|срок регистрации домена ист[её]к|このドメインは.{0,30}で取得されています"
)
_NAMED_OFFER = re.compile(
    rf"(?<![\w-])(?:the domain (?:name )?)?(?:www\.)?([\w-]+(?:\.[\w-]+){{1,20}}) (?:{_OFFERED})"
)
_PLACEHOLDER_TITLE = re.compile(
    r"welcome to (?:nginx|openresty|tengine|centos)(?: on \w+)?|apache2 \w+ default page(?:: it works)?"
    r"|test page for the (?:apache|nginx) http server.*|(?:apache )?http server test page.*|caddy works"
    r"|iis windows(?: server)?|iis\d|web server's default page|domain default page|default web site page"
    r"|parked domain(?: name on .+)?|domain (?:is )?(?:parked|for sale|expired)|account suspended"
)


def is_parked(document: Document) -> bool:
    title = unparsed_title(document).lower()
    links = document.source.count(b"</a>")
    if _offers_itself(title, document.url):
        return not has_post_marks(document, _POST_MARKS)
    if links > _MOST_PLACEHOLDER_LINKS or has_post_marks(document, _POST_MARKS):
        return False
    text = visible_text(document).lower()
    if len(text) > _MOST_PLACEHOLDER_TEXT:
        return False
    if _PLACEHOLDER_TITLE.fullmatch(title.rstrip("!.")) or text == "it works!" or _runs_a_service(document):
        return True
    is_notice = len(text) <= _MOST_NOTICE_TEXT and links <= _MOST_NOTICE_LINKS
    return is_notice and (bool(_NOTICE.search(f"{title} {text}")) or _offers_itself(text, document.url))


def _offers_itself(text: str, url: str) -> bool:
    """Whether the text offers the page's own domain, or one that is in the path of a broker's URL."""
    own = hostname(url).removeprefix("www.")
    parts = re.split(r"[/=&?]", url.lower())[3:]
    return any(name == own or name in parts for name in _NAMED_OFFER.findall(text))


def _runs_a_service(document: Document) -> bool:
    nodes = document.tree.css("script:not([type*=json]), frame, iframe")
    return any(_SERVICE.search(node.attributes.get("src") or node.text()) for node in nodes)
