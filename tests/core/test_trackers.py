import pytest

from seedloft.core.urls.trackers import is_tracker


@pytest.mark.parametrize(
    "url",
    [
        "https://www.google-analytics.com/analytics.js",
        "http://STATS.WP.COM.:8080/e-202401.js",
        "https://securepubads.g.doubleclick.net/tag/js/gpt.js",
        "https://www.facebook.com/tr?id=1",
        "https://www.facebook.com/tr/?id=1",
    ],
)
def test_a_well_known_service_is_a_tracker(url):
    assert is_tracker(url)


@pytest.mark.parametrize(
    "url",
    [
        "https://blog.example/analytics/track/pixel.gif",
        "https://blog.example/?from=google-analytics.com",
        "https://notdoubleclick.net/",
        "https://doubleclick.net.blog.example/",
        "https://doubleclick.net@blog.example/",
        "https://i0.wp.com/blog.example/photo.jpg",
        "https://www.facebook.com/travel",
        "http://[broken",
        "",
    ],
)
def test_content_is_no_tracker(url):
    assert not is_tracker(url)
