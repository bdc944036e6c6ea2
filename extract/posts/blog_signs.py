"""Whether a page is a post of a blog, and where that blog begins.

A false positive could harvest a whole newspaper, so doubt means no. WordPress, Ghost and `BlogPosting`
markup are used by newspapers too, so none of them is enough alone.
"""

import re

from ...core.urls import bare_host, fetchable, origin, path_of
from ..html.document import Document
from ..metadata.markup import Markup
from ..rules.model import SiteRules
from .url_shapes import is_dated, is_listing_url

# Services that give each blog a host or a folder. The first group is the blog's home.
_HOSTED = re.compile(
    "|".join(
        rf"(https?://{home}/){post}"
        for home, post in (
            (r"[\w.-]+\.blogspot\.[a-z.]{2,6}", r"\d{4}/\d\d/[^/]+\.html"),
            (r"[\w-]+\.(?:wordpress\.com|home\.blog|micro\.blog)", r"\d{4}/\d\d/\d\d/(?!page/)[^/?]"),
            (r"[\w-]+\.typepad\.com(?:/[\w-]+)?", r"\d{4}/\d\d/(?!index)[^/]+\.html"),
            (r"[\w-]+\.over-blog\.\w+", r"(?:\d{4}/\d\d/|article-)[^/]+\.html"),
            (r"[\w-]+\.(?:livejournal\.com|dreamwidth\.org)", r"\d+\.html"),
            (r"[\w-]+\.(?:hatenablog\.(?:com|jp)|hateblo\.jp)", r"entry/."),
            (r"[\w-]+\.tumblr\.com", r"post/\d"),
            (r"[\w-]+\.substack\.com", r"p/."),
            (r"(?:[\w-]+\.medium\.com|medium\.com/@[\w.-]+)", r"[^/]+-[0-9a-f]{10,12}(?:$|\?)"),
        )
    )
)
_BLOG_ENGINE = re.compile(
    r"blogger|hexo|jekyll|octopress|pelican|nikola|typecho|serendipity|dotclear|textpattern|hugo|zola"
    r"|eleventy|quarto|writefreely|b2evolution|z-blog|movable type|typepad|publii|bear ?blog",
    re.IGNORECASE,
)
_BLOG_WORD = re.compile(r"(?:\b|web)blog(?:ue|g)?\b|блог|博客|部落格|ブログ|블로그|وبلاگ|مدونة", re.I)
_BLOG_FOLDER = re.compile(r"/(?:blogs/[^/]+|(?:web)?blog)/")
_NEWS_NAME = re.compile(
    r"news(?!letter)|\b(?:times|post|herald|tribune|gazette|journal|chronicle|courier|observer|dispatch|daily"
    r"|weekly|press|magazine?|radio|tv|journalism|nachrichten|noticias|notícias|notizie|actualités|nieuws"
    r"|diario|jornal|giornale|quotidiano|revista)\b|zeitung|новости|газета|新闻|新聞|日报|ニュース|뉴스",
    re.IGNORECASE,
)
_NEWS_FOLDER = re.compile(r"/(?:news|nachrichten|noticias|notizie|actualites|nieuws)/", re.IGNORECASE)
_NEWS_MARKS = re.compile(
    rb"NewsArticle|NewsMediaOrganization|isAccessibleForFree|newspack|/themes/[\w-]*news"
)
_POST_MARKS = (
    'body.single-post, body.post-template, [itemtype$="BlogPosting"], [itemprop=datePublished], '
    'meta[property="article:published_time"], .h-entry .dt-published, .hentry .published, '
    "article time, .post time, .post-date, .post-meta, .quarto-title-meta .date"
)
_NO_POST = "body:is(.home, .archive, .search, .error404, .attachment, .page-template-default, .page-template)"
_ENTRIES = ".hentry, .h-entry, article"
_PERSONAL_MARKS = (
    ".blogroll, #blogroll, .h-card a[rel~=me], link[rel~=webmention], link[href*='themes/twenty']"
)
_FEEDS = "link[rel~=alternate][href]:is([type*=rss], [type*=atom], [type*='feed+json'])"
_FEED_NAME = re.compile(r"(?:feeds?/.*|(?:rss|atom)/?|(?<![^/])[^/]*)$", re.DOTALL)
_MOST_ENTRIES = 4  # a post, and teasers of a few others


def blog_home(document: Document) -> str | None:
    """The home URL of the blog of which this page is a post. None if it is no post, or in doubt."""
    url = fetchable(document.url) or ""
    if hosted := _HOSTED.match(url):
        return next(filter(None, hosted.groups()))
    if not url or not _is_post(document, url):
        return None
    feeds = [node.attributes for node in document.tree.css(_FEEDS)]
    home = _home(document, url, [feed["href"] or "" for feed in feeds])
    if is_listing_url(url, SiteRules(home=home)):
        return None
    # The first feed's title is the site's name. Later feeds may be those of this post's comments.
    names = " ".join([*_site_names(document), *((feed.get("title") or "") for feed in feeds[:1])])
    if _NEWS_MARKS.search(document.source) or _NEWS_NAME.search(f"{names} {bare_host(url)}"):
        return None
    if _NEWS_FOLDER.search(path_of(home)):
        return None
    says_so = _BLOG_WORD.search(f"{names} {home}") or document.tree.css_first(_PERSONAL_MARKS)
    return home if (feeds or is_dated(url)) and (says_so or _has_blog_engine(document)) else None


def is_named_as_news(document: Document) -> bool:
    return bool(_NEWS_NAME.search(" ".join([*_site_names(document), bare_host(document.url)])))


def _has_blog_engine(document: Document) -> bool:
    credits = (node.text().strip() for node in document.tree.css(":is(footer, #footer) a"))
    generators = Markup(document, None).meta.get("generator", ())
    return any(map(_BLOG_ENGINE.search, generators)) or any(map(_BLOG_ENGINE.fullmatch, credits))


def _is_post(document: Document, url: str) -> bool:
    tree = document.tree
    if tree.css_first(_NO_POST):
        return False
    if is_dated(url) or tree.css_first("body.single-post") or b'"BlogPosting"' in document.source:
        return True
    return tree.css_first(_POST_MARKS) is not None and len(tree.css(_ENTRIES)) <= _MOST_ENTRIES


def _home(document: Document, url: str, feeds: list[str]) -> str:
    """The deepest folder above the post that the page gives as its site's, or that is named as a blog."""
    stated = [_FEED_NAME.sub("", feed, count=1) for feed in feeds[:1] if feed]
    for node in document.tree.css("a[rel~=home][href], link[rel='https://api.w.org/'][href]"):
        stated.append((node.attributes["href"] or "").partition("wp-json")[0].rstrip("/") + "/")
    homes = filter(None, (fetchable(href, document.base) for href in stated))
    path = path_of(url)
    folders = [path_of(home) for home in homes if bare_host(home) == bare_host(url)]
    if named := _BLOG_FOLDER.search(path) or re.match(r"/~[^/]+/", path):
        folders.append(path[: named.end()])
    above = [name for name in folders if name.endswith("/") and path.startswith(name) and name != path]
    return origin(url) + max(above, key=len, default="/")


def _site_names(document: Document) -> list[str]:
    mastheads = document.tree.css(".site-title, .site-description, #site-title, #site-description")
    title = document.tree.css_first("title")
    after_headline = re.split(r" [-–—|·•»:]+ ", title.text())[1:][-1:] if title else []
    stated = Markup(document, None).meta.get("og:site_name", ())
    return [*stated, *(node.text() for node in mastheads[:2])] or after_headline
