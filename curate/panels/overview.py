"""A collection at a glance: what the report opens with, and what a flow publishes."""

import os
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from ...core.folder import Folder
from ...core.privacy.redaction import redact, sites_only
from ...core.privacy.withholding import Withheld
from ...core.urls.identity import page_key
from ...core.wording import counted, listed, printable, size
from ...stages.collection import Collection, open_collection
from ...stages.steps.completeness import (
    caveats,
    describe_replay,
    extent_of,
    holdings,
    is_plain_site,
    of_which_accepted,
    with_replay,
)
from ...store.curation import overview as stored
from ...store.database import Row, visit
from ...store.privacy.withheld_content import withheld_comments
from ...store.privacy.withholdings import withheld
from ...store.queries import runs
from ...store.queries.blogs import completeness
from ...store.queries.gaps import Replay, Tally, gap_tally
from ..markup import render, shortened

_MISSES_NAMED = 10
_NOT_SHOWN = "(a URL that is not shown)"
_TOP_SEEDS = 10
_MOST_LINES = 30
# With a colon, a dot or an @ escaped, no bare URL becomes a link.
_PUNCTUATION = re.compile(r"[!#$&*+\-.:<=>@\[\\\]^_`{|}~)]")


@dataclass(frozen=True, slots=True)
class Redactor:
    """Hides from a colleague the withheld pages, rejected seeds, passwords and local folders."""

    withheld: Withheld
    rejected: Container[str] = ()  # page keys
    folders: Sequence[Path] = ()

    def __contains__(self, url: object) -> bool:
        """Whether it must not be named."""
        return url in self.withheld or page_key(str(url)) in self.rejected

    def redact(self, message: str) -> str:
        """A stored message without local folders, passwords, or URLs that must not be named."""
        for folder in sorted((str(folder) for folder in self.folders if folder.name), key=len, reverse=True):
            message = re.sub(rf"(?<![\w/]){re.escape(folder + os.sep)}", "", message)
        return redact(message, self, _NOT_SHOWN)


class Step(NamedTuple):
    name: str
    total: int
    note: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Overview:
    title: str
    figures: Row
    sentences: list[str]
    funnel: list[Step]
    seeds: list[Row]  # the best
    blogs: list[Row]
    gaps: list[Row]  # those that matter, by cause
    run_problems: list[str]
    redactor: Redactor


def overview(collection: Collection, top: int) -> Overview:
    folder = collection.folder
    local = [folder.root, *(file.parent for file in collection.source_files), Path("~").expanduser()]
    with visit(folder):
        redactor = Redactor(withheld(folder), stored.rejected_keys(folder), local)
        figures = stored.funnel_figures(folder) | runs.archive_figures(folder)
        tally = gap_tally(folder)
        blogs = blog_completeness(folder, redactor, tally)
        comments, _ = withheld_comments(folder)
        seeds = list(stored.top_seeds(folder, top))
        problems = [line for run in runs.last_runs(folder) for line in _problems(run)]
    for seed in seeds:
        seed["opening"] = comments.cut_from(seed["opening"], seed["url"])
    return Overview(
        title=collection.settings.topic or folder.root.resolve().name,
        figures=figures,
        sentences=_sentences(figures, blogs, tally),
        funnel=_funnel(figures),
        seeds=redact(seeds, redactor.withheld),
        blogs=blogs,
        gaps=_gaps(tally, redactor),
        run_problems=list(map(redactor.redact, problems)),
        redactor=redactor,
    )


def completeness_panel(folder: Folder) -> Markup:
    """For the notebook, where each blog leads to its gaps in the Captures tab."""
    with visit(folder):
        blogs = blog_completeness(folder, Redactor(withheld(folder)), gap_tally(folder), in_notebook=True)
    return render("completeness.html", blogs=blogs, in_notebook=True)


def _gaps(tally: Tally, redactor: Redactor) -> list[Row]:
    return [
        {
            "count": cause["gaps"],
            "extent": extent_of(cause),
            "remedy": redactor.redact(cause["remedy"]),
            "examples": [
                redact(gap) | {"reason": redactor.redact(gap["reason"])}
                for gap in cause["examples"]
                if gap["page"] not in redactor and (gap["url"] or gap["page"]) not in redactor
            ],
        }
        for cause in tally.causes
    ]


def blog_completeness(
    folder: Folder, redactor: Redactor, tally: Tally, *, in_notebook: bool = False
) -> list[Row]:
    """How much of each blog is held, and why the rest is not."""
    blogs = []
    for row in completeness(folder):
        if row["withheld"]:
            continue
        row = with_replay(row, tally)
        misses = [miss for miss in row["misses"] if miss["url"] not in redactor][:_MISSES_NAMED]
        blogs.append(
            redact(row, redactor.withheld)
            | {
                "holdings": holdings(row),
                "owner": row["blog"],
                "to_do": tally.to_do[row["blog"]],
                "falls_short": row["replay"].whole < row["replay"].known
                or bool(row["problem"] or row["stopped"]),
                "misses": [redact(miss) | {"reason": redactor.redact(miss["reason"])} for miss in misses],
                "caveats": [redactor.redact(caveat) for caveat in caveats(row, in_notebook=in_notebook)],
                "problem": row["problem"] and redactor.redact(row["problem"]),
            }
        )
    return blogs


def _comments(held: int, tally: Tally) -> str:
    """Comments that were not read must not pass for none."""
    unread = sum(cause["pages"] for cause in tally.causes if cause["kind"] == "comments")
    count = f", with {counted(held, 'comment')}." if held or not unread else "."
    return f"{count} Comments on {counted(unread, 'post')} could not be read." if unread else count


def _sentences(n: Row, blogs: list[Row], tally: Tally) -> list[str]:
    harvested = [blog for blog in blogs if not is_plain_site(blog)]
    how = "harvested" if all(blog["harvested_at"] for blog in harvested) else "harvested or imported"
    exported = sum(blog["export_only"] for blog in blogs)
    empty = sum(not blog["posts"] for blog in blogs)
    posts = sum((blog["replay"] for blog in harvested), Replay())
    with_posts = {blog["blog"] for blog in harvested}
    pages = sum((replay for owner, replay in tally.pages.items() if owner not in with_posts), Replay())
    ranked = f"{n['ranked']:,} ranked" if n["ranked"] else "not ranked yet"
    sentences = [
        (
            n["posts"],
            f"{counted(n['posts'], 'social post')} collected, in {counted(n['threads'], 'thread')}.",
        ),
        (
            n["seeds"],
            f"{counted(n['kept'], 'seed')} on {counted(n['sites'], 'site')}: {ranked}, "
            f"{n['accepted']:,} accepted and {n['captured']:,} captured for replay.",
        ),
        (n["rejected"] or n["withheld"], f"Left out of this report: {_left_out(n)}."),
        (
            harvested,
            f"{counted(len(harvested), 'blog')} {how}{_comments(n['comments'], tally)} "
            f"{describe_replay(posts, 'known post')}",
        ),
        (
            exported,
            f"{counted(exported, 'more post is', 'more posts are')} held only from an owner's export.",
        ),
        (empty, f"{counted(empty, 'blog')} gave no posts."),
        (pages.held, f"Seeds and sites without posts: {describe_replay(pages, 'page')}"),
        (
            tally.gaps,
            f"{counted(tally.gaps, 'gap matters', 'gaps matter')} to readers"
            f"{of_which_accepted(tally.accepted)}.",
        ),
        (
            n["warcs"],
            f"The archive is {size(n['bytes'])}: {counted(n['captures'], 'stored response')} "
            f"in {counted(n['warcs'], 'WARC file')}.",
        ),
    ]
    return [sentence for holds, sentence in sentences if holds] or ["Nothing has been collected yet."]


def _left_out(n: Row) -> str:
    return listed([counted(n[why], f"{why} seed") for why in ("rejected", "withheld") if n[why]])


def _funnel(n: Row) -> list[Step]:
    own = f", with {n['listed']:,} from the curator's own list" if n["listed"] else ""
    from_posts = [
        Step("Posts collected", n["posts"], f"in {counted(n['threads'], 'thread')}"),
        Step("Posts with a link", n["linking_posts"], "to a page outside their platform"),
        Step("Links shared", n["links"], "a page counts once in each post"),
    ]
    from_seeds = [
        Step("Seeds", n["seeds"], f"different pages{own}"),
        Step("Kept", n["kept"], f"less {_left_out(n)}" if _left_out(n) else "none was rejected"),
        Step("Checked", n["checked"], "asked for on the web" if n["checked"] else "not done yet"),
        Step("Live", n["live"], "the page was there" if n["checked"] else "not known yet"),
        *([Step("Accepted", n["accepted"], "by a curator")] if n["accepted"] else []),
        Step("Captured for replay", n["captured"], "chosen, and fetched with their images and styles"),
    ]
    return [*(from_posts if n["posts"] else ()), *(from_seeds if n["seeds"] else ())]


def _problems(run: Row) -> list[str]:
    name = f"The last {run['stage']} run ({run['started_at']:%Y-%m-%d %H:%M} UTC)"
    if run["status"] == "running":
        return [f"{name} was still at work, so these figures may be behind."]
    if run["status"] == "interrupted":
        return [f"{name} was interrupted before it finished."]
    return [f"{name}: {failure}" for failure in run["failures"] or ()]


def summary_markdown(directory: str | Path) -> str:
    seen = overview(open_collection(directory), _TOP_SEEDS)
    figures = seen.figures
    not_live = figures["checked"] - figures["live"]
    sections = {
        "From posts to captures": [f"- {step.name}: {step.total:,}" for step in seen.funnel],
        "Top seeds": [f"{place}. {_seed(seed)}" for place, seed in enumerate(seen.seeds, 1)],
        "Blogs": [f"- {_text(blog['blog'])}: {_held(blog)}" for blog in seen.blogs],
        "Gaps": [f"- {cause['extent']}" for cause in seen.gaps],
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
    return blog["holdings"]


def _text(text: str, longest: int = 200) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", shortened(printable(sites_only(redact(text))), longest))
