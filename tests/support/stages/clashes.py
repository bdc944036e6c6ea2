"""Two seeds with opposite decisions, which turn out to be one page."""

from seedloft.curate.exports import seed_rows
from seedloft.stages.decide import decide
from seedloft.stages.score import score
from support.collections import share
from support.server import redirect

PAGE, SHORT = "http://news.example/2024/river-flood", "http://sho.example/x"
CLASHING = [("accepted", "Duplicate\nEyewitness", ["a", "b"], ["clash"])]


def decide_apart(collection, web):
    web.pages |= {PAGE: "<title>The river flood</title><p>The river rose.", SHORT: redirect(PAGE)}
    share(collection, PAGE, SHORT)
    decide(collection, "accept", [SHORT], note="Eyewitness", tags=["b"], curator="Ann")
    decide(collection, "reject", [PAGE], note="Duplicate", tags=["a"], curator="Bob")


def decide_and_merge(collection, web):
    decide_apart(collection, web)
    return score(collection)


def exported(collection):
    return [(row["decision"], row["note"], row["tags"], row["flags"]) for row in seed_rows(collection)]
