"""The demo's news sites and blogs as pages, by URL."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from ...core.urls import origin
from .story import Blog, News, Post, Writing

POSTS_IN_FEED = 4
POSTS_ON_A_PAGE = 3
WORDS_IN_EXCERPT = 22

_CONTENT_TYPES = {
    "rss.xml": "application/rss+xml",
    "atom.xml": "application/atom+xml",
    "sitemap.xml": "application/xml",
    "style.css": "text/css",
    "picture.svg": "image/svg+xml",
}


@dataclass(frozen=True)
class Page:
    text: str = ""
    content_type: str = "text/html"
    status: int = 200
    location: str | None = None


def web_pages(news: News, blogs: Iterable[Blog]) -> dict[str, Page]:
    pages = {source: Page(status=301, location=target) for source, target in news.redirects.items()}
    for article in news.articles:
        pages[article.url] = _render("article.html", article=article)
        pages |= _styles_and_images(origin(article.url), [article])
    for blog in blogs:
        pages |= blog_pages(blog)
    return pages


def blog_pages(blog: Blog) -> dict[str, Page]:
    posts = sorted(blog.posts, key=lambda post: post.published, reverse=True)
    pages = {blog.link(post): _render(f"{blog.theme}.html", blog=blog, post=post) for post in posts}
    indexes = _wordpress_indexes if blog.platform == "wordpress" else _static_indexes
    return pages | indexes(blog, posts) | _styles_and_images(origin(blog.url), posts)


def _wordpress_indexes(blog: Blog, posts: list[Post]) -> dict[str, Page]:
    pages = {f"{blog.url}feed/": _render("rss.xml", blog=blog, listed=posts[:POSTS_IN_FEED])}
    pages |= _numbered_pages(blog, blog.url, posts)
    for tag in {tag for post in posts for tag in post.tags}:
        pages |= _numbered_pages(blog, f"{blog.url}tag/{tag}/", [post for post in posts if tag in post.tags])
    return pages


def _numbered_pages(blog: Blog, first: str, posts: list[Post]) -> dict[str, Page]:
    batches = [posts[start : start + POSTS_ON_A_PAGE] for start in range(0, len(posts), POSTS_ON_A_PAGE)]
    urls = [first, *(f"{first}page/{number}/" for number in range(2, len(batches) + 1))]
    return {
        url: _render(f"{blog.theme}.html", blog=blog, listed=listed, older=older)
        for url, listed, older in zip(urls, batches, [*urls[1:], None], strict=True)
    }


def _static_indexes(blog: Blog, posts: list[Post]) -> dict[str, Page]:
    newest = posts[:POSTS_IN_FEED]
    return {
        blog.url: _render(f"{blog.theme}.html", blog=blog, listed=newest),
        f"{blog.url}atom.xml": _render("atom.xml", blog=blog, listed=newest),
        f"{blog.url}sitemap.xml": _render("sitemap.xml", blog=blog),
        f"{blog.url}robots.txt": Page(
            f"User-agent: *\nDisallow:\nSitemap: {blog.url}sitemap.xml\n", "text/plain"
        ),
    }


def _styles_and_images(site: str, writings: Iterable[Writing]) -> dict[str, Page]:
    hue = zlib.crc32(site.encode()) % 360
    captions = {"/images/banner.svg": ""} | {
        each.picture_path: each.picture for each in writings if each.picture
    }
    images = {site + path: _render("picture.svg", hue=hue, caption=text) for path, text in captions.items()}
    return images | {f"{site}/style.css": _render("style.css", hue=hue)}


def _body(writing: Writing) -> Markup:
    picture = f"\n\n![{writing.picture}]({writing.picture_path})" if writing.picture else ""
    return Markup(_MARKDOWN.render(writing.text + picture))


def _excerpt(writing: Writing) -> str:
    return " ".join(_body(writing).striptags().split()[:WORDS_IN_EXCERPT]) + " […]"


def _render(template: str, **values: Any) -> Page:
    return Page(_TEMPLATES.get_template(template).render(values), _CONTENT_TYPES.get(template, "text/html"))


_MARKDOWN = MarkdownIt()
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
_TEMPLATES.filters.update(
    body=_body, excerpt=_excerpt, mail_date=format_datetime, day=lambda time: f"{time.day} {time:%B %Y}"
)
