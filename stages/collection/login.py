"""Giving a run the curator's login."""

from collections.abc import Collection
from pathlib import Path

from ...core.folder import Folder
from ...core.progress import Outcome
from ...core.settings import FetchSettings
from ...core.urls import typed_url
from ...engine.job import RunSettings
from ...fetch.cookies.cookie_file import read_cookie_file
from ...fetch.cookies.jar import site_of
from ..events.login import LoginEvent


def has_login(folder: Folder, settings: FetchSettings, url: str) -> bool:
    return bool(settings.cookies) and site_of(url) in read_cookie_file(_cookie_file(folder, settings))


def _cookie_file(folder: Folder, settings: FetchSettings) -> Path:
    return folder.root / Path(settings.cookies or "").expanduser()


def log_in(folder: Folder, settings: RunSettings, urls: Collection[str], outcome: Outcome) -> None:
    """Put the cookie file's cookies for the sites of these blogs or seeds in the run's jar.

    People export all their cookies, so those of other sites are dropped here.
    """
    if not (settings.cookies and urls):
        return
    path = _cookie_file(folder, settings)
    by_site = read_cookie_file(path)
    sites = sorted(by_site.keys() & map(site_of, filter(None, map(typed_url, urls))))
    used = []
    for site in sites:
        if cookies := [cookie for cookie in by_site[site] if not cookie.is_expired()]:
            settings.jar.log_in(site, cookies)
            used.append(site)
        else:
            outcome.add(LoginEvent.EXPIRED, site, file=path)
    if used:
        outcome.add(LoginEvent.USED, sites=used)
    elif not sites:
        outcome.add(LoginEvent.NONE_APPLIES, path)
