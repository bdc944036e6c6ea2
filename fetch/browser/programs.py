"""Finding Chrome, Edge or Chromium on this machine."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from ...core.errors import UsageError

_VARIABLE = "SEEDLOFT_BROWSER"
_COMMANDS = (
    *("google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "microsoft-edge-stable", "msedge"),
    *("chromium", "chromium-browser"),
)
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
)
_IN_PLAYWRIGHT = (
    "chromium-*/chrome-*/chrome",
    "chromium-*/chrome-*/chrome.exe",
    "chromium-*/chrome-*/*.app/Contents/MacOS/*",
    "chromium_headless_shell-*/chrome-*/*headless?shell",
    "chromium_headless_shell-*/chrome-*/*headless?shell.exe",
)


def is_switched_off(named: str) -> bool:
    return (named or os.environ.get(_VARIABLE, "")).lower() == "none"


def find_browser(named: str) -> Path | None:
    """The program in fetch.browser or SEEDLOFT_BROWSER, or else one that is installed. "none" gives None."""
    setting = "fetch.browser" if named else _VARIABLE
    if is_switched_off(named):
        return None
    named = named or os.environ.get(_VARIABLE, "")
    if not named:
        return next(filter(None, map(_program, _usual_places())), None)
    path = Path(os.path.expanduser(named))  # noqa: PTH111, since Path raises for an unknown user
    if path.name != named:  # a bare name is looked for on PATH, and Path would make one of ./chrome
        path = path.absolute()
    if found := _program(path / "Contents/MacOS" / path.stem if path.suffix == ".app" else path):
        return found
    raise UsageError(
        f"The browser {named}, named in {setting}, is not a program on this machine: "
        "give the path of Chrome, Edge or Chromium, or leave it empty to have one found."
    )


def _program(place: Path) -> Path | None:
    found = shutil.which(place)
    return Path(found).absolute() if found else None


def _usual_places() -> Iterator[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111
    yield from map(Path, _COMMANDS)
    for name in _ON_MACOS:
        for folder in (Path("/Applications"), home / "Applications"):
            yield folder / f"{name}.app/Contents/MacOS/{name}"
    for name in _ON_WINDOWS:
        yield from (folder / name for folder in _folders("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))
    caches = [*_folders("XDG_CACHE_HOME", "LOCALAPPDATA"), home / ".cache", home / "Library/Caches"]
    for folder in [*_folders("PLAYWRIGHT_BROWSERS_PATH"), *(cache / "ms-playwright" for cache in caches)]:
        for pattern in _IN_PLAYWRIGHT:
            yield from sorted(folder.glob(pattern), reverse=True)


def _folders(*variables: str) -> list[Path]:
    return [Path(value) for name in variables if (value := os.environ.get(name))]
