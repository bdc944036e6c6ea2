"""Ratings as people write them, brought to one scale from 0 to 1."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...core.errors import UsageError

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


class Cell(NamedTuple):
    line: int
    text: str


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text))


def is_rating(text: str) -> bool:
    return _read(text) is not None


def on_one_scale(cells: Sequence[Cell], heading: str, note: Callable[[str], None]) -> dict[int, float]:
    """The rating on each line that has one."""
    read = {cell: found for cell in cells if (found := _read(cell.text))}
    for cell in cells:
        if cell not in read and not is_blank(cell.text):
            note(f"line {cell.line:,}: `{cell.text[:60]}` is not a rating, so it was left out.")
    bare = {cell: value for cell, (value, is_scaled) in read.items() if not is_scaled}
    low, high = _stated_scale(heading) or _likely_scale(bare, note)
    ratings = {}
    for cell, (value, is_scaled) in read.items():
        ratings[cell.line] = round(value if is_scaled else (value - low) / (high - low), 6)
        if not 0 <= ratings[cell.line] <= 1:
            raise UsageError(f"line {cell.line:,}: `{cell.text}` is off the scale. {_STATE_THE_SCALE}")
    return ratings


def _read(text: str) -> tuple[float, bool] | None:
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


def _likely_scale(numbers: dict[Cell, float], note: Callable[[str], None]) -> tuple[float, float]:
    if all(0 <= value <= 1 for value in numbers.values()):
        return 0, 1
    extreme = max(numbers, key=lambda cell: abs(numbers[cell]))
    top = next((top for top in _USUAL_TOPS if abs(numbers[extreme]) <= top), None)
    # Refuse a typing mistake, such as 8 for 0.8, or it would shrink every other rating.
    is_a_slip = top != 1 and sum(0 < value < 1 for value in numbers.values()) * 2 >= len(numbers)
    if top is None or is_a_slip:
        raise UsageError(f"line {extreme.line:,}: `{extreme.text}` is off the scale. {_STATE_THE_SCALE}")
    low = -top if min(numbers.values()) < 0 else 0
    note(
        f"its ratings are taken to run from {low} (worst) to {top} (best). "
        f"To confirm or change that, head their column `rating ({low} to {top})`."
    )
    return low, top
