"""Causes that no loopback proxy can show, and proxies as people mistype them."""

from datetime import timedelta

import pytest

from seedloft.core.models.captures import Failure
from seedloft.fetch.http_proxies import proxy_address
from seedloft.sources.social.checks import Answer
from seedloft.stages.doctor.network import clock_skew, diagnose
from seedloft.stages.doctor.proxy import mistake_in
from seedloft.stages.doctor.trials import Seen, Trial


def trial(name, answer=None, **seen):
    url = f"https://{name}.example/"
    return Trial(name, answer=answer, urls=[url], seen=[Seen(url=url, **seen)] if seen else [])


@pytest.mark.parametrize(
    ("environment", "kind"),
    [
        ({"NO_PROXY": "localhost", "FTP_PROXY": "p", "GOPROXY": "p"}, "NO_NETWORK"),
        ({"HTTP_PROXY": "http://p.example:3128"}, "PROXY_MISNAMED"),
        ({"HTTPS_PROXI": "http://p.example:3128"}, "PROXY_MISNAMED"),
        ({"Https_Proxy": "http://p.example:3128"}, "PROXY_MISNAMED"),
        ({"HTTPS_PROXY": "http://p.example:3128", "NO_PROXY": "*"}, "PROXY_BYPASSED"),
    ],
)
def test_no_network_is_one_finding(environment, kind):
    trials = [trial("a", failure=Failure.DNS), trial("b", failure=Failure.DNS), trial("c")]
    (found,), (fault,) = diagnose(trials, environment)
    assert found.kind.name == kind and "names cannot be looked up" in found.detail
    assert fault.trials == trials


def test_one_service_that_answers_clears_the_network():
    trials = [
        trial("a", failure=Failure.DNS),
        trial("b", failure=Failure.DNS),
        trial("c", Answer(), status=200),
    ]
    found, faults = diagnose(trials, {})
    assert ([each.kind.name for each in found], faults) == (["DIRECT", "TRUSTED"], [])


@pytest.mark.parametrize(("days", "agreed"), [([9], None), ([9, 0], 0), ([9, 0, 9, 9], 9), ([-9, -9], -9)])
def test_one_servers_clock_is_not_taken_for_the_truth(days, agreed):
    skew = clock_skew([trial(f"s{at}", skew=timedelta(each)) for at, each in enumerate(days)])
    assert skew == (None if agreed is None else timedelta(agreed))


@pytest.mark.parametrize(
    ("proxy", "address", "is_mistyped"),
    [
        ("http://ann:s3cret@p.example:3128/", "http://p.example:3128", False),
        ("ann:s3cret%40@p.example", "p.example", False),
        ("socks5h://[::1]:1080", "socks5h://[::1]:1080", False),
        ("http://ann:s3cret/#@p.example:3128", "http://p.example:3128", True),
        ("http://p.example:3128:ann:s3cret", "http://p.example:3128", True),
        ("http://ann:1s3cret", "http://ann", True),
        ("http//p.example:3128", "http", True),
        ("http://p.example:312800", "http://p.example:312800", True),
        ('"http://ann:s3cret@p.example"', "p.example", True),
        ("http://p.example:3128 ", "http://p.example:3128", True),
    ],
)
def test_a_proxy_is_named_without_its_password(proxy, address, is_mistyped):
    assert (proxy_address(proxy), bool(mistake_in(proxy))) == (address, is_mistyped)
