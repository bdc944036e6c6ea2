"""Substack: a post's comments are on a page of their own, and each comment has a page too."""

import re

from .base import BlogPlatform

_COMMENT_PAGE = re.compile(r"/p/[^/?]+(/comments)$")
_COMMENT_LINK = re.compile(r"/p/[^/]+(/comment/\d+)$", re.IGNORECASE)

PLATFORM = BlogPlatform(
    post_of_comment_page=lambda url: (match := _COMMENT_PAGE.search(url)) and url[: match.start(1)],
    post_of_comment_link=lambda url: (match := _COMMENT_LINK.search(url)) and url[: match.start(1)],
)
