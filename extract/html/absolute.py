"""Making a link absolute, without the address parser where it would change nothing."""

import re
from functools import lru_cache

from ...core.urls import web_url

# No port, no dot segment, no character that would be escaped: most links, and already in normal form.
_PLAIN = re.compile(
    r"(https?://(?>(?:[a-z0-9]++(?>(?:-[a-z0-9]++)*)\.)+)[a-z]++)?"
    r"(?>(?:/(?![./]|%2[eE])[\w.~%+,=:@-]*+)+)(?:\?[\w.%+=&-]++)?(?:#[\w.-]++)?",
    re.ASCII,
)


def absolute(address: str, base: str) -> str | None:
    """The same as `web_url`."""
    if plain := _PLAIN.fullmatch(address):
        if plain[1]:
            return address
        if root := _root("/".join(base.split("/", 3)[:3])):
            return root + address[1:]
    return web_url(address, base)


@lru_cache(maxsize=16)
def _root(site: str) -> str | None:
    return web_url("/", site)
