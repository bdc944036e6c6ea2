"""Sharing the parts of a job out in batches."""

import math
from collections.abc import Mapping

# A process can keep about this many hosts busy at the usual pace, and hold this many URLs.
HOSTS_A_BATCH = 250
URLS_A_BATCH = 100_000


def partition(sizes: Mapping[str, int], at_least: int, most_hosts: int = HOSTS_A_BATCH) -> list[list[str]]:
    """Whole hosts in batches of like size, no more of them than the limits ask for."""
    load = sum(min(size, URLS_A_BATCH) for size in sizes.values())
    count = max(at_least, math.ceil(len(sizes) / most_hosts), math.ceil(load / URLS_A_BATCH))
    return share_out(sizes, count, most_hosts)


def url_limit(hosts: int) -> float:
    """How many URLs a batch may come to hold before it is split. One host cannot be split."""
    return 2 * URLS_A_BATCH if hosts > 1 else math.inf


def share_out(sizes: Mapping[str, int], count: int, most_each: float = math.inf) -> list[list[str]]:
    """The names in at most `count` shares of like size, the largest first."""
    shares: list[list[str]] = [[] for _ in range(min(count, len(sizes)))]
    loads = dict.fromkeys(range(len(shares)), 0)
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        lightest = min(loads, key=loads.__getitem__)
        shares[lightest].append(name)
        loads[lightest] += max(1, sizes[name])
        if len(shares[lightest]) == most_each:
            del loads[lightest]
    return shares
