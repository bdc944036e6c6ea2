"""Everything that a collection gives to readers, as text that can be searched."""

import gzip
from io import BytesIO
from zipfile import ZipFile

import duckdb

from seedloft.curate.exports import FORMATS, export, post_rows
from seedloft.curate.panels.overview import summary_markdown
from seedloft.curate.report import report
from seedloft.stages.measures import measures
from seedloft.stages.status import status, status_figures
from support.wacz import Packed


def as_text(name, content):
    if content.startswith(b"PK"):
        members = ZipFile(BytesIO(content))
        return "\n".join(as_text(member, members.read(member)) for member in members.namelist())
    return (gzip.decompress(content) if name.endswith(".gz") else content).decode(errors="replace")


def published(collection):
    """The text of each export, of the report and of `status`, by name."""
    texts = {}
    for what in FORMATS:
        for format, described in FORMATS[what].items():
            path = collection.parent / f"{what}-{format}-{described.filename}"
            export(collection, what, path, format=format)
            if format == "parquet":
                texts[path.name] = repr(duckdb.sql(f"SELECT to_json(t) FROM '{path}' t").fetchall())
            else:
                texts[path.name] = as_text(path.name, path.read_bytes())
    report(collection)
    return texts | {
        "report": (collection / "report.html").read_text(encoding="utf-8"),
        "summary": summary_markdown(collection).replace("\\", ""),
        "status": repr([status(collection).summary, status_figures(collection)]),
        "measures": repr(measures(collection)),
    }


def packed_and_posts(collection):
    """Only the WACZ, with every digest checked, and the posts. This is quicker than `published`."""
    return {"wacz": as_text("", Packed(collection).bytes), "posts": repr(list(post_rows(collection)))}


def showing(texts, *secrets):
    return [(name, secret) for name, text in texts.items() for secret in secrets if secret in text]
