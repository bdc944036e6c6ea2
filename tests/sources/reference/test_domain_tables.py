import pytest

from seedloft.core.errors import UsageError
from seedloft.sources.reference.domain_tables import read_domain_table


def read(text):
    notes = []
    return read_domain_table(text, notes.append), notes


@pytest.mark.parametrize(
    "text",
    [
        "a.example,1\nb.example,0.5\nc.example,0",
        "a.example;1,0\nb.example;0,5\nc.example;,0",
        'a.example,"1,0"\nb.example,"0,5"\nc.example,0',
        "# mine\na.example   1\nb.example 0.5\n\nc.example 0",
        "sep=|\nMy ratings||\n||\nScore|Site|Remark\n1|a.example|\n.5|b.example|see d.example\n0|c.example|",
        "https://www.A.example/\t100%\n*.b.example\t50 %\nc.example.\t0%",
        "a.example,5/5\nb.example,2.5 out of 5\nc.example,0/5",
        "domain,stars (1-5)\na.example,5\nb.example,3\nc.example,1",
        "domain,trust %\na.example,100\nb.example,50\nc.example,0\nd.example,n/a\ne.example",
        "domain,risk (10 to 0) rating,rating\na.example,3,1\nb.example,3,0.5\nc.example,3,0",
        "a.example,Good\nb.example,mixed\nc.example,BAD",
        "host,kind,trust_score,rank,score_age\na.example,fake,1,7,0\nb.example,fake,.5,8,0\nc.example,fake,0,9,0",
        'domain,score,note\na.example,1,"open quote\nb.example,0.5,x\nc.example,0,y',
    ],
)
def test_each_way_of_writing_a_table_reads_the_same(text):
    assert read(text) == ({"a.example": 1, "b.example": 0.5, "c.example": 0}, [])


def test_paths_and_international_names():
    ratings, _ = read("news.example/satire/,0\nbücher.example,1\n192.0.2.7,0")
    assert ratings == {"news.example/satire": 0, "xn--bcher-kva.example": 1, "192.0.2.7": 0}


@pytest.mark.parametrize(
    ("low", "high", "expected", "scale"),
    [(1, 4, [0.2, 0.8], "0 to 5"), (20, 80, [0.2, 0.8], "0 to 100"), (-1, 0.5, [0, 0.75], "-1 to 1")],
)
def test_a_scale_that_is_not_stated_is_never_assumed_silently(low, high, expected, scale):
    ratings, (note,) = read(f"a.example,{low}\nb.example,{high}")
    assert list(ratings.values()) == expected
    assert f"`rating ({scale})`" in note
    assert read(f"domain,rating ({scale})\na.example,{low}\nb.example,{high}") == (ratings, [])


def test_what_is_left_out_is_named():
    ratings, notes = read("z.example,goof\na.example,good\nthe paper,bad\nwww.a.example,bad")
    assert ratings == {"a.example": 1}
    assert sorted(note[:6] for note in notes) == ["line 1", "line 3", "line 4"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line has both"),
        ("a.example\nb.example", "no line has both"),
        ("a.example,0,5\nb.example,0,7", "any of column 2, column 3"),
        ("domain,score\na.example,0,5", "line 2 has more cells.*0.5"),
        ("domain,trust,quality\na.example,1,0", "any of `trust`, `quality`"),
        ("domain,rank\na.example,1\nb.example,2", "more is better in `rank`"),
        ("a.example,0.2\nb.example,0.3\nc.example,8", "line 3: `8` is off the scale"),
        ("a.example,250", "line 1: `250` is off the scale"),
        ("domain,rating (1-5)\na.example,7", "line 2: `7` is off the scale"),
    ],
)
def test_an_ambiguous_table_is_refused(text, message):
    with pytest.raises(UsageError, match=message):
        read(text)
