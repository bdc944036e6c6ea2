"""The checks that ask no service: settings, disk, browser, cookies and notifications."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile

from filelock import lock_descriptor

from ...core.errors import NO_ROOM, SeedloftError
from ...core.folder import Folder
from ...core.settings import FetchSettings, Settings
from ...core.settings.file import read_settings
from ...core.wording import size
from ...fetch.browser.programs import find_browser, is_switched_off
from ...fetch.cookies.cookie_file import read_cookie_file
from ...sources.social.registry import check_server_settings
from ..browser_check import can_render
from ..collection import disk_errors_explained
from ..events.doctor import DoctorEvent
from ..notify.targets import named_targets, send_test
from .findings import Finding, finding

SETTINGS, DISK, BROWSER, COOKIES, NOTIFICATIONS = "Settings", "Disk", "Browser", "Cookies", "Notifications"
_LEAST_BYTES, _ENOUGH_BYTES = 20_000_000, 2_000_000_000


def checked_settings(folder: Folder | None) -> tuple[Settings, list[Finding]]:
    """The collection's settings, or the defaults if there is none or they cannot be read."""
    settings, found = Settings(), finding(DoctorEvent.DEFAULTS, SETTINGS)
    if folder:
        try:
            with disk_errors_explained():
                check_server_settings((settings := read_settings(folder)).collect)
        except SeedloftError as error:
            return Settings(), [finding(DoctorEvent.BAD_SETTINGS, SETTINGS, cause=error)]
        found = finding(DoctorEvent.SETTINGS, SETTINGS, path=folder.settings)
    if contact := settings.fetch.contact:
        return settings, [found, finding(DoctorEvent.CONTACT, "Contact", contact=contact)]
    path = Folder.settings if folder else f"your collection's {Folder.settings}"
    return settings, [found, finding(DoctorEvent.NO_CONTACT, "Contact", path=path)]


def check_disk(folder: Folder | None) -> list[Finding]:
    """With no collection, the current folder is checked, since that is where one would be made."""
    path = folder.root if folder else Path.cwd()
    parts = [part for part in path.iterdir() if folder.owns(part) and _is_written(part)] if folder else []
    if closed := next((part for part in (path, *parts) if not os.access(part, os.W_OK)), None):
        return [finding(DoctorEvent.NOT_WRITABLE, DISK, path=closed)]
    try:
        with TemporaryFile(dir=path, buffering=0) as file:
            file.write(b"test")
            try:
                lock_descriptor(file.fileno(), blocking=False)
            except OSError as error:
                return [finding(DoctorEvent.NO_LOCKS, DISK, path=path, cause=error.strerror or error)]
    except OSError as error:
        kind = DoctorEvent.DISK_FULL if error.errno in NO_ROOM else DoctorEvent.NOT_WRITABLE
        return [finding(kind, DISK, path=path)]
    if (free := shutil.disk_usage(path).free) < _LEAST_BYTES:
        return [finding(DoctorEvent.DISK_FULL, DISK, path=path)]
    kind = DoctorEvent.DISK_LOW if free < _ENOUGH_BYTES else DoctorEvent.DISK
    return [finding(kind, DISK, path=path, free=size(free))]


def _is_written(part: Path) -> bool:
    """Whether commands write to it in place. The other files are replaced whole, or never change."""
    return part.is_dir() or part.name in (Folder.database.name, Folder.decisions.name)


def check_browser(settings: FetchSettings) -> list[Finding]:
    if settings.render == "never" or is_switched_off(settings.browser):
        return [finding(DoctorEvent.BROWSER_OFF, BROWSER)]
    try:
        kind = DoctorEvent.BROWSER if can_render(settings) else DoctorEvent.NO_BROWSER
    except SeedloftError as error:
        return [finding(DoctorEvent.BROWSER_FAILED, BROWSER, cause=error)]
    return [finding(kind, BROWSER, path=find_browser(settings.browser))]


def check_cookies(folder: Folder | None, settings: FetchSettings) -> list[Finding]:
    if not (folder and settings.cookies):
        return []
    by_site = read_cookie_file(path := folder.root / Path(settings.cookies).expanduser())
    count = sum(not all(cookie.is_expired() for cookie in cookies) for cookies in by_site.values())
    return [
        finding(
            DoctorEvent.COOKIES if count else DoctorEvent.COOKIES_EXPIRED, COOKIES, path=path, count=count
        )
    ]


def check_notifications(folder: Folder | None, is_sent: bool) -> list[Finding]:
    targets, mistakes = named_targets(folder)
    found = [finding(DoctorEvent.MISTAKE, NOTIFICATIONS, cause=mistake) for mistake in mistakes]
    if not targets:
        return found or [finding(DoctorEvent.NO_TEST if is_sent else DoctorEvent.NO_TARGETS, NOTIFICATIONS)]
    if not is_sent:
        return [finding(DoctorEvent.TARGETS, NOTIFICATIONS, names=[each.label for each in targets]), *found]
    with ThreadPoolExecutor(len(targets)) as threads:
        causes = threads.map(lambda target: send_test(target, folder), targets)
    for target, cause in zip(targets, causes, strict=True):
        kind = DoctorEvent.TEST_FAILED if cause else DoctorEvent.TEST_SENT
        found.append(finding(kind, NOTIFICATIONS, name=target.label, cause=cause))
    return found
