"""The SSRF guard: keeps links from the web away from this machine and its private network."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")


def is_public_address(text: str) -> bool:
    address = ip_address(text.partition("%")[0])
    if isinstance(address, IPv6Address):
        carried = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = carried or address.ipv4_mapped or address.sixtofour or address
    return address.is_global and not address.is_multicast


@lru_cache(maxsize=4096)
def is_public_name(hostname: str) -> bool:
    """Judge a host without DNS. Behind a proxy, this is the only check possible."""
    try:
        return is_public_address(hostname)
    except ValueError:
        name = hostname.rstrip(".")
        return "." in name and not name.endswith(_LOCAL_SUFFIXES)
