"""CDXJ indexes, in the dialect that pywb reads."""

import json
from collections.abc import Iterable

from ..core.models.captures import IMPORT, Fetch, target_url
from .bounces import without_bounces


def cdxj(fetches: Iterable[Fetch]) -> bytes:
    return b"".join(sorted(_line(fetch) for fetch in without_bounces([*fetches]) if _can_replay(fetch)))


def _can_replay(fetch: Fetch) -> bool:
    """pywb shows a 304 as an empty page, unless it is a revisit with no HTTP head, as Seedloft's are."""
    if fetch.status == 304:
        return fetch.record_type == "revisit" and not fetch.is_from(IMPORT)
    return fetch.status is not None


def _line(fetch: Fetch) -> bytes:
    fields = {
        "url": target_url(fetch.url),
        "mime": "warc/revisit" if fetch.record_type == "revisit" else fetch.mime or "unk",
        "status": str(fetch.status),
        "digest": (fetch.payload_digest or "").removeprefix("sha1:"),
        "length": str(fetch.warc_length),
        "offset": str(fetch.warc_offset),
        "filename": fetch.warc_file,
    }
    return f"{index_key(fetch.url)} {fetch.fetched_at:%Y%m%d%H%M%S} {json.dumps(fields)}\n".encode()


def index_key(url: str) -> str:
    from surt import surt  # slow to import

    try:
        return str(surt(url))
    except ValueError:  # pywb also falls back to the URL itself
        return url
