from datetime import UTC, datetime, timedelta

import pytest

from seedloft.core.models.sites import Registration
from seedloft.sources.reference.rdap import dates_in, is_own_domain, server_for, servers_in
from seedloft.stages.domain_lookups import is_stale

NOW = datetime(2025, 3, 1, tzinfo=UTC)


def test_the_longest_suffix_and_https_win_and_odd_entries_are_passed_over():
    services = [[["UK"], ["http://a.example/", "https://a.example/v1"]], [["ac.uk"], ["http://b.example/"]]]
    servers = servers_in({"services": [*services, [["de"], []], "odd", [["fr"], ["ftp://c.example/"]]]})
    found = [server_for(name, servers) for name in ("a.co.uk", "a.ac.uk", "a.de", "a.fr", "a.luk")]
    assert found == ["https://a.example/v1/", "http://b.example/", None, None, None]
    assert servers_in([]) == servers_in({"services": 1}) == {}


@pytest.mark.parametrize(
    ("dates", "expiry"),
    [
        ({"expiration": "2025-03-01T01:00:00.0+01:00"}, NOW),
        ({"Expiration": "2025-03-01t00:00:00z"}, NOW),
        ({"expiration": "2025-03-01"}, NOW),
        ({"expiration": "2026-03-01T00:00:00Z", "registrar expiration": "2025-03-01T00:00:00Z"}, NOW),
        ({"expiration": "0001-01-01T00:00:00Z", "last changed": "2025-03-01"}, None),
        ({"expiration": None}, None),
    ],
)
def test_dates_are_read_as_registries_write_them(dates, expiry):
    events = [{"eventAction": action, "eventDate": date} for action, date in dates.items()]
    assert dates_in({"events": [*events, "odd"]}) == {"registered_at": None, "expires_at": expiry}


def test_a_hosted_site_has_no_domain_of_its_own():
    sites = ("mill.co.uk", "ada.github.io", "ada.blogspot.com", "blogspot.fr", "substack.com")
    assert list(filter(is_own_domain, sites)) == ["mill.co.uk"]


@pytest.mark.parametrize(
    ("left", "fresh", "stale"), [(900, 29, 30), (None, 29, 30), (20, 4, 5), (0.5, 0.4, 0.5), (-2, 0.9, 1)]
)
def test_a_domain_is_asked_about_more_often_near_its_expiry(left, fresh, stale):
    known = Registration(site="a.example", asked_at=NOW, expires_at=left and NOW + timedelta(left))
    assert not is_stale(known, NOW + timedelta(fresh)) and is_stale(known, NOW + timedelta(stale))
