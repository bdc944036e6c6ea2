"""For Archive-It: a list to paste for each seed type, and the sheet of seed metadata."""

from collections.abc import Iterable, Sequence
from xml.sax.saxutils import escape

from ...core.urls.scopes import PAGE, folder_of
from ..scopes import Target
from ..seed_list import SeedList
from .common import Written, as_lines, crawl_plan, safe_line, zipped

_DUBLIN_CORE = {
    "Title": "title",
    "Description": "description",
    "Date": "published",
    "Language": "language",
    "Relation": "blog",
}
_ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_URN = "urn:oasis:names:tc:opendocument:xmlns"
_MANIFEST = f"""{_DECLARATION}<manifest:manifest xmlns:manifest="{_URN}:manifest:1.0" manifest:version="1.2">
<manifest:file-entry manifest:full-path="/" manifest:version="1.2" manifest:media-type="{_ODS_TYPE}"/>
<manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/>
</manifest:manifest>"""
_NAMESPACES = " ".join(f'xmlns:{name}="{_URN}:{name}:1.0"' for name in ("office", "table", "text"))


def bundle(seeds: SeedList) -> Written:
    planned, warnings = _plan(seeds)
    lists = {
        "one-page.txt": as_lines(target.url for target in planned if target.scope == PAGE),
        "standard.txt": as_lines(target.url for target in planned if target.scope != PAGE),
    }
    files = {name: urls for name, urls in lists.items() if urls} | {"metadata.ods": _metadata(planned, seeds)}
    return Written(files, len(seeds.rows), warnings)


def sheet_alone(seeds: SeedList) -> Written:
    planned, warnings = _plan(seeds)
    return Written(_metadata(planned, seeds), len(seeds.rows), warnings)


def _plan(seeds: SeedList) -> tuple[list[Target], list[str]]:
    """A Standard seed's scope is its URL up to the last slash, so any other scope needs an extra seed."""
    planned, warnings = crawl_plan(seeds)
    by_url: dict[str, Target] = {}
    for target in planned:
        prefix = target.scope.prefix
        if prefix and prefix != folder_of(target.url):
            parts = [Target(target.url, PAGE, target.seed), Target(prefix, target.scope, None)]
        else:
            parts = [target]
        for part in parts:
            first = by_url.get(part.url, part)
            scope = part.scope if first.scope == PAGE else first.scope
            by_url[part.url] = Target(part.url, scope, first.seed or part.seed)
        if target.scope.kind == "domain":
            warnings.append(f"A list cannot ask for subdomains. Give {prefix} a scope rule in Archive-It.")
    return list(by_url.values()), warnings


def _metadata(planned: list[Target], seeds: SeedList) -> bytes:
    """The public sees this, so the curator's notes stay out. A repeated field repeats its column."""
    blog_titles = {blog["home"]: blog["title"] for blog in seeds.blogs}
    subjects = max([1, *(len(row["tags"]) for row in seeds.rows)])
    rows = []
    for target in planned:
        seed = dict(target.seed or {"title": blog_titles.get(target.url)})
        seed["published"] = (seed.get("published") or "")[:10]
        tags = [*seed.get("tags", ()), *[None] * subjects][:subjects]
        rows.append([target.url, *map(seed.get, _DUBLIN_CORE.values()), *tags])
    return _ods(["URL", *_DUBLIN_CORE, *["Subject"] * subjects], rows)


def _ods(header: Sequence[str], rows: Iterable[Sequence[str | None]]) -> bytes:
    """An OpenDocument sheet. Every cell is typed as a string, so none can be a formula."""
    table = "".join(
        f"<table:table-row>{''.join(map(_cell, row))}</table:table-row>" for row in (header, *rows)
    )
    content = (
        f'{_DECLARATION}<office:document-content {_NAMESPACES} office:version="1.2">'
        '<office:body><office:spreadsheet><table:table table:name="Seeds">'
        f'<table:table-column table:number-columns-repeated="{len(header)}"/>{table}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    parts = {"mimetype": _ODS_TYPE, "META-INF/manifest.xml": _MANIFEST, "content.xml": content}
    return zipped({name: text.encode() for name, text in parts.items()})


def _cell(value: str | None) -> str:
    if not (text := escape(safe_line(value))):
        return "<table:table-cell/>"
    return f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
