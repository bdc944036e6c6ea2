"""Whether a post's text is far shorter than its page suggests."""

from ...core.models.blogs import BlogPost, FeedEntry
from ..html.document import Document
from ..rules.model import SiteRules


def falls_short(post: BlogPost, document: Document, rules: SiteRules, entry: FeedEntry | None) -> bool:
    return not (post.text or post.media)
