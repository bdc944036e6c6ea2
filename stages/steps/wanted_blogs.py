"""Which blogs a collection harvests: those in its settings, and those of its accepted seeds."""

from ...core.folder import Folder
from ...core.settings import Settings
from ...core.urls import typed_url
from ...core.urls.identity import page_key
from ...store.queries.sites import blogs_of_accepted_seeds


def every_blog(folder: Folder, settings: Settings) -> list[str]:
    return [*settings.blogs, *accepted_blogs(folder, settings)]


def accepted_blogs(folder: Folder, settings: Settings) -> list[str]:
    """The blogs of accepted seeds, if wanted. They stay out of `blogs`, which the address guard trusts."""
    if not settings.harvest.accepted_blogs:
        return []
    named = set(map(blog_key, settings.blogs))
    found = {blog_key(address): address for address in blogs_of_accepted_seeds(folder)}
    return [address for key, address in found.items() if key not in named]


def blog_key(address: str) -> str:
    return page_key(typed_url(address) or address)
