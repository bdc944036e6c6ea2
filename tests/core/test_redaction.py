import pickle
import re
from urllib.parse import quote

import pytest

from seedloft.core.privacy.redaction import redact, sites_only, without_passwords
from seedloft.core.privacy.withholding import Withheld, target_of

POST = "https://blog.example/2020/a-post"
WITHHELD = Withheld([("page", target_of(POST, "page")), ("site", "gone.example")])


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("See http://erin:pw@a.example/x.", "See http://a.example/x."),
        ("HTTPS://me@mail.example:p@ss@a.example:8080", "HTTPS://a.example:8080"),
        ("ftp://:pw@a.example/ and socks5://u:pw@[::1]:9", "ftp://a.example/ and socks5://[::1]:9"),
        ("http://erin:p/a#s?s@a.example/x", "http://a.example/x"),
        ("http://ann:p/ss@nas:8080/ http://ann:$ecr#t@a.example/", "http://nas:8080/ http://a.example/"),
        ("http://bob:2024#zebra@a.example/e", "http://a.example/e"),
        ("http://user:password@a.example/ redis://:s3cret@db", "http://a.example/ redis://db"),
        ('<img src="//erin:pw@a.example/x">', '<img src="//a.example/x">'),
        ("https://b.example/?u=http://erin:pw@a.example/", "https://b.example/?u=http://a.example/"),
        ("b.example/?u=http%3A%2F%2Ferin%3Apw%40a.example%2F", "b.example/?u=http%3A%2F%2Fa.example%2F"),
    ],
)
def test_passwords_are_removed(text, stored):
    assert without_passwords(text) == redact(text) == stored


@pytest.mark.parametrize(
    "url",
    [
        "https://a.example/?id=4&token={}&page=2",
        "https://a.example/#access_token={}&state=x",
        "a.example/feed?apiKey={}",
        "a.example/odata?$format=json&api_key={} a.example/index.php?/topic/&access_token={}",
        "a.example/x;sid={} a.example/?rss&amp;token={}",
        '<a href="/file?a=1&amp;X-Amz-Signature={}">',
        "(https://a.example/x;jsessionid={}?PHPSESSID={}).",
        "https://a.example/?key={}",
        "https://a.example/?next=https://b.example/?sig={}",
        "https://a.example/?next=https%3A%2F%2Fb.example%2F%3Fauth_token%3D{}%26a%3D1&b=2",
    ],
)
def test_tokens_are_masked_for_readers_but_stored(url):
    given, other = (url.replace("{}", f"{first}f8e7d6c5b4a39281706") for first in "12")
    masked = redact(given)
    assert re.sub("REDACTED-[0-9a-f]{6}", "{}", masked) == url
    assert redact(masked) == masked != redact(other)
    assert without_passwords(given) == given


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/?author=ann&keyword=token&design=sig&monkey=1&tokens=3&pageToken=Cg9x",
        "https://a.example/?key=flood-report-2024-05&code=DE&session=2019&sid=1234&token=",
        "https://a.example:8080/@ann/1?mail=ann@b.example https://[::1]:80/@ann",
        "run(); //TODO:@ann [a](http://a.example:8080),@ann",
        "mailto:ann@b.example, mastodon:ann@b.example, ssh://git@b.example/x",
        "https://web.example/web/2020/https://a.example/wiki/User:ann@home",
        "访问http://a.example:8080，或写信给ann@b.example",
        "http://localhost:$PORT/@vite/client http://host:port/users?email=ann@b.example",
        "git+ssh://git@a.example:ann/repo.git@v1.0 docker://alpine:3.18@sha256:0a1b",
        "postgres://user:password@localhost/db mysql://root:${DB_PASSWORD}@db",
        "for(i=0;token=next();i++) if (a&&password==other) import('npm:react@18.2.0/index.js')",
        "Contact:ann@a.example/bob@a.example",
        "https://a.example/?auth=Dickens&signature=MS-1204&token=USDT&SessionID=88",
        "The token=word of a sentence. https://blog.example/2020/a-post-2 notgone.example",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text, WITHHELD) == text


@pytest.mark.parametrize(
    "spelling",
    [
        POST,
        "HTTP://ann:pw@www.blog.example/2020/a-post/?utm_source=x#top",
        "blog.example/2020/a-post",
        f"https://archive.example/web/2021/{POST}",
        "https://share.example/?u=https%3A%2F%2Fblog.example%2F2020%2Fa-post&via=x",
        "news.gone.example",
        "https://r.example/go#url=https://gone.example/diary",
        "//blog.example/2020/a-post",
        "https:\\/\\/blog.example\\/2020\\/a-post",
        "https://share.example/?text=https%3A%2F%2Fblog.example%2F2020%2Fa-post%20is%20good",
    ],
)
def test_a_withheld_url_is_masked_in_any_spelling(spelling):
    assert redact(f"Read it ({spelling}).", WITHHELD) == "Read it ([withheld])."


@pytest.mark.parametrize(
    "text",
    [
        "见{}。还有",
        "见{}还有",
        "‘{}’ «{}» `{}`",
        "{}—and",
        "['{}','https://a.example/b']",
        "https://a.example/b，{}",
    ],
)
def test_a_withheld_url_is_masked_where_no_space_ends_it(text):
    assert redact(text.replace("{}", POST), WITHHELD) == text.replace("{}", "[withheld]")


def test_a_withheld_url_is_masked_in_a_link_that_mails_it():
    assert redact(f"mailto:?body={quote(POST, safe='')}%20Look", WITHHELD) == "mailto:?body=[withheld]%20Look"


def test_a_longer_url_and_the_code_after_a_withheld_one_are_left_alone():
    assert redact(text := f'{POST}多线程/ {POST}%20tips/ href="{POST}多线程"', WITHHELD) == text
    assert redact("s.src='//gone.example/a.js';add(s);", WITHHELD) == "s.src='[withheld]';add(s);"


def test_what_is_withheld_can_be_sent_to_a_worker_process():
    assert POST in pickle.loads(pickle.dumps(WITHHELD))


def test_a_password_also_leaves_the_words_that_repeat_its_url():
    link = {"url": "http://ann:pw@a.example/x", "anchor": "ann:pw@a.exa…"}
    assert without_passwords(link) == {"url": "http://a.example/x", "anchor": "a.exa…"}
    assert redact("“ann:pw@a.example/x” is no URL") == "“a.example/x” is no URL"


def test_a_lasting_log_names_only_sites():
    told = f"{POST}, a.example?id=4, http://b.example/, c.json: hn:author_ann, mastodon:@ann@d.example"
    assert sites_only(told) == (
        "https://blog.example/…, a.example/…, http://b.example/, c.json: hn:author_…, mastodon:@…"
    )


def test_rows_keep_their_shape():
    row = {"n": 1, "links": [{"url": POST}, None], "pair": ("http://a:b@a.example/?token=c", 0.5)}
    assert redact(row, WITHHELD) == {
        "n": 1,
        "links": [{"url": "[withheld]"}, None],
        "pair": ("http://a.example/?token=REDACTED", 0.5),
    }
