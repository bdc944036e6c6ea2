"""Which HTTP proxy the environment names, and what is mistyped there."""

import difflib
import re
from collections.abc import Mapping
from urllib.parse import unquote

_FOR_HTTPS = ("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY")
_FOR_HTTP = ("http_proxy", "HTTP_PROXY")
_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
_HOST_AND_PORT = re.compile(r"(?:[\w.-]{1,300}|\[[\w:.%]{1,100}\])(?::(\d{1,5}))?/?")


def variable_of(proxy: str, environment: Mapping[str, str]) -> str:
    named = (name for name in (*_FOR_HTTPS, *_FOR_HTTP) if environment.get(name) == proxy)
    return next(named, "the system's proxy settings")


def names_a_proxy(environment: Mapping[str, str]) -> bool:
    return any(map(environment.get, _FOR_HTTPS))


def misnamed_variable(environment: Mapping[str, str]) -> str | None:
    """A variable that was probably meant to name the proxy for https, such as HTTP_PROXY or HTTPS_PROXI."""
    names = {name.upper(): name for name, value in environment.items() if value.strip()}
    close = difflib.get_close_matches("HTTPS_PROXY", names, n=1, cutoff=0.8)
    return names[close[0]] if close and close[0] != "FTP_PROXY" else names.get("PROXY")


def mistake_in(proxy: str) -> str | None:
    """What is wrong with how a proxy is written, in words that quote none of it."""
    scheme, _, rest = proxy.partition("://") if "://" in proxy else ("http", "", proxy)
    login, _, address = rest.rpartition("@")
    if proxy[0] in "\"'“‘<":
        return "it has quotation marks or brackets around it"
    if proxy != proxy.strip():
        return "it begins or ends with a space"
    if scheme.lower() not in _SCHEMES or rest.lower().startswith(("http:", "https:", "http/", "https/")):
        return "it does not begin with one http://"
    if any(mark in login for mark in "@/?# "):
        return "its user name or password has a character that must be written another way"
    if address.lower().endswith((".pac", ".dat")):
        return (
            "it names a PAC file, which Seedloft cannot run; the address follows the word PROXY in that file"
        )
    if not (found := _HOST_AND_PORT.fullmatch(address)) or int(found[1] or 0) > 65535:
        return "its host or port is mistyped"
    return None


def passwords_in(environment: Mapping[str, str]) -> set[str]:
    logins = (environment.get(name, "").rpartition("@")[0] for name in (*_FOR_HTTPS, *_FOR_HTTP))
    passwords = {login.split("://", 1)[-1].partition(":")[2] for login in logins}
    return passwords | set(map(unquote, passwords))
