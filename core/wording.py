"""Small helpers for messages."""

import re
import shlex
from collections.abc import Mapping, Sequence

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def size(count: float) -> str:
    for unit in ("bytes", "kB", "MB", "GB"):
        if count < 1000:
            return f"{count:.0f} {unit}" if unit in ("bytes", "kB") else f"{count:.1f} {unit}"
        count /= 1000
    return f"{count:.1f} TB"


def tally(counts: Mapping[str, int]) -> str:
    """`3 live, 1 dead`, the largest first."""
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{count:,} {name}" for name, count in ordered if count)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def quoted(items: Sequence[str]) -> str:
    return listed([f'"{item}"' for item in items])


def for_shell(argument: object) -> str:
    """A folder or a URL, as it must be typed in a command that a message suggests."""
    return shlex.quote(str(argument))


def printable(text: str) -> str:
    """Text from the web, less the control characters by which it could steer a terminal."""
    return _CONTROLS.sub("", text)
