"""The demo's news sites and blogs as pages, by URL."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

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
    "app.js": "text/javascript",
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
    indexes = {"wordpress": _wordpress_indexes, "static": _static_indexes, "app": _app_and_api}[blog.platform]
    return pages | indexes(blog, posts) | _styles_and_images(origin(blog.url), posts)


def _wordpress_indexes(blog: Blog, posts: list[Post]) -> dict[str, Page]:
    pages = {f"{blog.url}feed/": _render("rss.xml", blog=blog, listed=posts[:POSTS_IN_FEED])}
    pages |= _numbered_pages(blog, blog.url, posts)
    for tag in {tag for post in posts for tag in post.tags}:
        pages |= _numbered_pages(blog, f"{blog.url}tag/{tag}/", [post for post in posts if tag in post.tags])
    return pages


def _numbered_pages(blog: Blog, first: str, posts: list[Post]) -> dict[str, Page]:
    batches = _batches(posts)
    urls = [first, *(f"{first}page/{number}/" for number in range(2, len(batches) + 1))]
    return {
        url: _render(f"{blog.theme}.html", blog=blog, listed=listed, older=older)
        for url, listed, older in zip(urls, batches, [*urls[1:], None], strict=True)
    }


def _batches(posts: list[Post]) -> list[list[Post]]:
    return [posts[start : start + POSTS_ON_A_PAGE] for start in range(0, len(posts), POSTS_ON_A_PAGE)]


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


def _app_and_api(blog: Blog, posts: list[Post]) -> dict[str, Page]:
    """The front page, the script that draws every page, and the JSON that the script reads."""
    batches = _batches(posts)
    lists = [f"/api/posts-{number}.json" for number in range(1, len(batches) + 1)]
    api: dict[str, Any] = {
        "/api/blog.json": {"title": blog.title, "tagline": blog.tagline, "posts": lists[0]}
    }
    for path, listed, following in zip(lists, batches, [*lists[1:], None], strict=True):
        api[path] = {"posts": [_teaser(blog, post) for post in listed], "next": following}
    for post in posts:
        teaser = _teaser(blog, post)
        api[f"/api{teaser['path']}post.json"] = teaser | {"html": _body(post)}
        api[f"/api{teaser['path']}comments.json"] = _comments(post)
    pages = {
        origin(blog.url) + path: Page(json.dumps(data), "application/json") for path, data in api.items()
    }
    return pages | {blog.url: _render("shell.html", blog=blog), f"{blog.url}app.js": _render("app.js")}


def _teaser(blog: Blog, post: Post) -> dict[str, str]:
    path = urlsplit(blog.link(post)).path
    return {"title": post.title, "path": path, "excerpt": _excerpt(post)} | _byline(
        post.author, post.published
    )


def _comments(post: Post, to: int | None = None) -> list[dict[str, Any]]:
    return [
        {"id": comment.id, "text": comment.text, "replies": _comments(post, comment.id)}
        | _byline(comment.author, post.time_of(comment))
        for comment in post.replies(to)
    ]


def _byline(author: str, time: datetime) -> dict[str, str]:
    return {"author": author, "published": time.isoformat(), "day": _day(time)}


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


def _day(time: datetime) -> str:
    return f"{time.day} {time:%B %Y}"


def _render(template: str, **values: Any) -> Page:
    return Page(_TEMPLATES.get_template(template).render(values), _CONTENT_TYPES.get(template, "text/html"))


_MARKDOWN = MarkdownIt()
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
_TEMPLATES.filters.update(body=_body, excerpt=_excerpt, mail_date=format_datetime, day=_day)
