import re

import pytest

from seedloft.core.errors import UsageError
from seedloft.core.folder import Folder
from seedloft.core.settings import Settings
from seedloft.core.settings.file import create_settings, read_settings, update_settings


@pytest.fixture
def folder(tmp_path):
    create_settings(Folder(tmp_path))
    return Folder(tmp_path)


def test_the_template_shows_every_setting_with_its_default(folder):
    assert read_settings(folder) == Settings()
    text = folder.settings.read_text()
    for key, value in Settings().model_dump().items():
        for name in value if isinstance(value, dict) else [key]:
            assert re.search(rf"^(# )?{name} = ", text, re.MULTILINE), name
    examples = "delay|since|until|began|min_score"  # unset by default
    folder.settings.write_text(re.sub(rf"^# (?!{examples})(\w+ = )", r"\1", text, flags=re.MULTILINE))
    assert read_settings(folder) == Settings()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('topic = "a"\n[fetch]\ndealy = 2', ["line 3", "fetch.dealy", "`delay`, under [fetch]"]),
        ("delay = 2", ["line 1", "`delay`, under [fetch]"]),
        ("[capture]\ntopic = 'x'", ["line 2", "above the first"]),
        ("[fech]\ndelay = 2", ["line 1", "[fetch]"]),
        ("[fetch]\ndelay = -1", ["line 2", "cannot be -1", "greater than or equal to 0"]),
        ('[fetch]\ndelay = "slow"', ["line 2", "'slow'", "number"]),
        ('[fetch]\ncontact = "a\\nX-Header: b"', ["line 2", "one line"]),
        ("\ntopic = flood", ["line 2", '"text"']),
        ("topic = “flood”", ["line 1", "straight quotes"]),
        ('sources = ["C:\\Users\\me\\a.json"]', ["line 1", "Windows path"]),
        ('topic = "a"\ntopic = "b"\n', ["line 2", "twice"]),
    ],
)
def test_a_mistake_is_named_with_its_line_and_remedy(folder, text, words):
    folder.settings.write_text(text, encoding="utf-8")
    with pytest.raises(UsageError) as error:
        read_settings(folder)
    assert [word for word in ["collection.toml", *words] if word not in str(error.value)] == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(folder, encoding):
    folder.settings.write_bytes('topic = "crue à Nîmes"\r\nblogs = "a.example"\r\n'.encode(encoding))
    assert read_settings(folder) == Settings(topic="crue à Nîmes", blogs=("a.example",))
    assert update_settings(folder, {"blogs": ["a.example", "b.example"]}).topic == "crue à Nîmes"


def test_an_update_keeps_the_curators_comments(folder):
    folder.settings.write_text('blogs = [\n  "a.example",  # ask first\n]\n[fetch]\n# slowly\n')
    update_settings(folder, {"blogs": ["a.example", "b.example"], "fetch.delay": 3, "topic": 'a "b"'})
    settings = read_settings(folder)
    assert (settings.blogs, settings.fetch.delay, settings.topic) == (("a.example", "b.example"), 3, 'a "b"')
    assert "# ask first" in folder.settings.read_text()
    assert "# slowly" in folder.settings.read_text()
