"""Declaring records as the manual does, and reading them back."""

import csv
import json
import re
from pathlib import Path

from seedloft.curate.exports import export
from seedloft.stages.harvest import harvest
from support import harbour
from support.collections import column
from support.harbour import BOATS, HOME

MANUAL = (Path(__file__).parents[3] / "docs" / "rules.md").read_text(encoding="utf-8")
NAMES = [name for name, _ in BOATS]


def from_manual(language, nth=0):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[nth]


def declare(collection, text, name="harbour.example_boats.toml"):
    (path := collection / "rules" / name).write_text(text, encoding="utf-8")
    return path


def values(collection, field, where="NOT gone"):
    return column(collection, f"SELECT fields ->> '{field}' FROM records WHERE {where} ORDER BY place")


def exported(collection, what, format):
    export(collection, what, path := collection.parent / f"{what}.{format}")
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines) if format == "csv" else map(json.loads, lines))


def harvest_harbour(collection, web):
    harbour.publish(web)
    declare(collection, from_manual("toml"))
    return harvest(collection, [HOME])
