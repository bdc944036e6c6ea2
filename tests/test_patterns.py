"""Regular expressions that must not run away, and the checker that e2e/patterns runs on the whole source."""

import random
import re

import pytest

from seedloft.extract.rules.apply import cleaned, kept_by
from seedloft.extract.rules.model import CleanupStep
from seedloft.sources.blogs.scope import Exclusions
from seedloft.sources.blogs.sitemaps import parse_sitemap
from support.backtracking import Matcher, slow_input
from support.patterns import ROOT, SOURCES

POSSESSIVE_GROUP = re.compile(r"\(\?:.*\)[*+?]\+")


def test_no_group_is_possessive():
    """Python before 3.11.5, which Debian 12 has, matches them wrongly. `(?>(?:x)*)` means the same."""
    assert ROOT / "extract/html/document.py" in SOURCES
    assert [path for path in SOURCES if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []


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


def test_a_curators_pattern_that_runs_away_finds_nothing(monkeypatch):
    monkeypatch.setattr("seedloft.core.patterns._MOST_CPU_SECONDS", 0.05)
    pattern, text = r"^(\w|\w\w|\w{3})+\d\d$", "a" * 200 + "!11"
    assert kept_by(pattern, text) == ""
    assert cleaned(text, [CleanupStep(remove=f"re:{pattern}")]) == ""
    assert text not in Exclusions([f"re:{pattern}"])
    assert "abc11" in Exclusions([f"re:{pattern}"])


def test_many_wildcards_cost_no_more_than_one():
    excluded, url = Exclusions(["a*a*a*a*a*a*a*a*.MP4"]), "https://b.example/" + "a" * 2000
    assert url not in excluded
    assert f"{url}.mp4?x" in excluded
