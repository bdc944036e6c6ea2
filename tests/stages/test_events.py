import ast
import json
import pickle
import pkgutil
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from string import Formatter

from seedloft.core.events import FAILURE, SUMMARY, WARNING, Kind, Message, first_few, present
from seedloft.core.progress import Outcome
from seedloft.stages import events
from seedloft.stages.decide import decide
from seedloft.stages.events.blogs import HarvestEvent
from seedloft.stages.events.curation import DecisionEvent
from seedloft.stages.harvest import harvest

STAGES = Path(events.__file__).parents[1]


class Example(Kind):
    FOUND = SUMMARY, "{subject}: {posts:#post}, {seeds:#seed was|seeds were} at {at}; {total} by {who:and}."
    FAILED = WARNING, "Try {subject:shell} ({cause:clause})."
    MORE = WARNING, "And {count} more."


def test_values_are_counted_dated_listed_and_quoted():
    at = datetime(2024, 3, 1, 9, 30, tzinfo=UTC)
    outcome = Outcome().add(Example.FOUND, "a", posts=1, seeds=2, at=at, total=1200, who=["b", "c"])
    outcome.add(Example.FAILED, "my folder", FAILURE, cause="It is gone.")
    assert outcome.summary == ["a: 1 post, 2 seeds were at 2024-03-01 09:30 UTC; 1,200 by b and c."]
    assert (outcome.warnings, outcome.failures) == ([], ["Try 'my folder' (It is gone)."])
    assert [event.subject for event in outcome.of(Example.FAILED)] == ["my folder"]


def test_text_from_the_web_stays_text():
    assert present(Example.FAILED, "a", cause="{subject}\x1b[2J").lines == ("Try a ({subject}[2J).",)


def test_a_long_list_ends_with_a_count():
    failed = [present(Example.FAILED, name, cause="x") for name in "abcd"]
    assert first_few(failed, 4, Example.MORE) == failed
    assert first_few(failed, 1, Example.MORE)[1].lines == ("And 3 more.",)


def kinds():
    for module in pkgutil.walk_packages(events.__path__, f"{events.__name__}."):
        import_module(module.name)
    return {each.__name__: each for each in Kind.__subclasses__()}


def reports():
    """Each kind that is reported with its values written out, and the names of those values."""
    known = kinds()
    for path in STAGES.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not (isinstance(call, ast.Call) and ast.unparse(call.func).endswith((".add", "present"))):
                continue
            names = {keyword.arg for keyword in call.keywords} | ({"subject"} if call.args[1:] else set())
            for node in ast.walk(call.args[0]) if call.args and None not in names else ():
                if isinstance(node, ast.Attribute) and ast.unparse(node.value) in known:
                    yield known[ast.unparse(node.value)][node.attr], names


def test_every_report_gives_the_values_that_its_wording_names():
    found = [(kind, names) for kind, names in reports() if isinstance(kind.wording, str)]
    assert len(found) > 100
    for kind, names in found:
        assert {field for _, field, _, _ in Formatter().parse(kind.wording) if field} <= names, kind


def test_a_stage_reports_events_that_a_program_can_tell_apart(collection):
    (event,) = decide(collection, "accept", ["https://nowhere.example/"]).events
    assert (event.kind, event.subject) == (DecisionEvent.NOT_A_SEED, "https://nowhere.example/")


def test_events_and_the_log_hold_no_token(collection, web, caplog):
    caplog.set_level("DEBUG", "seedloft")
    outcome = harvest(collection, ["http://gone.example/?access_token=s3cr3ts3cr3ts3cr3t"])
    assert outcome.of(HarvestEvent.FAILED)
    assert "Stage harvest ended: failed" in caplog.messages
    assert "s3cr3t" not in repr(outcome.events) + caplog.text


def test_an_outcome_is_plain_data_and_keeps_its_events_when_pickled():
    outcome = Outcome().add(Message.TABLE, lines=["a"])
    assert json.loads(json.dumps(asdict(outcome))) == {
        "summary": ["a"],
        "counts": {},
        "warnings": [],
        "failures": [],
    }
    assert pickle.loads(pickle.dumps(outcome)).events == outcome.events
