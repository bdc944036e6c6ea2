import stat
import time
from contextlib import nullcontext
from pathlib import Path

import pytest

from seedloft.core.files import move, replacing, write_whole


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("kept", [0o600, 0o664, 0o440])
def test_a_rewritten_file_keeps_its_mode_and_is_never_more_open(tmp_path, kept):
    (path := tmp_path / "file").write_text("old")
    path.chmod(kept)
    with replacing(path) as scratch:
        scratch.write_text("new")
        assert mode(scratch) == 0o600
    assert (mode(path), path.read_text()) == (kept, "new")


def test_a_copy_is_as_private_as_its_original_and_a_secret_is_private(tmp_path):
    (original := tmp_path / "original").touch(0o640)
    write_whole(tmp_path / "copy", b"", like=[original, tmp_path / "missing"])
    write_whole(tmp_path / "secret", b"", secret=True)
    assert (mode(tmp_path / "copy"), mode(tmp_path / "secret")) == (mode(original), 0o600)


@pytest.mark.parametrize(("refusals", "text"), [(4, "new"), (5, "old")])
def test_a_move_waits_a_little_for_a_target_that_is_in_use(tmp_path, monkeypatch, refusals, text):
    (source := tmp_path / "source").write_text("new")
    (target := tmp_path / "target").write_text("old")
    left, replace = [PermissionError()] * refusals, Path.replace

    def as_on_windows(path, to):
        if left:
            raise left.pop()
        return replace(path, to)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(time, "sleep", lambda _: None)
    with pytest.raises(PermissionError) if text == "old" else nullcontext():
        move(source, target)
    assert target.read_text() == text
