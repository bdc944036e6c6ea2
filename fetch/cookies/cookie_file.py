"""Reading the cookies that a browser has exported: Netscape's cookies.txt, or an extension's JSON.

MozillaCookieJar refuses most files as people save them, and its errors quote the cookie's value.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from http.cookiejar import Cookie
from pathlib import Path
from typing import Any

import orjson

from ...core.errors import UsageError
from ...core.files import marked_encoding
from ...core.urls import hostname, registered_domain, web_url

_MOST_BYTES = 20_000_000
_HTTP_ONLY = "#HttpOnly_"
_LINE = re.compile(
    r"(?P<domain>\S++)\s++(?P<subdomains>TRUE|FALSE)\s++(?P<path>\S++)\s++(?P<secure>TRUE|FALSE)"
    r"(?:\s++(?P<expiry>-?\d{1,20}+(?:[.,]\d++)?(?:E\+?\d\d?)?)(?: *+\t| ++)|\t\t)(?P<pair>.*+)",
    re.IGNORECASE,
)
_EPOCH_MILLISECONDS = 1e11  # as seconds, this would be the year 5138
_EXPORT_AGAIN = "Export the cookies from your browser again, in Netscape's cookies.txt format."


def read_cookie_file(path: Path) -> dict[str, list[Cookie]]:
    """The cookies by registered domain, expired ones too. No error quotes the file."""
    text = _text_of(path)
    read = _from_json if text.lstrip().startswith(("[", "{")) else _from_lines
    by_site: defaultdict[str, list[Cookie]] = defaultdict(list)
    for cookie in filter(None, read(path, text)):
        by_site[registered_domain(cookie.domain.lstrip("."))].append(cookie)
    if not by_site:
        raise UsageError(f"The cookie file {path} has no cookies in it. {_EXPORT_AGAIN}")
    return dict(by_site)


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise UsageError(
            f"The cookie file {path} cannot be read ({error.strerror}). Check --cookies or fetch.cookies."
        ) from None
    if len(data) > _MOST_BYTES:
        raise UsageError(f"The cookie file {path} is over {_MOST_BYTES // 10**6} MB. {_EXPORT_AGAIN}")
    return data.decode(marked_encoding(data) or "utf-8", errors="replace")


def _from_lines(path: Path, text: str) -> Iterator[Cookie | None]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        is_http_only = (line := line.strip()).startswith(_HTTP_ONLY)
        if not line or (line.startswith("#") and not is_http_only):
            continue
        # The tab that is added stands for those that an empty name or value has lost.
        if not (found := _LINE.fullmatch(line.removeprefix(_HTTP_ONLY) + "\t")):
            raise UsageError(f"Line {number} of the cookie file {path} is not a cookie. {_EXPORT_AGAIN}")
        pair = found["pair"].rstrip()
        name, _, value = pair.partition("\t" if "\t" in pair else " ")
        yield _cookie(
            found["domain"],
            found["path"],
            name.strip(),
            value.strip(),
            expiry=(found["expiry"] or "0").replace(",", "."),
            subdomains=found["subdomains"].upper() == "TRUE",
            secure=found["secure"].upper() == "TRUE",
            http_only=is_http_only,
        )


def _from_json(path: Path, text: str) -> list[Cookie | None]:
    """The form of the browsers' extension API, and Playwright's."""
    try:
        data = orjson.loads(text)
        return [
            _cookie(
                item["domain"],
                item.get("path") or "/",
                item["name"],
                item["value"],
                expiry=item.get("expirationDate") or item.get("expires") or 0,
                subdomains=not item.get("hostOnly", not item["domain"].startswith(".")),
                secure=bool(item.get("secure")),
                http_only=bool(item.get("httpOnly")),
            )
            for item in (data["cookies"] if isinstance(data, dict) else data)
        ]
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise UsageError(
            f"The cookie file {path} is not a list of cookies in JSON. {_EXPORT_AGAIN}"
        ) from None


def _cookie(
    domain: str,
    path: str,
    name: str,
    value: str,
    *,
    expiry: Any,
    subdomains: bool,
    secure: bool,
    http_only: bool,
) -> Cookie | None:
    """None for one that cannot be sent, such as a cookie of a browser's own pages."""
    url = web_url(f"http://{domain.lstrip('.')}/")
    if not (url and (name or value) and (name + value).isprintable()):
        return None
    seconds = float(expiry)
    return Cookie(
        version=0,
        name=name or value,
        value=value if name else None,
        port=None,
        port_specified=False,
        domain=f".{hostname(url)}" if subdomains else hostname(url),
        domain_specified=subdomains,
        domain_initial_dot=subdomains,
        path=path,
        path_specified=True,
        secure=secure,
        expires=int(seconds / 1000 if seconds > _EPOCH_MILLISECONDS else seconds) if seconds > 0 else None,
        discard=False,
        comment=None,
        comment_url=None,
        rest={"HttpOnly": ""} if http_only else {},
    )
