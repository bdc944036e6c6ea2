"""Where a site's pages lead: to the pages about itself, and to other sites."""

import re
from enum import Enum
from urllib.parse import unquote

from ...core.urls import bare_host, hostname, path_of, registered_domain
from ..html.document import Document
from ..html.links import resolve_all
from ..posts.url_shapes import is_dated
from ..words import words


class PageKind(Enum):
    """Pages about a site, the most trusted source of contacts first. Each value matches link labels."""

    IMPRINT = re.compile(
        r"impressum|imprint|legal notice|mentions l[ée]gales|aviso legal|note legali|colofon|masthead"
        r"|会社概要|運営者情報|выходные данные"
    )
    CONTACT = re.compile(
        r"contact(?: ?(?:us|me|info|information))?|get in touch|kontakt\w{0,3}|(?:nous |me )?contacter"
        r"|contactez (?:nous|moi)|cont[aá]ct[eo]s?|contato|contatti|fale conosco|yhteystiedot|i ?leti[şs]im"
        r"|контакт[ыи]|联系(?:我们?|方式)?|聯絡我們|お問い?合わ?せ|문의|연락처"
        r"|اتصل بنا|تماس(?: با (?:ما|من))?"
    )
    ABOUT = re.compile(
        r"about(?: ?(?:us|me)| (?:the|this) (?:author|blog|site))?|who (?:we are|i am|am i)|bio"
        r"|(?:ü|ue?)ber(?: (?:uns|mich))?|[àa] propos(?: de (?:nous|moi))?|qui (?:sommes nous|suis je)"
        r"|sobre(?: (?:m[ií]m?|n[oó]s|nosotros))?|acerca(?: de)?|qui[eé]nes somos|quem (?:somos|sou)"
        r"|chi (?:siamo|sono)|over(?: (?:ons|mij))?|om(?: (?:oss?|mig))?|o (?:nas|mnie)"
        r"|hakk[ıi]m(?:da|[ıi]zda)"
        r"|о (?:нас|себе|проекте|сайте)|обо мне|关于(?:我们?|本站)?|關於我?們?|プロフィール|自己紹介|소개"
        r"|من نحن|درباره?(?: (?:ی )?(?:ما|من))?"
    )


_LONGEST_LABEL = 40
_EXTENSION = re.compile(r"(?:/index)?\.(?:s?html?|php|aspx?)$")
_LISTING = re.compile(r"/(?:tags?|categor\w+|labels?|topics?)/")
_SHARING = re.compile(r"/(?:share|sharer|intent|shareArticle|submit|pin/create)\b")
_UNSPACE = re.compile(r"(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")


def pages_about_site(document: Document) -> dict[PageKind, list[str]]:
    """Links of each kind, by label or URL. Those within the page's folder come first, then short ones."""
    found: dict[PageKind, list[str]] = {kind: [] for kind in PageKind}
    for node in document.tree.css("a[href]"):
        href = node.attrs.get("href") or ""
        slug = _EXTENSION.sub("", href.partition("#")[0].partition("?")[0]).rstrip("/").rpartition("/")[2]
        labelled, named = _kind(node.text()), _kind(unquote(slug))
        if (kind := labelled or named) and (url := document.resolve(href)):
            is_post = (not labelled and is_dated(url)) or _LISTING.search(url)
            if not is_post and url != document.url and _is_the_sites(url, document.url):
                found[kind].append(url)
    folder = path_of(document.url)
    for urls in found.values():
        urls.sort(key=lambda url: (not path_of(url).startswith(folder), url.count("/")))
    return {kind: list(dict.fromkeys(urls)) for kind, urls in found.items()}


def outgoing_links(document: Document) -> list[str]:
    hrefs = (node.attrs.get("href") or "" for node in document.tree.css('a[href*="//"]'))
    own = bare_host(document.url)
    urls = (url for url in resolve_all(hrefs, document.base) if bare_host(url) != own)
    return [url for url in urls if not ("?" in url and _SHARING.search(url))]


def _kind(label: str) -> PageKind | None:
    if len(label := label.strip()) > _LONGEST_LABEL:
        return None
    name = _UNSPACE.sub("", " ".join(words(label)))
    return next((kind for kind in PageKind if kind.value.fullmatch(name)), None)


def _is_the_sites(url: str, page: str) -> bool:
    """Whether the URL is on the page's host or a subdomain. A parent domain may be a blog platform's."""
    own, other = bare_host(page), bare_host(url)
    if own == other:
        return not path_of(page).startswith(("/@", "/~")) or path_of(url).startswith(path_of(page))
    return other.endswith(f".{own}") and registered_domain(hostname(url)) == own
