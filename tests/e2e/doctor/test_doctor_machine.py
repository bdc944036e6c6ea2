"""`doctor` on the settings, the disk, the browser and notifications."""

import asyncio
import errno
import os
import threading
from types import SimpleNamespace

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings import FetchSettings
from seedloft.stages.doctor import doctor, machine
from support.server import Reply, Site


def test_a_mistake_in_the_settings_is_a_finding_beside_the_others(ask):
    found = ask("[fetch]\ncontakt = 'ann@example.org'")
    assert found.failed == {"Settings": "bad_settings"} and found.report.is_failure
    assert "line 2" in found.text and "`contact`" in found.text and found.codes["Mastodon"] == "works"


def test_a_folder_that_is_no_collection_is_wrong_usage(services, tmp_path):
    with pytest.raises(UsageError, match="not a collection"):
        doctor(tmp_path / "absent")
    assert not services.hits and not list(tmp_path.iterdir())


def test_a_missing_browser_and_cookie_file_do_not_stop_collecting(ask):
    found = ask("[fetch]\nbrowser = 'no/such'\ncookies = 'absent.txt'\ncontact = 'ann@example.org'")
    assert found.failed == {"Browser": "browser_failed", "Cookies": "mistake"}
    assert found.codes["Contact"] == "contact" and not found.report.is_failure


def test_the_browser_is_really_started(with_browser, tmp_path):
    assert [each.kind.name for each in machine.check_browser(FetchSettings())] == ["BROWSER"]
    (broken := tmp_path / "chrome").write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 1\n")
    broken.chmod(0o755)
    (found,) = machine.check_browser(FetchSettings(browser=str(broken)))
    assert found.kind.name == "BROWSER_FAILED" and "libnss3.so" in found.detail


def test_a_check_that_never_ends_is_left_behind(ask, monkeypatch):
    ended = threading.Event()
    monkeypatch.setattr("seedloft.stages.doctor.SECONDS_IN_ALL", 0.2)
    monkeypatch.setattr(machine, "check_disk", lambda _folder: ended.wait(60) and [])
    monkeypatch.setattr("seedloft.stages.doctor.ask_services", lambda *_arguments: asyncio.sleep(0))
    found = ask("")
    ended.set()
    assert found.failed["Disk"] == "hung" and found.report.is_failure


def test_the_disk(collection, monkeypatch):
    def checked(free=10**12):
        monkeypatch.setattr("shutil.disk_usage", lambda _path: SimpleNamespace(free=free))
        return machine.check_disk(folder)[0].kind.name

    def no_locks(*_file, **_options):
        raise OSError(errno.ENOLCK, "No locks available")

    folder = Folder(collection)
    assert [checked(free) for free in (10**12, 10**9, 10**6)] == ["DISK", "DISK_LOW", "DISK_FULL"]
    monkeypatch.setattr(machine, "lock_descriptor", no_locks)
    assert checked() == "NO_LOCKS"
    monkeypatch.setattr(os, "access", lambda path, _mode: path != folder.warc)
    assert checked() == "NOT_WRITABLE"


def test_a_notification_is_sent_only_when_asked_for(ask, monkeypatch):
    assert ask(send_test=True).report.is_failure
    with Site() as hook:
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("SEEDLOFT_NOTIFY", hook.origin.replace("http", "json") + "/s3cret")
        assert ask().codes["Notifications"] == "targets" and not hook.hits
        found = ask(send_test=True)
        assert found.failed == {"Notifications": "test_failed"} and found.report.is_failure
        assert "s3cret" not in found.text
        hook.fallback = Reply()
        assert ask(send_test=True).codes["Notifications"] == "test_sent"
    monkeypatch.setenv("SEEDLOFT_NOTIFY", "pigeon://s3cret")
    found = ask()
    assert found.failed == {"Notifications": "mistake"} and "s3cret" not in found.text
