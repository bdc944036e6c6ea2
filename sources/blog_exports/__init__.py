"""Owners' exports of blogs. Each format is a module with `FORMAT = ExportFormat(...)`."""

from functools import cache
from importlib import import_module

from .base import ExportFormat, Member

_CRAWLS = (b"WARC/", b"filedesc:")  # their records may hold anything
_MODULES: tuple[str, ...] = (
    "wordpress",
    "blogger_atom",
    "blogger_takeout",
    "disqus",
    "movable_type",
    "ghost",
    "substack",
    "medium",
)


@cache
def formats() -> tuple[ExportFormat, ...]:
    return tuple(import_module(f".{name}", __name__).FORMAT for name in _MODULES)


def recognised(member: Member) -> ExportFormat | None:
    if member.head.startswith(_CRAWLS):
        return None
    return next((each for each in formats() if each.recognises(member)), None)
