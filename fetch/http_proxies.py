"""Choosing the HTTP proxy for a URL, from the environment or else from the system's settings."""

import re
import sys
from collections.abc import Callable, Mapping
from ipaddress import ip_address, ip_network

from ..core.errors import LocalError
from ..core.urls import host, hostname

_ADDRESS = re.compile(r"(\w{1,9}://)?(?:.*@)?(\[[\w:.%]*+\]|[\w.-]*+)(:\d++(?![^:/\s]))?", re.DOTALL)


class ProxyError(LocalError):
    """The HTTP proxy itself cannot be used."""


class ProxyLoginError(ProxyError):
    """The HTTP proxy wants a user name and password that it knows."""


def proxy_address(proxy: str) -> str:
    """The proxy's scheme, host and port, without its login however that is mistyped."""
    found = _ADDRESS.match(proxy.strip())
    return "".join(found.groups("")) if found else ""


def system_proxy(url: str) -> str | None:
    """The proxy that the settings of Windows or macOS give for `url`. Other systems have no such settings."""
    # `getproxies` would ignore those settings whenever NO_PROXY is set, as it is during a flow.
    if sys.platform == "win32":
        from urllib.request import getproxies_registry as proxies  # pyright: ignore
        from urllib.request import proxy_bypass_registry as bypasses  # pyright: ignore
    elif sys.platform == "darwin":
        from urllib.request import getproxies_macosx_sysconf as proxies  # pyright: ignore
        from urllib.request import proxy_bypass_macosx_sysconf as bypasses  # pyright: ignore
    else:
        return None
    proxy = proxies().get(url.partition(":")[0])
    return proxy if proxy and not bypasses(host(url)) else None


def proxy_for(
    url: str, environment: Mapping[str, str], system: Callable[[str], str | None] = system_proxy
) -> str | None:
    """The `system` is asked only if the environment names no proxy at all. NO_PROXY applies to both."""

    def setting(name: str) -> str:
        return environment.get(name) or environment.get(name.upper()) or ""

    if any(_covers(entry, url) for entry in setting("no_proxy").lower().replace(",", " ").split()):
        return None
    if not any(map(setting, ("http_proxy", "https_proxy", "all_proxy"))):
        return system(url)
    return setting(f"{url.partition(':')[0]}_proxy") or setting("all_proxy") or None


def _covers(entry: str, url: str) -> bool:
    name = hostname(url)
    if "/" in entry:
        try:
            return ip_address(name) in ip_network(entry, strict=False)
        except ValueError:
            return False
    domain = entry.lstrip("*.")
    return entry == "*" or domain in (name, host(url)) or name.endswith(f".{domain}")
