import pytest

from seedloft.core.errors import UsageError
from seedloft.fetch.browser.programs import find_browser


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return path


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    for name in ("SEEDLOFT_BROWSER", "PLAYWRIGHT_BROWSERS_PATH", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("seedloft.fetch.browser.programs._ON_MACOS", ())


def test_a_machine_may_have_no_browser():
    assert find_browser("") is None


def test_the_setting_comes_before_the_variable_and_that_before_the_path(tmp_path, monkeypatch):
    usual, other, named = (program(tmp_path / "bin" / name) for name in ("chromium", "other", "my browser"))
    assert find_browser("") == usual
    monkeypatch.setenv("SEEDLOFT_BROWSER", "other")
    assert find_browser("") == other
    monkeypatch.setenv("SEEDLOFT_BROWSER", "none")
    assert find_browser("") is None
    assert find_browser("~/bin/my browser") == named


@pytest.mark.parametrize(
    "place",
    [
        ".cache/ms-playwright/chromium-1200/chrome-linux64/chrome",
        "local/Microsoft/Edge/Application/msedge.exe",
    ],
)
def test_a_browser_is_found_off_the_path(place, tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "local"))
    installed = program(tmp_path / place)
    assert find_browser("") == installed


def test_a_macos_application_may_be_named(tmp_path):
    inner = program(tmp_path / "Google Chrome.app/Contents/MacOS/Google Chrome")
    assert find_browser(str(tmp_path / "Google Chrome.app")) == inner


@pytest.mark.parametrize("named", ["/nowhere/chrome", "~nobody-at-all/chrome", "/"])
def test_a_named_browser_must_exist(named):
    with pytest.raises(UsageError, match=f"{named}, named in fetch.browser"):
        find_browser(named)
