"""Which cookies a request gets, which values are secret, and which links are actions."""

import pytest

from seedloft.archive.http_messages import HttpHeaders, Request
from seedloft.fetch.cookies.action_links import changes_state
from seedloft.fetch.cookies.jar import CookieJar, cookie_header
from seedloft.fetch.cookies.masking import secrets_of

PAGE = "https://www.news.co.uk/blog/post"


def take(jar, *lines, url=PAGE, with_login=False):
    raw = "".join(f"Set-Cookie: {line}\r\n" for line in lines)
    jar.take(url, HttpHeaders(f"HTTP/1.1 200 OK\r\n{raw}\r\n".encode()), with_login=with_login)
    return jar


@pytest.mark.parametrize(
    ("attributes", "given", "denied"),
    [
        ("", "http://www.news.co.uk/blog", "https://www.news.co.uk/blogs"),
        ("Path=/", "https://www.news.co.uk:8443/", "https://img.www.news.co.uk/"),
        ("Path=/; Domain=news.co.uk", "https://img.news.co.uk/", "https://fakenews.co.uk/"),
        ("Path=/; Domain=.co.uk", PAGE, "https://other.co.uk/"),
        ("Secure; Max-Age=60", PAGE, "http://www.news.co.uk/blog/post"),
    ],
)
def test_a_cookie_goes_only_where_it_belongs(attributes, given, denied):
    jar = take(CookieJar(), f"id=1; {attributes}")
    assert [cookie_header(jar.matching(url)) for url in (given, denied)] == ["id=1", ""]


@pytest.mark.parametrize("attributes", ["Max-Age=0", "Expires=Thu, 01 Jan 1970 00:00:01 GMT"])
def test_an_expiry_in_the_past_deletes_a_cookie(attributes):
    assert not take(take(CookieJar(), "id=1"), f"id=2; {attributes}").matching(PAGE)


def test_a_site_cannot_set_another_sites_cookie():
    assert not take(CookieJar(), "id=1; Domain=other.co.uk", "id=1; Domain=img.news.co.uk").snapshot()


def test_a_site_that_sets_a_cookie_on_every_page_loses_the_oldest():
    jar = CookieJar()
    for n in range(40):
        take(jar, f"seen{n}={'1' * 500}")
    header = cookie_header(jar.matching(PAGE))
    assert (len(header) <= 6000, "seen39=" in header, "seen0=" in header) == (True, True, False)


def test_a_guests_session_does_not_displace_the_login():
    jar = CookieJar()
    jar.log_in("news.co.uk", take(CookieJar(), "id=mine; Secure; Path=/").matching(PAGE))
    take(jar, "id=guest; Path=/", "id=guest; Domain=news.co.uk", url="http://www.news.co.uk/")
    assert cookie_header(jar.matching(PAGE), "id=masked; theme=dark") == "id=mine; theme=dark"


def test_only_values_that_could_open_an_account_are_masked_in_pages():
    harmless = (
        "lang=english",
        "screen=1920x1080",
        "last=my-first-post",
        "logged_in=yes",
        "sess_state=inactive",
    )
    places = "auth_from=%2Fblog%2Fpost", "sid_host=www.news.co.uk"
    jar = take(CookieJar(), *harmless, *places, "session=zebra77", "x=ann%7Cabcdefgh12345678; HttpOnly")
    secrets = secrets_of(jar.matching(PAGE), "news.co.uk")
    assert secrets >= {b"zebra77", b"ann%7Cabcdefgh12345678", b"ann|abcdefgh12345678", b"abcdefgh12345678"}
    assert all(b"zebra" in secret or b"abcdefgh" in secret for secret in secrets)


ACTIONS = """/logout /users/sign_out /Account/LogOff /doLogout.do /wp-login.php?action=logout /?logout
/abmelden /index.php?route=account/logout /posts/12/delete /delete-comment.g?id=1 /unsubscribe/abc
/2020/05/post/?like=1 /2020/05/post/delete /any?_wpnonce=1a2b /any?csrf_token=1 /wp-admin/post-new.php
/x?do=mass_delete"""
READING = """/ /how-to-delete-your-account /why-i-log-out-at-night /2020/05/spam/ /tag/delete/
/author/admin/page/2 /?s=logout /icons/logout.svg /admin/style.css /wp-admin/admin-ajax.php?action=more
/blog-outline /catalog-office"""


def test_links_that_act_on_an_account_are_told_from_those_that_read():
    paths = [*ACTIONS.split(), *READING.split()]
    assert [path for path in paths if changes_state(Request(f"https://a.example{path}"))] == ACTIONS.split()
    assert changes_state(Request(PAGE, "DELETE"))
    assert changes_state(Request(PAGE, "POST", body=b"action=delete&id=1"))
    assert not changes_state(Request(PAGE, "POST", body=b'{"query": "{ posts }"}'))
