import pytest

from seedloft.core.folder import Folder
from seedloft.core.progress import Progress
from seedloft.core.settings.file import update_settings
from seedloft.curate.exports import seed_rows
from seedloft.curate.report import report
from seedloft.sources.social.platforms.wikipedia import SLOW
from seedloft.stages.collect import collect
from seedloft.stages.events.seeds import ScoreEvent
from seedloft.stages.explain import explain
from seedloft.stages.score import score
from support.blogs import prose
from support.collections import new_collection, share
from support.server import Reply
from support.stages.ranking import page
from support.wikipedia import Wikipedia

CITED, OTHER = "http://cited.example/a", "http://other.example/a"
ARTICLES = {
    "Millbrook flood": ("Millbrook flood may refer to two floods.", [OTHER]),
    "1913 Millbrook flood": ("It was the first Millbrook flood.", [OTHER]),
    "Millbrook, Ohio": ("It is a town with floods.", [OTHER]),
    "2023 Millbrook flood": (f"The Millbrook flood came in November. {prose(2, 100)}", [CITED]),
}
MANY = {f"Flood {n}": ("A flood.", [f"http://source{n}.example/"]) for n in range(24)}


class Listener(Progress):
    def __init__(self):
        self.heard = []

    def say(self, message):
        self.heard.append(message)


@pytest.fixture
def flood(tmp_path, secure_web):
    secure_web.pages |= {url: page("Millbrook flood", prose(n, 300)) for n, url in enumerate((CITED, OTHER))}
    share(path := new_collection(tmp_path / "c", "millbrook flood", about__find_wikipedia=True), CITED, OTHER)
    return path


def measured(path, name):
    return {seed["url"]: seed["proxies"][name] for seed in seed_rows(path)}


def test_the_article_is_found_named_kept_and_can_be_turned_off(flood, secure_web, monkeypatch):
    wikipedia = Wikipedia(secure_web, monkeypatch, ARTICLES)
    score(flood, offline=True)
    assert not secure_web.asked

    (found,) = score(flood).of(ScoreEvent.ARTICLE_FOUND)
    assert found.subject == "https://en.wikipedia.org/wiki/2023_Millbrook_flood"
    assert measured(flood, "narrow_reputation") == {CITED: 1, OTHER: 0}
    report(flood)
    for text in (*found.lines, "".join(explain(flood, CITED).summary), (flood / "report.html").read_text()):
        assert "2023 Millbrook flood" in text and "about.wikipedia" in text

    relevance = measured(flood, "relevance")
    assert score(flood).of(ScoreEvent.ARTICLE_FOUND) == [found]
    update_settings(Folder(flood), {"about.find_wikipedia": False})
    assert not score(flood).of(ScoreEvent.ARTICLE_FOUND)
    assert measured(flood, "narrow_reputation") == {CITED: None, OTHER: None}
    assert measured(flood, "relevance") == relevance
    assert len(wikipedia.answered) == 3


def test_a_failure_is_tried_again_and_no_article_only_for_another_topic(flood, secure_web, monkeypatch):
    secure_web.pages["https://en.wikipedia.org/w/api.php?*"] = Reply(status=403)
    outcome = score(flood)
    assert (len(outcome.of(ScoreEvent.ARTICLE_NOT_SOUGHT)), outcome.warnings, outcome.failures) == (1, [], [])

    wikipedia = Wikipedia(secure_web, monkeypatch, {"1913 Millbrook flood": ARTICLES["1913 Millbrook flood"]})
    (note,) = score(flood).of(ScoreEvent.NO_ARTICLE)
    assert "“1913 Millbrook flood”" in note.lines[0]
    assert measured(flood, "narrow_reputation") == {CITED: None, OTHER: None}
    score(flood)
    assert len(wikipedia.answered) == 1
    update_settings(Folder(flood), {"topic": "millbrook flood of 1913"})
    assert score(flood).of(ScoreEvent.ARTICLE_FOUND)


def test_the_edition_in_the_pages_language_is_searched_too(flood, secure_web, monkeypatch):
    text = "Das Hochwasser hat die Stadt in der Nacht erreicht, und viele mussten ihr Haus verlassen. "
    german = "<html lang=de><meta charset=utf-8><title>Hochwasser im Ahrtal</title><p>" + text * 9
    secure_web.pages |= {CITED: german, OTHER: german}
    update_settings(Folder(flood), {"topic": "hochwasser ahrtal"})
    Wikipedia(secure_web, monkeypatch, ARTICLES)
    Wikipedia(secure_web, monkeypatch, {"Hochwasser im Ahrtal": (text, [CITED])}, "de")
    (found,) = score(flood).of(ScoreEvent.ARTICLE_FOUND)
    assert found.subject == "https://de.wikipedia.org/wiki/Hochwasser_im_Ahrtal"


@pytest.mark.parametrize(("contact", "minutes"), [("", 2), ("archive@library.example", 0)])
@pytest.mark.parametrize("stage", ["collect", "score"])
def test_wikimedias_limit_is_kept_and_explained(flood, secure_web, monkeypatch, stage, contact, minutes):
    wikipedia, listener = Wikipedia(secure_web, monkeypatch, MANY), Listener()
    update_settings(Folder(flood), {"fetch.contact": contact, "about.wider_subject": "floods"})
    if stage == "score":
        outcome = score(flood, progress=listener)
    else:
        outcome = collect(flood, [f"wikipedia:{title}" for title in MANY], progress=listener)
    assert (outcome.failures, wikipedia.refused, wikipedia.now) == ([], 0, 60 * minutes)
    assert len(wikipedia.answered) >= len(MANY)
    assert listener.heard.count(SLOW) == (not contact)


def test_a_minute_that_others_have_used_up_is_explained(flood, secure_web, monkeypatch, no_retry_pauses):
    wikipedia, listener = Wikipedia(secure_web, monkeypatch, ARTICLES), Listener()
    wikipedia.answered += [0] * 10
    assert score(flood, progress=listener).of(ScoreEvent.ARTICLE_FOUND)
    assert (wikipedia.refused, listener.heard) == (1, [SLOW])
