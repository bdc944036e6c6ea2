"""A Twitter/X account archive: a zip of scripts, each of which is JSON after an assignment."""

import re
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

_ASSIGNMENT = re.compile(rb"\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=[ \t]*")
_TWEETS = re.compile(r"(?:^|/)tweets?(?:-part\d+)?\.js$")
_ACCOUNT = "account.js"
_USERNAME = re.compile(rb'"username"\s*:\s*"(\w+)"')
_ACCOUNT_SIZE = 1 << 16


def as_json(head: bytes) -> bytes | None:
    """The beginning of a script without its assignment. None if it is no such script."""
    found = _ASSIGNMENT.match(head)
    return head[found.end() :] if found else None


def tweet_scripts(archive: ZipFile) -> list[str]:
    return [name for name in archive.namelist() if _TWEETS.search(name)]


def owner_inside(archive: ZipFile) -> str | None:
    """The account's name, from account.js. The tweets themselves do not name their author."""
    for name in archive.namelist():
        if name.rpartition("/")[2] == _ACCOUNT:
            with archive.open(name) as account:
                return _username(account.read(_ACCOUNT_SIZE))
    return None


def owner_beside(script: Path) -> str | None:
    with suppress(OSError), script.with_name(_ACCOUNT).open("rb") as account:
        return _username(account.read(_ACCOUNT_SIZE))
    return None


def _username(account: bytes) -> str | None:
    found = _USERNAME.search(account)
    return found[1].decode() if found else None
