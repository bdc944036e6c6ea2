import pytest

from seedloft.extract.metadata.language import language_of

ENGLISH = (
    "The river rose through the night, and by morning it had reached the steps of the old corn exchange."
)
PORTUGUESE = "O rio subiu durante a noite, e de manhã a água já tinha chegado aos degraus do mercado velho."
GERMAN = "Der Fluss stieg in der Nacht, und am Morgen hatte das Wasser die Stufen des alten Marktes erreicht."
UKRAINIAN = "Річка піднялася вночі, і вранці вода вже дійшла до сходів старого ринку в нижньому місті."
MALAY = (
    "Air sungai naik pada waktu malam, dan pada waktu pagi air sudah sampai ke tangga pasar lama di bandar."
)
CODE = (
    "def level(gauge):\n    return gauge.read() * SCALE\nfor each in gauges: print(each.name, level(each))\n"
)


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        (ENGLISH, None, "en"),
        (PORTUGUESE, None, "pt"),
        (PORTUGUESE, "en-US", "pt"),
        (PORTUGUESE, "pt-BR", "pt-BR"),
        (ENGLISH, "de", "en"),
        (UKRAINIAN, "en", "uk"),
        (UKRAINIAN, "ru", "uk"),
        (f"{GERMAN}\n" * 2 + CODE * 3, "en", "de"),
        (f"{ENGLISH}\n" + f"{GERMAN}\n" * 20, "de", "de"),
        (MALAY, "id", "id"),
        ("Bom dia a todos", "en", "en"),
        ("Bom dia a todos", None, None),
        ("Всем привет", "en", None),
        ("川の水が増えています", "en", "ja"),
        (CODE * 9, "de", "de"),
        (CODE * 9, None, None),
        ("12 34 56 78 90 " * 20, None, None),
        ("\ud800\x00 " * 60, None, None),
    ],
    ids=range(18),
)
def test_a_declaration_yields_only_to_plain_evidence(text, declared, language):
    assert language_of(text, declared) == language
