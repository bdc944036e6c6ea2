"""CDXJ indexes, in the dialect that pywb reads."""

import json
import re
from collections.abc import Iterable

from ..core.models.captures import IMPORT, Fetch, target_address

# Most addresses: a host's name and a path, with no port, query, escape, empty step or step of dots.
_PLAIN = re.compile(r"https?://(?:www\.)?(?!www)((?:[a-z0-9-]+\.)+[a-z]+)((?:/[\w~-][\w.~-]*)*)/?", re.ASCII)


def cdxj(fetches: Iterable[Fetch]) -> bytes:
    return b"".join(sorted(_line(fetch) for fetch in fetches if _can_replay(fetch)))


def _can_replay(fetch: Fetch) -> bool:
    """pywb shows a 304 as an empty page, unless it is written as Seedloft's revisits are."""
    if fetch.status == 304:
        return fetch.record_type == "revisit" and not fetch.is_from(IMPORT)
    return fetch.status is not None


def _line(fetch: Fetch) -> bytes:
    fields = {
        "url": target_address(fetch.url),
        "mime": "warc/revisit" if fetch.record_type == "revisit" else fetch.mime or "unk",
        "status": str(fetch.status),
        "digest": (fetch.payload_digest or "").removeprefix("sha1:"),
        "length": str(fetch.warc_length),
        "offset": str(fetch.warc_offset),
        "filename": fetch.warc_file,
    }
    return f"{index_key(fetch.url)} {fetch.fetched_at:%Y%m%d%H%M%S} {json.dumps(fields)}\n".encode()


def index_key(url: str) -> str:
    """What `surt` gives, which is slow to import and to call."""
    if plain := _PLAIN.fullmatch(url):
        return f"{','.join(plain[1].split('.')[::-1])}){plain[2].lower() or '/'}"
    from surt import surt

    try:
        return str(surt(url))
    except ValueError:  # pywb does the same with an address that surt cannot parse
        return url
