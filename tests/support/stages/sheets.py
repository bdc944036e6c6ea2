"""A seeds CSV that has been through a spreadsheet."""

import csv

from seedloft.curate.exports import export
from support.collections import share, sql

A, B, C = (f"http://{name}.example/story" for name in "abc")


def share_three(collection, web):
    share(collection, A, B, C)


def exported(collection, **edits):
    """The export, saved again as a European Excel would, with `a={"decision": "no"}` for a.example's row."""
    export(collection, "seeds", path := collection.parent / "seeds.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | edits.get(row["url"][7], {}) for row in csv.DictReader(file)]
    with path.open("w", encoding="cp1252", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def marks(collection):
    return sql(collection, "SELECT decision, note FROM seeds ORDER BY url")
