"""URLs from a list or a spreadsheet's CSV, as people really save them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from ...core.privacy.redaction import redact
from ...core.text import UNSPACED, one_line, without_invisible
from ...core.urls.identity import page_key
from ...core.wording import printable
from ..prose import MARKS, NOT_AT_NEXT_URL, url_at, url_end
from ..tabular import SEPARATORS, Row, find_separator, read_rows
from .url_faults import fault_in

_MOST_COMMAS = 20  # in one URL
_FORMULA = re.compile(
    r'"?=HYPERLINK\(\s*"+([^"\n]+)"+\s*(?:[,;]\s*"{1,4}([^\n]{0,1000}?)"{1,4}\s*)?\)"?', re.IGNORECASE
)
_COMMENT = re.compile(r"""[\s"]*(?:#(?!\d+\b)|//\s)""")
_HASHTAG = re.compile(r"^#(?=[^\W\d])")  # also matches #N/A; in a sheet, neither is a comment
_NUMBERING = re.compile(r"^\s*(?:[(\[#]?\d+[.):\]]|#\d+)(?!\d)")
_AROUND_A_NOTE = " -–—:;,|#*•·>\"'“”：；，、"
_EMPTY_BRACKETS = re.compile(r"\(\s*\)\.?|<\s*>|\[\s*\]|（\s*）。?")
_LETTER = re.compile(r"[^\W\d_]")

_FULL = re.compile(
    rf"""https?://(?:(?![,;](?:https?://|www\.)|\]\(){NOT_AT_NEXT_URL}[^\s"“”<>])+""", re.IGNORECASE
)
_BARE = re.compile(
    rf"""(?:(?<![^\s"'“‘(\[<,;|•])|(?<=[{MARKS}])(?<!\w)(?=[a-zA-Z]))
        (?:(?:[\w-]+\.)+(?P<ending>[^\W\d_][\w-]+)|(?:localhost|\d{{1,3}}(?:\.\d{{1,3}}){{3}})(?=[:/]))(?::\d+)?
        (?:[/?](?:{NOT_AT_NEXT_URL}[^\s"“”<>])*|(?=\.?(?:[\s"'”’)\]>,;|{MARKS}]|$)))""",
    re.VERBOSE,
)
_WORD_BEFORE_WWW = re.compile(rf"(?<=[{UNSPACED}])(?=www\.)")
_FILE_ENDING = (
    r"pdf|txt|[ct]sv|html?|php|aspx?|docx?|xlsx?|pptx?|od[pst]|rtf|epub|jpe?g|png|gif|svg|tiff?|webp|mp[34]|wav"
    r"|avi|js|jsonl?|xml|opml|gz|zst|rar|tar|warc|wacz|exe"
)
_FILE_OR_DOMAIN_ENDING = ("md", "mov", "py", "sh", "zip")
# Text that looks like a mistyped URL or a file name, and so is neither a title nor a heading.
_MISTYPED_URL = re.compile(
    rf"//|^(?!.*\s).*(?:tps?:|www[.,]|\w[.,]\w+/|\w@\w|:\\|\.(?:{_FILE_ENDING}|md|zip)$)", re.I
)
# What follows a comma or a semicolon that is part of a URL, as in /0,1518,7,00.html.
_URL_TAIL = re.compile(
    r"(?!https?:|www\.)(?=[^\s\"]*\Z)[^\s\"@]*(?:[a-z]/|/[a-z]|[=_%]|\.[a-z]{3,5}$|\dz$)[^\s\"]*"
)
_FILE_WITH_SPACES = re.compile(
    r"https?://[^\s/]+/(?! )(?:(?!://|/ |\?|\.\w{3,4} )[^\t\n])+\.(?:pdf|docx?|xlsx?|html?)"
)
# A title that is joined to a URL, in a list that is not otherwise a table.
_JOINED_TITLE = re.compile(r"(https?://[^\s?|,;]{1,2000})(?:\||[,;](?=[A-Z][a-z]*(?:\s|$)))")

_URL_HEADING = re.compile(r"(?:\b|_)(?:ur[li]|link|seed|web ?site|address|adresse)s?(?:\b|_)", re.I)
_NOTE_HEADINGS = [
    re.compile(r"tit(?:le|el|re|olo)|t[ií]tulo|headline", re.IGNORECASE),
    re.compile(r"^name$|label", re.IGNORECASE),
    re.compile(r"note|notiz|descri|comment|remark", re.IGNORECASE),
]


class Listed(NamedTuple):
    address: str  # as written, so perhaps with no scheme
    note: str


Problem = Callable[[str], None]


def listed_urls(text: str, problem: Problem, may_have_title: bool = True) -> Iterator[Listed]:
    """Every URL in a file's text, in order. `problem` is told of each bad line, as in `line 3: …`."""
    text = _FORMULA.sub(lambda found: f'"{found[1]} {found[2] or ""}"', without_invisible(text))
    if separator := find_separator(text, _separator_score):
        return _in_rows(read_rows(text, separator), separator, problem, may_have_title)
    lines = (_JOINED_TITLE.sub(r"\1 ", line.strip()) for line in text.split("\n"))
    rows = (Row(number, [line]) for number, line in enumerate(lines, 1))
    return _in_rows(rows, None, problem, may_have_title)


def typed_urls(text: str, problem: Problem) -> list[Listed]:
    """As `listed_urls`, for typed or pasted text, where only a table's headings may come first."""
    return list(listed_urls("\n".join(text.splitlines()), problem, may_have_title=False))


def sheet_urls(rows: Iterable[Row], problem: Problem) -> Iterator[Listed]:
    """As `listed_urls`, for a workbook's sheet, where a cell's URL may be only in its link."""

    def tidied(row: Row) -> Row:
        cells = [without_invisible(cell).strip() for cell in row.cells]
        if cells and not _FULL.search(cells[0]):
            cells[0] = _HASHTAG.sub("", cells[0])
        links = {}
        for column, link in row.links.items():
            shown = cells[column]
            if _is_url(shown) and not fault_in(shown, shown) and not link.startswith(shown):
                # Editing or copying a cell keeps its old link.
                if page_key(shown) != page_key(link):
                    problem(f"row {row.line:,}: `{_shown(shown)}` was taken, not its link `{_shown(link)}`.")
            elif _FULL.match(link):
                links[column] = link.replace(" ", "%20")
                cells[column] = "" if _is_url(shown) else shown
        return Row(row.line, cells, links)

    return _in_rows(map(tidied, rows), "\t", problem, unit="row")


def linked_url(url: str, title: str, problem: Problem) -> Iterator[Listed]:
    """A bookmark's URL. A program wrote it, so there is no punctuation to trim."""
    url = url.strip().replace(" ", "%20")
    if fault := fault_in(url, url) if _FULL.match(url) else "is not a URL":
        problem(f"`{_shown(url)}` {fault}, so it was left out.")
    else:
        yield Listed(url, printable(one_line(title)))


def _in_rows(
    rows: Iterable[Row],
    separator: str | None,
    problem: Problem,
    may_have_title: bool = True,
    unit: str = "line",
) -> Iterator[Listed]:
    headings: list[str] = []
    has_begun = False
    for line, cells, links, _ in rows:
        written = (separator or "").join([*cells, *links.values()]).strip(SEPARATORS)
        is_comment = _COMMENT.match(written)
        found = [] if is_comment else _in_row(_rejoined(cells, separator, len(headings)), links, headings)
        for listed in found:
            has_begun = True
            if fault := fault_in(listed.address, written):
                shown = _shown(listed.address if len(found) > 1 or unit == "row" else written)
                problem(f"{unit} {line:,}: `{shown}` {fault}, so it was left out.")
            else:
                yield listed
        if found:
            continue
        if not has_begun and _may_head_a_list(cells, may_have_title):
            headings = max(cells, headings, key=_heading_rank)
        elif not is_comment and cells != headings and re.search(r"\w", written):
            problem(f"{unit} {line:,}: there is no URL in `{_shown(written)}`, so it was left out.")


def _shown(text: str) -> str:
    return printable(redact(one_line(text)))[:80]


def _may_head_a_list(cells: list[str], may_have_title: bool) -> bool:
    if any(_MISTYPED_URL.search(cell[:200]) for cell in cells):
        return False
    is_heading = _URL_HEADING.search if len(cells) > 1 else _URL_HEADING.fullmatch
    return may_have_title or any(map(is_heading, cells))


def _heading_rank(cells: list[str]) -> tuple[int, bool]:
    return sum(map(bool, cells)), any(map(_URL_HEADING.search, cells))


def _separator_score(sample: str, mark: str) -> int:
    """How many lines with a URL the mark splits, if it splits nearly all. A row of headings adds weight."""
    lines = [line for line in sample.split("\n") if not _COMMENT.match(line)]
    listing = [line for line in lines if _FULL.search(line) or _BARE.search(line)]
    above = lines[: lines.index(listing[0])] if listing else []
    if any(mark in line and _URL_HEADING.search(line) for line in above):
        split = sum(mark in line for line in listing)
        return split and split + len(listing)
    if len(listing) == 1 and _is_url(listing[0].strip()):
        return 0  # with no other line to go by, the mark may be part of the URL
    split = sum(_splits_line(mark, line) for line in listing)
    return split if split > 0.7 * len(listing) else 0


def _splits_line(mark: str, line: str) -> bool:
    line = re.sub(r'"[^"]*"', "", line)
    return mark in _FULL.sub(
        lambda found: "" if _URL_TAIL.fullmatch(found[0].rpartition(mark)[2]) else found[0], line
    )


def _rejoined(cells: list[str], separator: str | None, width: int) -> list[str]:
    """The cells, with any URL that was split at its own unquoted commas put back together."""
    cells = cells.copy()
    for start, cell in enumerate(cells):
        if separator not in (",", ";") or not _is_url(cell) or cell.count("/") < 3:
            continue
        spare = min(len(cells) - max(width, start + 1), _MOST_COMMAS)
        for end in range(start + spare, start, -1):
            joined = separator.join(cells[start : end + 1])
            if _is_url(joined) and _URL_TAIL.fullmatch(cells[end]):
                cells[start : end + 1] = [joined]
                break
    return cells


def _in_row(cells: list[str], links: Mapping[int, str], headings: list[str]) -> list[Listed]:
    """A row's URLs. A column headed `url` comes first, so that a link in a note is not taken as a seed."""
    columns = list(zip(headings, cells, strict=False)) if len(headings) > 1 else []
    places = [place for place, (heading, _) in enumerate(columns) if _URL_HEADING.search(heading)]
    headed = [cells[place] for place in places]
    targets = [links.get(place, cell) for place, cell in enumerate(cells)]
    urls = _urls([targets[place] for place in places]) or _urls(targets)
    titles = (cell for kind in _NOTE_HEADINGS for heading, cell in columns if kind.search(heading))
    title = next((cell for cell in titles if cell and cell not in urls), None)
    note = title or ", ".join(filter(None, (_note(cell, urls) for cell in headed or cells)))
    return [Listed(url, printable(one_line(note))) for url in urls]


def _urls(cells: list[str]) -> list[str]:
    """The URLs in some cells. A bare host beside a full URL is a note, unless the row has only URLs."""
    full = [url for cell in cells for url in _full_urls(cell)]
    rest = [_FULL.sub(_after_url, cell) for cell in cells]
    bare = [url for cell in rest for url in _bare_urls(cell)]
    if full and any(_note(cell, bare) for cell in rest):
        bare = []
    elif full:
        bare = [url for url in bare if "/" in url or url.startswith("www.")]
        bare = [url for url in bare if not any(url in other for other in full)]
    return list(dict.fromkeys(full + bare))


def _after_url(run: re.Match[str]) -> str:
    return " " + run.string[url_end(run.string, *run.span()) : run.end()]


def _is_url(cell: str) -> bool:
    return bool(_FULL.fullmatch(cell)) and url_end(cell, 0, len(cell)) == len(cell)


def _full_urls(cell: str) -> list[str]:
    if _FILE_WITH_SPACES.fullmatch(cell) and " - " not in cell:
        return [cell]
    return [url_at(cell, *found.span()) for found in _FULL.finditer(cell)]


def _bare_urls(cell: str) -> Iterator[str]:
    for found in _BARE.finditer(_WORD_BEFORE_WWW.sub("、", _NUMBERING.sub(" ", cell))):
        ending, is_on_the_web = found["ending"] or "", found[0].lower().startswith("www.")
        is_a_name = ending.istitle()  # as in J.Smith
        may_be_a_file = ending.lower() in _FILE_OR_DOMAIN_ENDING and "/" not in found[0]
        is_a_file = re.fullmatch(_FILE_ENDING, ending.lower())
        if not is_a_file and (is_on_the_web or not (is_a_name or may_be_a_file)):
            yield url_at(found.string, *found.span())


def _note(cell: str, urls: list[str]) -> str:
    for url in sorted(urls, key=len, reverse=True):
        cell = cell.replace(url, " ")
    note = _EMPTY_BRACKETS.sub("", _NUMBERING.sub("", cell)).strip().strip(_AROUND_A_NOTE)
    if note[:1] + note[-1:] in ("[]", "()"):
        note = note[1:-1]
    return note if _LETTER.search(note) else ""
