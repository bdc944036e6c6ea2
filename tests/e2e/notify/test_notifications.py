"""What is told after real stages, to a real webhook and a real mail server."""

import socket
from datetime import UTC, datetime

import duckdb
import pytest
from typer.testing import CliRunner

from seedloft.cli.commands import app
from seedloft.core.errors import UsageError
from seedloft.core.events import Message
from seedloft.core.folder import Folder
from seedloft.core.progress import Outcome
from seedloft.core.settings.file import update_settings
from seedloft.flows.launch import run_pipeline, serve
from seedloft.stages.capture import capture
from seedloft.stages.events.notify import NotifyEvent
from seedloft.stages.harvest import harvest
from seedloft.stages.notify.delivery import notify, notify_of_killed
from seedloft.stages.notify.messages import Notification
from seedloft.stages.notify.targets import Target, named_targets, send, send_test
from seedloft.stages.status import status_figures
from seedloft.stages.verify import verify
from seedloft.stages.withhold import withhold
from seedloft.store.queries.runs import begin_run
from support.collections import share
from support.flows import flood_collection, free_port
from support.notifications import PASSWORD, TOKEN, Webhook, mail_server
from support.server import Reply, Site
from support.stages.recrawl import let_pass, lines, seed
from support.stories import FLOOD, story

pytestmark = pytest.mark.usefixtures("no_retry_pauses")


@pytest.fixture
def hooks(monkeypatch, tmp_path):
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path / "prefect-home"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with Site() as site:
        yield site


@pytest.fixture
def hook(web, hooks, monkeypatch):
    monkeypatch.setenv("SEEDLOFT_NOTIFY", (hook := Webhook(hooks)).url)
    return hook


def failed(text="It broke."):
    return Outcome().add(Message.ERROR, text=text)


def test_a_job_is_told_of_once_for_each_change(collection, hook):
    told = []
    for outcome in (Outcome(), failed(), failed("It broke otherwise."), Outcome(), Outcome(), failed()):
        notify(collection, {"collect": outcome})
        notify(collection, {"score": Outcome()})
        told.append(hook.headlines())
    assert told == [[], ["collect has failed"], [], ["collect works again"], [], ["collect has failed"]]


def test_dead_seeds_make_one_short_message_that_keeps_secrets(collection, web, hook, hooks):
    update_settings(Folder(collection), {"revisit.shortest": 0, "revisit.longest": 0})
    urls = [f"{seed(f'mill{n}')}?access_token=s3cr3ts3cr3ts3cr3t" for n in range(13)]
    web.pages = dict.fromkeys(urls, story(FLOOD))
    share(collection, *urls)
    capture(collection, top=20)
    web.pages = {}
    notify(collection, {"capture": capture(collection, due=True)})
    assert hook.news() == []
    first_missed = lines(collection)[urls[0]].failing_since

    hook.status = 500
    notify(collection, {"capture": capture(collection, due=True)})
    withhold(collection, [urls[0]], reason="Asked")
    hook.status = 200
    notify(collection, {"capture": capture(collection, due=True)})
    (message,) = hook.news()
    assert message["title"].endswith(": 13 captured seeds have died") and message["type"] == "warning"
    assert message["message"].count(f"(HTTP 404, since {first_missed:%Y-%m-%d}). Its capture is held.") == 10
    assert "and 3 more" in message["message"] and "[withheld]" in message["message"]
    assert "mill0." not in message["message"] and "s3cr3t" not in message["message"]

    web.pages[urls[1]] = story(FLOOD)
    notify(collection, {"capture": capture(collection, due=True)})
    assert hook.headlines() == ["1 seed is back"]


def test_a_week_without_the_network_is_one_change_and_no_seeds_death(collection, web, hook):
    update_settings(Folder(collection), {"revisit.shortest": 0, "revisit.longest": 0})
    urls = [seed(f"mill{n}") for n in range(4)]
    web.pages = dict.fromkeys(urls, story(FLOOD))
    share(collection, *urls)

    def headlines(**options):
        notify(collection, {"capture": capture(collection, **options)})
        return hook.headlines()

    assert headlines(top=4) == []
    web.pages = dict.fromkeys(urls, Reply(status=500))
    assert headlines() == []
    with duckdb.connect(collection / "collection.duckdb") as connection:
        connection.execute(
            "UPDATE seed_watches SET failures = 3, failing_since = failing_since - INTERVAL 8 DAY"
        )
    assert [headlines(), headlines()] == [["no site can be reached"], []]
    web.pages |= dict.fromkeys(urls[1:], story(FLOOD))
    assert headlines() == ["1 captured seed has died and sites can be reached again"]


def test_commands_from_cron_tell_once_and_one_source_does_not_mend_another(collection, hook, tmp_path):
    sound, missing = tmp_path / "sound.txt", tmp_path / "missing.txt"
    sound.write_text(seed("mill"))

    def night():
        for source in (missing, sound):
            CliRunner().invoke(app, ["collect", str(collection), str(source)])
        return hook.headlines()

    assert [night(), night()] == [["collect has failed"], []]
    missing.write_text(seed("weir"))
    assert night() == ["collect works again"]


def test_a_long_message_is_cut_to_what_the_service_takes(hooks):
    hooks.pages["/hooks/abcdefgh"] = lambda request: Reply(status=200 if len(request.body) < 5000 else 400)
    target = Target("it", f"mmost://127.0.0.1:{hooks.server_port}/abcdefgh")
    assert send(target, Notification("a", "word " * 2000, "info", datetime.now(UTC))) is None


def test_a_blog_that_is_not_due_has_not_recovered_and_a_second_death_is_news(collection, web, hook):
    blogs = ["http://ada.example/", "http://bo.example/"]
    web.pages = dict.fromkeys(blogs, story(FLOOD))
    notify(collection, {"harvest": harvest(collection, blogs)})

    def after(hours):
        let_pass(collection, hours)
        notify(collection, {"harvest": harvest(collection, due=True)})
        return hook.news()

    web.pages[blogs[0]] = Reply(status=410)
    (message,) = after(999)
    assert message["title"].endswith(": harvest has failed and 1 blog cannot be reached")
    assert "What was harvested is held." in message["message"]
    assert after(0) == []
    web.pages[blogs[1]] = Reply(status=410)
    (message,) = after(999)
    assert blogs[1] in message["message"] and blogs[0] not in message["message"]
    web.pages = dict.fromkeys(blogs, story(FLOOD))
    (message,) = after(999)
    assert message["title"].endswith(": harvest works again and 2 blogs are back")


def test_damage_that_a_typed_verify_found_is_told_by_the_next_run(collection, web, hook):
    web.pages[seed("mill")] = story(FLOOD)
    share(collection, seed("mill"))
    capture(collection, top=1)
    warc = next((collection / "warc").iterdir())
    whole = warc.read_bytes()
    for content, expected in ((whole[:-40], "verify has failed"), (whole, "verify works again")):
        warc.chmod(0o600)
        warc.write_bytes(content)
        verify(collection)
        notify(collection, {})
        notify(collection, {})
        assert hook.headlines() == [expected]


def test_a_killed_run_is_told_of_by_the_next(collection, hook):
    for _ in range(2):
        begin_run(Folder(collection), "harvest")
        notify_of_killed(collection, ["harvest"])
    assert hook.headlines() == ["harvest has failed"]


def test_a_missing_folder_is_told_of_once(hook, tmp_path):
    for start in (run_pipeline, lambda path: serve([path], port=free_port())):
        with pytest.raises(UsageError, match="not a collection"):
            start(tmp_path / "flood")
    assert hook.headlines() == ["no job can run"]
    notify(flood_collection(tmp_path / "flood"), {"collect": Outcome()})
    assert hook.headlines() == ["jobs can run again"]


def test_broken_settings_are_told_of_to_the_targets_in_them(hooks, tmp_path):
    hook = Webhook(hooks)
    settings = flood_collection(tmp_path / "flood", **{"notify.targets": [hook.url]}) / "collection.toml"
    settings.write_text(f"oops\n{settings.read_text()}")
    for stage in ("collect", "capture"):
        notify(settings.parent, {stage: failed("line 1: cannot read `oops`")})
    (message,) = hook.news()
    assert "oops" in message["message"]


def test_only_the_target_that_failed_is_tried_again(collection, hook, hooks, monkeypatch):
    other = Webhook(hooks, "other")
    monkeypatch.setenv("SEEDLOFT_NOTIFY", f"{hook.url}, {other.url}")
    other.status = 503
    notify(collection, {"collect": failed()})
    told = notify(collection, {"collect": Outcome()})
    assert not told.failures and "503" in told.warnings[0]
    (fault,) = (figures := status_figures(collection))["failing"]
    assert fault["stage"] == "notify" and "target 2 in SEEDLOFT_NOTIFY" in fault["message"]
    assert TOKEN not in f"{told}{figures}{(collection / 'notifications.json').read_text()}"
    assert hook.headlines() == ["collect has failed", "collect works again"]

    other.status = 200
    assert notify(collection, {}).of(NotifyEvent.SENT)
    assert (hook.news(), other.headlines()) == ([], ["collect has failed", "collect works again"])
    assert status_figures(collection)["failing"] == []


def test_mail_waits_for_a_corrected_password_and_keeps_markup_as_text(collection, hooks, monkeypatch):
    with mail_server() as box:
        monkeypatch.setenv("SEEDLOFT_NOTIFY", box.url.replace(PASSWORD, "wrong-one"))
        text = "Größe\r\nBcc: eve@evil.example <img src=x> @everyone <!channel> [pay](http://evil.example)"
        told = notify(collection, {"collect": failed(text)})
        assert told.of(NotifyEvent.UNDELIVERED) and "wrong-one" not in str(told)
        monkeypatch.setenv("SEEDLOFT_NOTIFY", box.url)
        notify(collection, {})
        assert send_test(named_targets(None)[0][0], None) is None
    mail, trial = box.mails
    assert mail["Subject"].endswith("collect has failed") and trial["Subject"] == "Seedloft: a test message"
    assert mail["To"] == "bo@mill.example" and not mail["Bcc"]
    for part in (part.get_content() for part in mail.walk() if not part.is_multipart()):
        assert "Größe" in part
        assert not any(markup in part for markup in ("<img", "@everyone", "<!channel", "](http", "\nBcc"))


def test_a_target_that_never_answers_is_given_up(hooks, monkeypatch):
    monkeypatch.setattr("seedloft.stages.notify.targets.LONGEST_WAIT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        target = Target("it", f"json://127.0.0.1:{silent.getsockname()[1]}/?rto=600")
        assert "did not respond" in send(target, Notification("a", "b", "info", datetime.now(UTC)))


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (f"jsno://127.0.0.1/{TOKEN}", "Apprise cannot read target 1 in notify.targets"),
        (f"mailtos://ann:{TOKEN}@mill.example", "keeps no password"),
        ("mailto://mill.example?from=ann@mill.example&to=bo.mill.example", "Apprise cannot read"),
        ("SEEDLOFT_NOTIFY_FLOOD", "SEEDLOFT_NOTIFY_FLOOD, which is not set"),
    ],
)
def test_a_wrong_target_is_refused_at_the_start(hooks, tmp_path, entry, cause):
    settings = flood_collection(tmp_path / "flood") / "collection.toml"
    settings.write_text(settings.read_text().replace("# targets = []", f'targets = ["{entry}"]'))
    with pytest.raises(UsageError, match=cause) as refusal:
        run_pipeline(settings.parent)
    assert TOKEN not in str(refusal.value)


def test_a_mistake_in_writing_the_targets_does_not_quote_them(hooks, tmp_path):
    settings = flood_collection(tmp_path / "flood") / "collection.toml"
    settings.write_text(settings.read_text().replace("# targets = []", f"targets = json://127.0.0.1/{TOKEN}"))
    with pytest.raises(UsageError, match="cannot read") as refusal:
        run_pipeline(settings.parent)
    assert TOKEN not in str(refusal.value)
