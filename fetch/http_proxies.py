"""Which proxy, if any, the environment names for an address."""

from collections.abc import Mapping
from ipaddress import ip_address, ip_network

from ..core.urls import host, hostname


def proxy_for(url: str, environment: Mapping[str, str]) -> str | None:
    def setting(name: str) -> str:
        return environment.get(name) or environment.get(name.upper()) or ""

    proxy = setting(f"{url.partition(':')[0]}_proxy") or setting("all_proxy")
    exempt = setting("no_proxy").lower().replace(",", " ").split()
    return None if not proxy or any(_covers(entry, url) for entry in exempt) else proxy


def _covers(entry: str, url: str) -> bool:
    name = hostname(url)
    if "/" in entry:
        try:
            return ip_address(name) in ip_network(entry, strict=False)
        except ValueError:
            return False
    domain = entry.lstrip("*.")
    return entry == "*" or domain in (name, host(url)) or name.endswith(f".{domain}")
