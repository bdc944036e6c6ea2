"""The report's summary as Markdown, for Prefect's history. It names sites, and no page or title."""

import re
from pathlib import Path

from ...core.privacy.redaction import redact, sites_only
from ...core.wording import counted, printable
from ...stages.collection import open_collection
from ...store.database import Row
from ..markup import shortened
from .overview import overview

_TOP_SEEDS = 10
_MOST_LINES = 30
# With a colon, a dot or an @ escaped, no bare URL becomes a link.
_PUNCTUATION = re.compile(r"[!#$&*+\-.:<=>@\[\\\]^_`{|}~)]")


def summary_markdown(directory: str | Path) -> str:
    seen = overview(open_collection(directory), _TOP_SEEDS)
    figures = seen.figures
    not_live = figures["checked"] - figures["live"]
    sections = {
        "From posts to captures": [f"- {step.name}: {step.total:,}" for step in seen.funnel],
        "Top seeds": [f"{place}. {_seed(seed)}" for place, seed in enumerate(seen.seeds, 1)],
        "Blogs": [f"- {_text(blog['blog'])}: {_held(blog)}" for blog in seen.blogs],
        "Failures": [
            *([f"- {counted(not_live, 'seed')} not live when checked"] if not_live else []),
            *(f"- {_text(problem, 500)}" for problem in seen.run_problems),
        ],
    }
    lines = [f"# {_text(seen.title)}", "", *(f"- {_text(sentence)}" for sentence in seen.sentences)]
    for heading, items in sections.items():
        more = [f"- and {len(items) - _MOST_LINES:,} more"] if items[_MOST_LINES:] else []
        lines += ["", f"## {heading}", "", *items[:_MOST_LINES], *more] if items else []
    return "\n".join([*lines, "", "`seedloft report` writes the whole report.", ""])


def _seed(seed: Row) -> str:
    score = "" if seed["score"] is None else f", score {seed['score']:.2f}"
    return f"A page of {_text(seed['site'])}{score}"


def _held(blog: Row) -> str:
    if blog["problem"] and not blog["posts"]:
        return f"failed: {_text(blog['problem'])}"
    return f"{blog['captured']:,} of {counted(blog['known'], 'known post')}"


def _text(text: str, longest: int = 200) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", shortened(printable(sites_only(redact(text))), longest))
