from seedloft.sources.blogs.exploring.novelty import Novelty, gist
from seedloft.sources.blogs.traps import FRUITLESS_QUERIES, MOST_GENERATED, TrapDetector
from support.themes import HOME, document, prose


def test_pages_that_make_up_text_without_end_are_left():
    traps, visited = TrapDetector(), 0
    while not traps.refuses(url := f"{HOME}?at={visited}") and visited < 2 * MOST_GENERATED:
        onward = [f"{HOME}?at={(visited := visited + 1)}"]
        traps.note_new_content(url, onward, onward)
    assert visited == 1 + MOST_GENERATED + FRUITLESS_QUERIES


def test_any_number_of_pages_with_new_text_are_visited_from_an_index():
    traps = TrapDetector()
    for number in range(2 * MOST_GENERATED):
        traps.note_new_content(f"{HOME}?at={number}", [], [])
    assert not traps.refuses(f"{HOME}?at=last")


def test_a_changed_date_or_script_is_no_new_text():
    novelty = Novelty()
    line = "<p>Nobody has written anything in the diary for {}, so try another.</p><script>{}</script>"
    assert novelty.has_new_content(document(line.format("Monday 3 May", prose(1, 20))))
    assert not novelty.has_new_content(document(line.format("Friday 4 June", prose(2, 20))))
    assert novelty.has_new_content(document(f"<p>{prose(3, 12)}</p>"))


def test_a_page_that_only_quotes_its_url_is_a_copy():
    pages = [document(f"<p>There is no /{name}/ here.</p>", f"{HOME}{name}/") for name in ("eels", "mud")]
    assert gist(pages[0]) == gist(pages[1]) != gist(document("<p>There is no heron here.</p>"))
