import os
import subprocess
import sys
from pathlib import Path

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.settings import CollectSettings
from seedloft.core.settings.file import parse_settings
from seedloft.sources.social.base import Source
from seedloft.sources.social.registry import PLATFORMS, live_platforms, readers
from seedloft.sources.social.requests import parse_request

TESTS = Path(__file__).parents[2]


def printed_by(script):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(TESTS), os.environ.get("PYTHONPATH", "")])}
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def test_every_reference_names_a_reader_or_a_source():
    assert [read({"of": "no platform"}, True) for read in readers()] == [None] * len(readers())
    assert all(issubclass(platform.source_class(), Source) for platform in live_platforms())


def test_a_server_among_the_documented_settings_has_its_platforms_default():
    for platform in PLATFORMS:
        assert platform.server_in(CollectSettings()) == platform.server


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('board_host = "not a server"', "line 2: `collect.board_host` cannot be"),
        ("lemmy_host = 3", "line 2: `collect.lemmy_host` cannot be"),
        ("limt = 3", "line 2: there is no setting `collect.limt`. Did you mean `limit`"),
    ],
)
def test_a_mistake_under_collect_is_named_once(line, words):
    with pytest.raises(UsageError) as error:
        parse_settings(f"[collect]\n{line}", Path("collection.toml"))
    assert [words in message for message in str(error.value).splitlines()] == [True]


@pytest.mark.parametrize(
    ("text", "words"),
    [("twitter:flood", "Give a twarc file"), ("redit:flood", r"mean reddit:\? Use bluesky:, hn:")],
)
def test_a_search_of_no_live_platform_is_refused(text, words):
    with pytest.raises(UsageError, match=words):
        parse_request(text, Path())


def test_one_line_gives_a_platform_its_help_secrets_and_profiles():
    printed = printed_by("""
from seedloft.sources.social.registry import PLATFORMS
from support.board import BOARD
PLATFORMS.insert(0, BOARD)

from seedloft.cli.commands.collecting import commands
from seedloft.sources.social.authors import named_author
from seedloft.stages.collect import login_variables
print(login_variables()[0], named_author("https://board.example/people/ann"), named_author("board:bo"))
commands(["collect", "--help"])
""")
    assert printed.startswith("('BOARD_TOKEN',) ('board', 'ann') ('board', 'bo')")
    assert "board:," in printed


def test_reading_saved_files_imports_no_http_client_or_unneeded_parser():
    loaded = printed_by("""
import sys
import seedloft.sources.social.dumps.read
from seedloft.sources.social.registry import readers
readers()
print(*sys.modules)
""").split()
    assert "seedloft.sources.social.platforms.hn" in loaded
    assert not {"praw", "pycurl", "httpx", "lxml", "markdown_it", "openpyxl"} & set(loaded)
