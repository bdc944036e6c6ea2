"""Taking the URLs of an owner's export into the frontier of a harvest. No I/O."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ....core.models.harvests import Blog, BlogPage, exported_pages_key
from ....core.urls import bare_host, typed_url
from ....extract.posts.read import looks_like_post
from ....extract.rules.model import SiteRules
from ..scope import Scope


def exported_pages(
    known: Mapping[str, Sequence[BlogPage]], blog: Blog, scope: Scope, rules: SiteRules
) -> Iterator[BlogPage]:
    """The pages that only an export names, spelled as the blog now is. Other sites are left alone."""
    homes = [blog.blog, scope.home, typed_url(blog.address) or blog.blog]
    hosts, met = set(map(bare_host, homes)), {page.page_key for page in known.get(blog.blog, ())}
    for key in dict.fromkeys(map(exported_pages_key, homes)):
        for page in known.get(key, ()):
            if page.page_key not in met and bare_host(page.url) in hosts:
                met.add(page.page_key)
                url = scope.own(page.url) or page.url
                yield replace(page, blog=blog.blog, url=url, post_shaped=looks_like_post(url, rules))
