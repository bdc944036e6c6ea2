import pytest

from seedloft.core.errors import SourceError, UsageError
from seedloft.stages.harvest import harvest
from seedloft.stages.teach import teach
from seedloft.stages.withhold import withhold
from support import harbour
from support.collections import sql
from support.stages.teaching import Feedless, are_right, lesson


def test_a_blog_is_taught_from_the_archive_and_again_when_its_theme_changes(web, collection):
    blog = Feedless(web, posts=5)
    harvest(collection, [blog.home])
    web.hits.clear()
    outcome = teach(collection, *lesson(blog))
    assert not web.hits
    assert "Tried on 4 other pages: found title on 4, body on 4 and by on 4." in outcome.summary
    are_right(collection, blog)

    blog.classes = ("banner", "words")
    blog.write()
    blog.publish()
    notes = harvest(collection).warnings
    assert any("What you taught of body and title was made again" in note for note in notes)
    are_right(collection, blog)
    assert not sql(collection, "FROM failed_checks")


def test_what_cannot_be_taught_saves_nothing(web, collection):
    url, examples = lesson(Feedless(web, posts=2))
    with pytest.raises(SourceError, match="HTTP 404"):
        teach(collection, f"{url}gone", examples)
    with pytest.raises(UsageError, match="nearest text is “Ines Marlow”"):
        teach(collection, url, examples | {"by": "Inez Marlow"})
    withhold(collection, [url], reason="asked for")
    with pytest.raises(SourceError, match="withheld"):
        teach(collection, url, examples)
    assert not list(collection.glob("rules/taught/*"))


def test_a_lesson_on_a_table_with_spans_warns_of_them(collection, web):
    web.pages[harbour.HOME] = (
        "<table><tr><td rowspan=2>Monday<td>4.5<td>calm<tr><td>4.7<td>rough"
        "<tr><td>Friday<td>3.9<td>calm</table>"
    )
    (warning,) = teach(collection, harbour.HOME, {"day": "Monday", "high": "4.5"}, records="tides").warnings
    assert "span rows or columns" in warning
