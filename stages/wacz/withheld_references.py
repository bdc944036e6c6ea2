"""Finding what must stay out of an export with a withheld page: listings that repeat it, and its images."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping

from ...core.folder import Folder
from ...core.models.captures import IMPORT, History
from ...core.urls import bare_host, fetchable
from ...core.urls.identity import page_key
from ...extract.html.links import hrefs, resolve_all
from ...extract.requisites.pages import requisites
from ...fetch.responses import Response, stored_response
from ...sources.blogs.locate import feed_of
from ...sources.pages import document_of
from ...store.curation.preserved import requesting_pages
from ...store.privacy import withheld_content as stored
from ...store.queries.fetches import whole_pages

_URL = re.compile(r"https?://[^\s\"'<>\\]+")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_LETTERS_OF_A_QUOTATION = 60


def quoting_withheld(folder: Folder, withheld: Container[str]) -> set[str]:
    """The URLs of feeds, listings and other pages that repeat a withheld post.

    Another post that quotes it is its own author's work, and is not among them.
    """
    posts, hosts = set[str](), set[str]()
    openings: defaultdict[str, set[str]] = defaultdict(set)
    own = stored.pages_of_withheld_posts(folder)
    for post in stored.post_openings(folder):
        posts.add(post["page_key"])
        if post["url"] in withheld or post["page_key"] in own:
            openings[post["page_key"]].add(_letters(post["opening"])[:_LETTERS_OF_A_QUOTATION])
            hosts |= {bare_host(url) for url in (post["blog"], post["feed"]) if url}
    held = whole_pages(folder) if hosts else {}
    # Other pages are drawn from the JSON that a browser requested, so the post is cut out of that instead.
    requested = requesting_pages(folder) if hosts else {}
    return stored.listings_of_withheld_records(folder) | {
        capture.url
        for host in hosts
        for capture in held.get(host, ())
        if capture.url not in withheld
        and not ("json" in capture.mime and capture.url in requested)
        and (
            (key := page_key(capture.url)) in own
            or (key not in posts and _quotes(stored_response(folder, History(capture)), openings))
        )
    }


def shown_by_imports(folder: Folder, withheld: Container[str]) -> dict[str, set[str]]:
    """The images, styles and scripts of each imported page, once any of those pages is withheld."""
    pages = [page for held in whole_pages(folder, IMPORT).values() for page in held if "html" in page.mime]
    shown: dict[str, set[str]] = {}
    for page in pages if any(page.url in withheld for page in pages) else ():
        if document := document_of(stored_response(folder, History(page))):
            shown.setdefault(page.url, set()).update(requisites(document))
    return shown


def _quotes(response: Response, openings: Mapping[str, set[str]]) -> bool:
    if feed := feed_of(response):
        links = (fetchable(entry.url) for entry in feed.entries if entry.url)
    elif "json" in response.record.mime:  # a platform's API
        links = map(fetchable, _URL.findall(response.body().decode(errors="replace").replace("\\/", "/")))
    elif page := document_of(response):
        # A comment's permalink may show its whole post, and name it only as its canonical URL.
        named = resolve_all([*hrefs(page), page.canonical or ""], page.base)
        linked = {page_key(link) for link in named} & openings.keys()
        text = _letters(page.tree.text() or "") if linked else ""
        # If a post's opening is unknown, it is empty, and so any link to the post counts as a quotation.
        return any(opening in text for key in linked for opening in openings[key])
    else:
        return False
    return any(page_key(link) in openings for link in links if link)


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text)
