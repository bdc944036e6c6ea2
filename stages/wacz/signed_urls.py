"""Finding the captures whose URLs must keep their access tokens in a WACZ."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from ...core.folder import Folder
from ...core.models.captures import Fetch, History, target_url
from ...core.privacy.credentials import tokens_of
from ...fetch.responses import stored_response
from .redacted_bodies import is_text

_WORD = re.compile(r"[\w-]+")
_JSON_ESCAPE = re.compile(r"\\u00[0-9a-fA-F]{2}")


def find_signed_urls(folder: Folder, captures: Collection[Fetch], bodies: Mapping[str, bytes]) -> set[str]:
    """The URLs whose tokens appear in other captures. Masking them would hide nothing, and break links.

    `bodies` maps a response's id to the redacted body that replaces its own.
    """
    urls = {target_url(capture.url) for capture in captures}
    signed = {url: tokens for url in urls if (tokens := set(tokens_of(url)))}
    sought = set[str]().union(*signed.values())
    parameters = [token for token in sought if "=" in token]
    shown_at: defaultdict[str, set[str]] = defaultdict(set)
    for capture in filter(_may_hold_urls, captures if signed else ()):
        body = bodies.get(capture.record_id) or stored_response(folder, History(capture)).body()
        text = body.decode("latin-1")
        plain = unquote(unquote(_JSON_ESCAPE.sub(" ", text)))  # twice, for a URL within an image proxy's
        found = sought.intersection(_WORD.findall(plain))
        for token in found.union(each for each in parameters if each in text or each in plain):
            shown_at[token].add(target_url(capture.url))
    return {url for url, tokens in signed.items() if all(shown_at[token] - {url} for token in tokens)}


def _may_hold_urls(capture: Fetch) -> bool:
    is_code = capture.record_type == "response" and capture.mime.endswith(("css", "script", "mpegurl"))
    return is_code or is_text(capture)
