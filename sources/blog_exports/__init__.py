"""Owners' exports of blogs. Each format is a module with `FORMAT = ExportFormat(...)`."""

from functools import cache
from importlib import import_module

from .base import ExportFormat, Member

_MODULES: tuple[str, ...] = ("wordpress",)


@cache
def formats() -> tuple[ExportFormat, ...]:
    return tuple(import_module(f".{name}", __name__).FORMAT for name in _MODULES)


def recognised(member: Member) -> ExportFormat | None:
    return next((each for each in formats() if each.recognises(member)), None)
