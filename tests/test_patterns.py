"""No regular expression in the source takes more than linear time, whatever text it meets."""

import random
import re
import sys

import pytest

from seedloft.core.patterns import address_pattern
from seedloft.curate.panels.blog_search import parse_search
from seedloft.extract.posts.url_shapes import _compiled
from seedloft.extract.rules.apply import cleaned, kept_by
from seedloft.extract.rules.model import CleanupStep
from seedloft.extract.uzunext.slicing import Slicer
from seedloft.sources.blogs.bounds import Exclusions
from seedloft.sources.blogs.sitemaps import parse_sitemap
from seedloft.sources.lists.files import NO_LISTS
from seedloft.sources.social import authors
from seedloft.sources.social.dumps import files
from support.backtracking import Matcher, slow_input
from support.patterns import ROOT, SOURCES, uses_in

POSSESSIVE_GROUP = re.compile(r"\(\?:.*\)[*+?]\+")
PLAIN_TEXT = ()  # the pattern is escaped text, with nothing that repeats
# Files that make a pattern which cannot be read from the source, with examples of what they make.
MADE_AT_RUN_TIME = {
    "core/patterns.py": [(address_pattern("/a*b*c*.mp4"), "match")],
    "curate/blog_search.py": [(re.compile("|".join(parse_search('"é a b" c').patterns)), "finditer")],
    "extract/addresses.py": [(_compiled(each), "fullmatch") for each in ("/{n}/{n}-{n}*", "/*a*a*{n}*/*")],
    "extract/slicing.py": [(Slicer("div", b"div", b"")._tags, "finditer")],
    "extract/teaching/finding.py": PLAIN_TEXT,
    "sources/list_files.py": [(re.compile(each), "match") for each in NO_LISTS],
    "sources/social/authors.py": [(re.compile(each), "fullmatch") for each in authors._PROFILES.values()],
    "sources/social/files.py": [(re.compile(each), "match") for each in files._WRONG_FILES],
    "sources/social/lemmy.py": PLAIN_TEXT,
    "stages/rule_files.py": PLAIN_TEXT,
}


@pytest.fixture(autouse=True)
def _room_for_the_matcher():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(50_000)
    yield
    sys.setrecursionlimit(limit)


def test_no_group_is_possessive():
    """Python before 3.11.5, which Debian 12 has, matches them wrongly. `(?>(?:x)*)` means the same."""
    assert ROOT / "extract/html/render.py" in SOURCES
    assert [path for path in SOURCES if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.slow
def test_no_pattern_backtracks():
    """To mend one, stop neighbouring repeats from taking the same text, anchor it, or bound the repeat."""
    uses = [use for path in SOURCES for use in uses_in(path)]
    assert len(uses) > 500
    unread = [use.place for use in uses if not use.pattern]
    assert [place for place in unread if place.partition(":")[0] not in MADE_AT_RUN_TIME] == []
    known = [(use.place, use.pattern, use.method) for use in uses if use.pattern]
    known += [(file, *example) for file, examples in MADE_AT_RUN_TIME.items() for example in examples]
    slow = [f"{place} {text}" for place, pattern, method in known if (text := slow_input(pattern, method))]
    assert not slow, "\n".join(slow)


@pytest.mark.parametrize(
    ("pattern", "method"),
    [
        (r"<(?:\w+:)?loc>\s*(?:<!\[CDATA\[)?\s*([^<]*?)\s*(?:\]\]>)?\s*<", "search"),
        (r"(\w+ ?)+$", "match"),
        (r"(?:ab|a|b)*c", "match"),
        (r"\s+$", "search"),
        (r"<!--.*?-->", "finditer"),
        (r"a.*foo.*z", "match"),
        (r"\b[\w-]+@", "search"),
    ],
)
def test_the_check_finds_what_backtracks(pattern, method):
    assert slow_input(re.compile(pattern), method)


@pytest.mark.parametrize(
    ("pattern", "method"), [(r"\s+$", "match"), (r"(?<!\s)\s+$", "search"), (r"(?>\w+ ?)+$", "match")]
)
def test_the_check_passes_what_is_linear(pattern, method):
    assert slow_input(re.compile(pattern), method) is None


@pytest.mark.parametrize(
    "pattern",
    [r"(a|ab)(c|bc)*+a?", r"(?<!b)a+?(?=c)|\bb{1,2}", r"(?i)(?>A*b?)*c$", r"(a|b)c*\1", r"(a)?(?(1)b|c)"],
)
def test_the_step_counter_matches_as_re_does(pattern):
    compiled, chance = re.compile(pattern), random.Random(0)
    matcher = Matcher(compiled, shorten_bounds=False)
    for text in ("".join(chance.choices("abc ", k=12)) for _ in range(100)):
        assert matcher.spans(text, "finditer") == [match.span() for match in compiled.finditer(text)]


def test_a_sitemap_that_is_cut_off_gives_its_whole_entries():
    whole = "<url><loc>\n <![CDATA[ https://a.example/1 ]]>\n</loc></url><url><loc> /2\n</loc></url>"
    body = f"<urlset>{whole}<url><loc>{' ' * 5000}".encode()
    found = parse_sitemap("https://a.example/sitemap.xml", body)
    assert [each.url for each in found] == ["https://a.example/1", "https://a.example/2"]


@pytest.mark.slow
def test_a_curators_pattern_that_runs_away_finds_nothing():
    pattern, text = r"^(\w|\w\w|\w{3})+\d\d$", "a" * 200 + "!11"
    assert kept_by(pattern, text) == ""
    assert cleaned(text, [CleanupStep(remove=f"re:{pattern}")]) == ""
    assert text not in Exclusions([f"re:{pattern}"])
    assert "abc11" in Exclusions([f"re:{pattern}"])


def test_many_wildcards_cost_no_more_than_one():
    excluded, url = Exclusions(["a*a*a*a*a*a*a*a*.MP4"]), "https://b.example/" + "a" * 2000
    assert url not in excluded
    assert f"{url}.mp4?x" in excluded
