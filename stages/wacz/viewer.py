"""Getting ReplayWeb.page's two scripts, which Seedloft does not ship."""

import hashlib
import shutil
import subprocess
import tarfile
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_cache_path

from ...core.errors import SourceError, UsageError
from ...core.files import write_whole
from ...core.progress import Progress
from ...core.scratch import scratch_folder
from ...core.settings import FetchSettings
from ...fetch.api import Api
from ...fetch.client import Client, run_to_end
from ..collection import Collection, disk_errors_explained

VERSION = "2.4.6"
CHECKSUMS = {
    "ui.js": "b7d386457aa77f4a3e6029c6b90211672df33b1d77ad1c579ee3de7bc9f3b982",
    "sw.js": "5d1388d7e29cbbb4e24f5adbbc763a1283a9da43ab6906441e845590c17dab1b",
}
PACKAGE = f"replaywebpage@{VERSION}"
CDN = f"https://cdn.jsdelivr.net/npm/{PACKAGE}/"
_MOST_MEGABYTES = 4
_NPM_SECONDS = 120


def viewer_files(collection: Collection, progress: Progress) -> dict[str, bytes]:
    """By name: from the folder in the settings, or else from the user's cache, which is filled once."""
    with disk_errors_explained():
        if named := collection.settings.replay.viewer:
            return _from_settings(collection.folder.root / Path(named).expanduser())
        cache = user_cache_path("seedloft", appauthor=False) / f"replaywebpage-{VERSION}"
        if not _are_pinned(files := _files_in(cache)):
            progress.begin(f"Downloading the viewer, ReplayWeb.page {VERSION}")
            files = _download(collection.settings.fetch)
            cache.mkdir(parents=True, exist_ok=True)
            for name, content in files.items():
                write_whole(cache / name, content)
        return files


def _from_settings(folder: Path) -> dict[str, bytes]:
    files = _files_in(folder)
    if missing := [name for name in CHECKSUMS if not files.get(name)]:
        raise UsageError(
            f"replay.viewer names {folder}, which has no {' or '.join(missing)}. Save ui.js and sw.js from "
            f"{CDN} there, or remove the setting to have them downloaded."
        )
    return files


def _files_in(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in CHECKSUMS if (folder / name).is_file()}


def _are_pinned(files: Mapping[str, bytes]) -> bool:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()} == CHECKSUMS


def _download(settings: FetchSettings) -> dict[str, bytes]:
    """An institution that blocks the CDN often mirrors npm's registry, which npm knows how to reach."""
    sources = {"the CDN": lambda scratch: run_to_end(_from_cdn(settings, scratch))}
    if npm := shutil.which("npm"):
        sources["npm"] = lambda scratch: _from_npm(npm, scratch)
    causes = []
    for name, source in sources.items():
        try:
            with scratch_folder() as scratch:
                if _are_pinned(files := source(scratch)):
                    return files
            causes.append(f"{name} gave files with the wrong checksum")
        except SourceError as error:
            causes.append(str(error).rstrip("."))
    raise SourceError(
        f"Could not download the viewer, ReplayWeb.page {VERSION}: {'; '.join(causes)}. Check the connection "
        f"and HTTPS_PROXY. Or save {CDN}ui.js and {CDN}sw.js on any machine, and name their folder as "
        "`viewer` under [replay] in collection.toml."
    )


async def _from_cdn(settings: FetchSettings, scratch: Path) -> dict[str, bytes]:
    client = Client(settings.model_copy(update={"max_megabytes": _MOST_MEGABYTES}), scratch)
    try:
        files = {}
        for name in CHECKSUMS:
            head, files[name] = await Api(client).get_start(CDN + name, _MOST_MEGABYTES * 1_000_000)
            if head.status != 200:
                raise SourceError(f"the CDN answered HTTP {head.status}")
        return files
    finally:
        await client.close()


def _from_npm(npm: str, scratch: Path) -> dict[str, bytes]:
    command = [npm, "pack", PACKAGE, "--ignore-scripts", "--fetch-retries=0", "--no-update-notifier"]
    try:
        subprocess.run(command, cwd=scratch, capture_output=True, timeout=_NPM_SECONDS, check=True)
        with tarfile.open(scratch / f"replaywebpage-{VERSION}.tgz") as package:
            return {
                name: file.read() for name in CHECKSUMS if (file := package.extractfile(f"package/{name}"))
            }
    except (subprocess.SubprocessError, OSError, tarfile.TarError, KeyError):
        raise SourceError(f"`npm pack {PACKAGE}` failed") from None
