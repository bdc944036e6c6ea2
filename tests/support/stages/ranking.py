"""Two reports on one topic, of which one is shared far more often."""

from seedloft.curate.exports import seed_rows
from seedloft.stages.score import score
from support.blogs import prose
from support.collections import share

BIG, SMALL, MIRROR = "http://big.example/report", "http://small.example/report", "http://mirror.example/x/1"


def page(title, text):
    return f"<html><title>{title}</title><article><h1>{title}</h1><p>{text}</p></article></html>"


def ranked(collection, field="url"):
    return [seed[field] for seed in seed_rows(collection)]


def score_reports(collection, web):
    web.pages |= {
        BIG: page("River flood report", prose(1, 300)),
        SMALL: page("River flood report", prose(2, 300)),
    }
    others = [f"http://big.example/cake-{n}" for n in range(5)]
    share(collection, *[BIG] * 8, SMALL, *others)
    score(collection)
    web.hits.clear()
