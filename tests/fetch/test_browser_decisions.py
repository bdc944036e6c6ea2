"""The browser's decisions that need no browser."""

from seedloft.archive.http_messages import Request
from seedloft.fetch.browser.messages import fulfilment
from seedloft.fetch.browser.model import Clickable, Clicks, Reply
from seedloft.fetch.browser.polling import Polling, unstamped

NOW = 1_800_000_000


def test_only_the_present_time_and_random_fractions_are_stamps():
    url = "https://a.example/1800000000?before=1700000000&v=0.5"
    assert unstamped(f"{url}&_={NOW}123&r=0.1234567890123", NOW) == f"{url}&_=&r="


def test_a_burst_of_requests_is_no_polling_but_a_long_trickle_is():
    polling = Polling()
    assert not any(polling.is_endless("burst", number / 1000) for number in range(900))
    assert [polling.is_endless("trickle", second) for second in range(61)] == [False] * 60 + [True]


def test_a_route_holds_for_other_pages_only_when_it_can_be_trusted():
    menu, button, arrow = (
        Clickable(name, name, name, is_constant=name == "menu", is_relative=name == "arrow")
        for name in ("menu", "button", "arrow")
    )
    clicks, known = Clicks(), []
    for page in ("/1", "/2"):
        for element in (menu, button, arrow):
            clicks.add(element, page, "/route")
        known.append([clicks.route(element, "/3") for element in (menu, button, arrow)])
    assert known == [["/route", None, None], ["/route", "/route", None]]


def test_a_reply_keeps_only_headers_that_are_safe_to_pass_on():
    location = "/café".encode().decode("latin-1")
    headers = [("Location", location), ("Alt-Svc", "h3"), ("Bad Name", ""), ("X-Total", "1\r\n2")]
    passed = fulfilment(Reply(302, headers, b""), Request("https://a.example/"), "XHR")["responseHeaders"]
    assert passed == [{"name": "Location", "value": "/caf%C3%A9"}, {"name": "X-Total", "value": "1  2"}]
