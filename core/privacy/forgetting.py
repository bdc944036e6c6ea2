"""Erasing posts. Forgotten posts and authors are recorded by hash, so the record reveals nothing."""

import hashlib
from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import datetime

from ..models.social import Post

# A post's URL is here too, because it often spells out the title or the author.
PERSONAL_FIELDS = ("author", "title", "text", "url", "followers", "following", "location")


@dataclass(frozen=True, slots=True, kw_only=True)
class Forgetting:
    forget: str  # a post's or an author's hash
    curator: str
    decided_at: datetime


def post_hash(post_id: str) -> str:
    return hashlib.sha256(f"post {post_id}".encode()).hexdigest()


def author_hash(platform: str, author: str) -> str:
    return hashlib.sha256(f"author {platform} {author.casefold()}".encode()).hexdigest()


def is_forgotten(post_id: str, platform: str, author: str | None, forgotten: Container[str]) -> bool:
    return bool(forgotten) and (
        post_hash(post_id) in forgotten or bool(author and author_hash(platform, author) in forgotten)
    )


def storable(post: Post, forgotten: Container[str]) -> Post:
    """The post as it may be stored. A deleted or forgotten one keeps only its place in the thread."""
    if not (post.deleted or is_forgotten(post.id, post.platform, post.author, forgotten)):
        return post
    return replace(post, deleted=True, links=(), **dict.fromkeys(PERSONAL_FIELDS))
