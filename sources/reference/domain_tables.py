"""A curator's table of domains and their ratings, as people save it. Ratings are scaled from 0 to 1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from ...core.errors import UsageError
from ...core.text import without_invisible
from ...core.urls import hostname, path_of, typed_url
from ..tabular import Row, find_separator, read_rows

_SEPARATORS = "\t;|, "  # on a tie the earlier wins, since a comma may be a decimal one
_LINES_SAMPLED = 200
_HOST = re.compile(r"(?:[\w-]+\.)+[a-z][a-z0-9-]+")
_IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")
_DOMAIN_HEADING = re.compile(r"dom[aiäí]|host|site|url", re.IGNORECASE)
_RATING_WORD = r"(?:rating|score|credibility|reliability|trust|quality|reputation|bewertung)s?"
_SCALE = r"(?:[\W\d_]|\bout of\b|\bto\b)*"
# Patterns for the heading of the ratings column, best first.
_RATING_HEADINGS = [
    re.compile(rf"\Arating{_SCALE}\Z", re.IGNORECASE),
    re.compile(rf"\A(?:{_RATING_WORD}{_SCALE})+\Z", re.IGNORECASE),
    re.compile(_RATING_WORD, re.IGNORECASE),
    re.compile(""),
]
_MAY_COUNT_DOWN = re.compile(r"rank|risk|spam|bias|fake|tier|priority|\b(?:id|no|nr|year|count)\b|#", re.I)
_WORDS = {
    1.0: "good, excellent, high, very high, reliable, generally reliable, credible, trusted, trustworthy, "
    "yes, true, allow, include",
    0.75: "mostly factual, mostly reliable",
    0.5: "mixed, medium, moderate, fair, ok, average, neutral, no consensus",
    0.25: "questionable, doubtful",
    0.0: "bad, poor, low, very low, unreliable, generally unreliable, untrusted, untrustworthy, fake, spam, "
    "deprecated, no, false, block, blocked, exclude",
}
_VALUE_OF_WORD = {word: value for value, words in _WORDS.items() for word in words.split(", ")}
_BLANK = re.compile(r"[-–—?.]*|#?n/?a|null|nan|none|unknown|unrated|tbd", re.IGNORECASE)
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d\d?)?"
_RATING = re.compile(rf"({_NUMBER}) ?(?:(%)|(?:/|of|out of) ?([1-9]\d*))?")
_RANGE = re.compile(r"(-?(?<!\d)\d+) ?(?:-|–|\.\.|to) ?\+?(\d+)")
_OUT_OF = re.compile(r"(?:/|out of) ?([1-9]\d*)")
_USUAL_TOPS = (1, 5, 10, 100)
_STATE_THE_SCALE = "Correct it, or give the scale in the column's heading, as in `rating (0-20)`."

_Note = Callable[[str], None]


def read_domain_table(text: str, note: _Note) -> dict[str, float]:
    """Ratings from 0 to 1, by host and perhaps path. `note` is told what was assumed or left out."""
    text = without_invisible(text)
    rows = _rows(text, find_separator(text, _count_entries, _SEPARATORS) or ",")
    first = next((index for index, row in enumerate(rows) if _is_entry(row)), None)
    if first is None:
        raise UsageError("no line has both a domain and a rating. Write lines such as `example.org,0.8`.")
    above = [row for row in rows[:first] if not any(map(_site, row.cells))]
    headings = max(reversed(above), key=lambda row: sum(map(bool, row.cells)), default=Row(0, []))
    if sum(map(bool, headings.cells)) < 2:  # a title
        headings = Row(0, [])
    rows = [row for row in rows if row.line > headings.line and row.cells != headings.cells]
    rows = [row for row in rows if row not in above]
    domains = _domain_column(rows, headings)
    for row in rows:
        if not _site(row.cell(domains)):
            note(f"line {row.line:,}: `{row.cell(domains)[:60]}` is not a domain, so it was left out.")
    rows = [row for row in rows if _site(row.cell(domains))]
    column = _rating_column(rows, headings)
    _refuse_split_decimals(rows, headings, column)
    values = _on_one_scale({row.line: row.cell(column) for row in rows}, headings.cell(column), note)
    ratings: dict[str, float] = {}
    for row in (row for row in rows if row.line in values):
        site, value = _site(row.cell(domains)) or "", values[row.line]
        if ratings.setdefault(site, value) != value:
            note(f"line {row.line:,}: {site} is rated a second time. Its first rating is used.")
    return ratings


def _site(cell: str) -> str | None:
    if _IP_ADDRESS.fullmatch(cell):
        return cell
    url = typed_url(cell.lstrip("*.")) if "." in cell and len(cell.split()) == 1 else None
    if not (url and _HOST.fullmatch(name := hostname(url).removesuffix("."))):
        return None
    return name.removeprefix("www.") + path_of(url).rstrip("/*")


def _is_entry(row: Row) -> bool:
    return any(map(_parse_rating, row.cells)) and any(map(_site, row.cells))


def _count_entries(sample: str, separator: str) -> int:
    return sum(map(_is_entry, _rows(sample, separator)))


def _rows(text: str, separator: str) -> list[Row]:
    """The rows that are neither empty nor comments."""
    rows = (Row(row.line, [cell.strip("'\"“”") for cell in row.cells]) for row in read_rows(text, separator))
    return [row for row in rows if any(row.cells) and not re.match(r"#\s*\S", row.cells[0])]


def _domain_column(rows: list[Row], headings: Row) -> int:
    counts = Counter(
        column for row in rows[:_LINES_SAMPLED] for column, cell in enumerate(row.cells) if _site(cell)
    )
    full = sorted(column for column, count in counts.items() if count * 2 > max(counts.values()))
    return next((column for column in full if _DOMAIN_HEADING.search(headings.cell(column))), full[0])


def _rating_column(rows: list[Row], headings: Row) -> int:
    def holds_ratings(column: int) -> bool:
        filled = [cell for row in rows if not _BLANK.fullmatch(cell := row.cell(column))]
        return sum(bool(_parse_rating(cell)) for cell in filled) * 2 >= len(filled) > 0

    def named(columns: list[int]) -> str:
        return ", ".join(f"`{headings.cell(c)}`" if headings.cell(c) else f"column {c + 1}" for c in columns)

    headed = [column for column, heading in enumerate(headings.cells) if _RATING_HEADINGS[0].search(heading)]
    columns = headed or [c for c in range(max(len(row.cells) for row in rows)) if holds_ratings(c)]
    if not columns:
        raise UsageError("no column holds ratings. Use numbers, or words such as good, mixed and bad.")
    plain = [column for column in columns if not _MAY_COUNT_DOWN.search(headings.cell(column))]
    if not plain:
        raise UsageError(
            f"it is not clear that more is better in {named(columns)}. If it is, head it `rating`."
        )
    choices = ([c for c in plain if heading.search(headings.cell(c))] for heading in _RATING_HEADINGS)
    chosen = next(choice for choice in choices if choice)
    if len(chosen) > 1:
        raise UsageError(f"any of {named(chosen)} could hold the ratings. Head the one to use `rating`.")
    return chosen[0]


def _refuse_split_decimals(rows: list[Row], headings: Row, column: int) -> None:
    width = max((index + 1 for index, cell in enumerate(headings.cells) if cell), default=0)
    for row in rows:
        whole, part = row.cell(column), row.cell(column + 1)
        if width and any(row.cells[width:]) and whole.isdigit() and part.rstrip("% ").isdigit():
            raise UsageError(
                f"line {row.line:,} has more cells than the headings. If `{whole},{part}` is one number, "
                f"write it as {whole}.{part}."
            )


def _on_one_scale(cells: dict[int, str], heading: str, note: _Note) -> dict[int, float]:
    """The rating on each line that has one. `cells` are by line too."""
    read = {line: found for line, text in cells.items() if (found := _parse_rating(text))}
    for line, text in cells.items():
        if line not in read and not _BLANK.fullmatch(text):
            note(f"line {line:,}: `{text[:60]}` is not a rating, so it was left out.")
    bare = {line: value for line, (value, is_scaled) in read.items() if not is_scaled}
    low, high = _stated_scale(heading) or _likely_scale(bare, cells, note)
    ratings = {}
    for line, (value, is_scaled) in read.items():
        ratings[line] = round(value if is_scaled else (value - low) / (high - low), 6)
        if not 0 <= ratings[line] <= 1:
            raise UsageError(f"line {line:,}: `{cells[line]}` is off the scale. {_STATE_THE_SCALE}")
    return ratings


def _parse_rating(text: str) -> tuple[float, bool] | None:
    """The rating, and whether it is already scaled from 0 to 1."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("_", " ").split())
    if text in _VALUE_OF_WORD:
        return _VALUE_OF_WORD[text], True
    if not (found := _RATING.fullmatch(text)):
        return None
    top = 100 if found[2] else int(found[3] or 0)
    return float(found[1].replace(",", ".")) / (top or 1), bool(top)


def _stated_scale(heading: str) -> tuple[float, float] | None:
    """The worst and best ratings, if the column's heading states them."""
    if (ends := _RANGE.search(heading)) and ends[1] != ends[2] and int(ends[2]) <= 1000:
        return int(ends[1]), int(ends[2])
    if top := _OUT_OF.search(heading):
        return 0, int(top[1])
    return (0, 100) if "%" in heading else None


def _likely_scale(numbers: dict[int, float], cells: dict[int, str], note: _Note) -> tuple[float, float]:
    if all(0 <= value <= 1 for value in numbers.values()):
        return 0, 1
    extreme = max(numbers, key=lambda line: abs(numbers[line]))
    top = next((top for top in _USUAL_TOPS if abs(numbers[extreme]) <= top), None)
    # Refuse a typing mistake, such as 8 for 0.8, or it would shrink every other rating.
    is_a_slip = top != 1 and sum(0 < value < 1 for value in numbers.values()) * 2 >= len(numbers)
    if top is None or is_a_slip:
        raise UsageError(f"line {extreme:,}: `{cells[extreme]}` is off the scale. {_STATE_THE_SCALE}")
    low = -top if min(numbers.values()) < 0 else 0
    note(
        f"its ratings are taken to run from {low} (worst) to {top} (best). "
        f"To confirm or change that, head their column `rating ({low} to {top})`."
    )
    return low, top
