import pytest
from hypothesis import given
from hypothesis import strategies as st

from seedloft.quality.geo.places import Place, country_of, find_place, kilometres


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Paris", "Paris, France"),
        ("paris tx", "Paris, Texas, United States"),
        ("London, Ontario", "London, Ontario, Canada"),
        ("Perth, WA", "Perth, Western Australia, Australia"),
        ("Tbilisi, Georgia", "Tbilisi, Georgia"),
        ("Lebanon, PA", "Lebanon, Pennsylvania, United States"),
        ("Washington, D.C.", "Washington, District of Columbia, United States"),
        ("Bogotá, D.C., Colombia", "Bogotá, Colombia"),
        ("New York", "New York City, New York, United States"),
        ("Oregon, USA", "Oregon"),
        ("Tinyville, Ohio", "Ohio"),
        ("Mexico", "Mexico"),
        ("UK", "United Kingdom"),
        ("Based in München 🥨", "Munich, Germany"),
        ("Москва", "Moscow, Russia"),
        ("東京", "Tokyo, Japan"),
        ("she/her | Lagos Nigeria", "Lagos, Nigeria"),
        ("12 Main St Dayton, OH 45402", "Dayton, Ohio, United States"),
        ("1 Elm Rd, Tinyville, KY 40000", "Kentucky"),
        ("Unter den Linden 6, 10117 Berlin, Germany", "Berlin, Germany"),
        ("Via Roma 3, 20121 Milano, MI, Italia", "Milan, Italy"),
        ("43.01, -83.69", "43.01, -83.69"),
        ("33.9° S 18.4° E", "-33.9, 18.4"),
    ],
)
def test_places_are_found_as_people_write_them(text, name):
    assert find_place(text).name == name


@pytest.mark.parametrize(
    "text", ["", " ", "Earth", "the internet", "me", "at home", "99, 10", "Tinyville, DE"]
)
def test_what_is_no_place_or_could_be_two_is_not_guessed(text):
    assert find_place(text) is None


@given(st.text() | st.lists(st.sampled_from(["Paris", "CA", "USA", ",", "12345", "in", "/"])).map(" ".join))
def test_any_text_gives_a_point_on_earth_or_nothing(text):
    place = find_place(text)
    assert place is None or (abs(place.latitude) <= 90 and abs(place.longitude) <= 180)


def test_distance_crosses_the_date_line():
    assert kilometres(Place("", 0, 179.5), Place("", 0, -179.5)) == pytest.approx(111.2, abs=0.1)


def test_only_telling_endings_place_a_domain():
    telling = {"paper.co.uk": "GB", "blatt.de": "DE", "salud.gov.co": "CO", "agency.gov": "US"}
    assert {site: country_of(site).country for site in telling} == telling
    silent = ["app.io", "ann.github.io", "clips.tv", "shop.co", "youtu.be", "a.com", "a.eu", "10.0.0.1"]
    assert [country_of(site) for site in silent] == [None] * len(silent)
