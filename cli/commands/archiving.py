"""Commands that archive pages and read them."""

import sys
from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

from .common import Delay, Directory, MinScore, Since, Top, Until, examples, perform, perform_job

commands = typer.Typer()

Due = Annotated[bool, Option("--due", help="Visit only what is due for a recrawl, as scheduled runs do.")]
Render = Annotated[
    str | None,
    Option(
        metavar="auto|always|never",
        help="Which pages to open in a browser. Default: auto, those that need it.",
    ),
]
Cookies = Annotated[
    str | None, Option(metavar="FILE", help="A browser's cookies.txt, for a site that you may log in to.")
]


@commands.command(epilog=examples("capture flood", "capture flood --top 50"))
def capture(
    directory: Directory,
    top: Top = None,
    min_score: MinScore = None,
    due: Due = False,
    render: Render = None,
    cookies: Cookies = None,
    delay: Delay = None,
) -> None:
    """Archive chosen seeds with their images, styles and scripts.

    Accepted seeds are always chosen; --top and --min-score add to them.
    Seeds captured earlier are recrawled, and flagged if they have died or become something else.
    """
    from ...stages.capture import capture

    perform_job(
        capture,
        directory,
        top=top,
        min_score=min_score,
        due=due,
        render=render,
        cookies=cookies,
        delay=delay,
    )


@commands.command(
    epilog=examples(
        "harvest blogs https://example.org/blog/",
        "harvest blogs subscriptions.opml --since 2020 --exclude '*.mp4'",
        "harvest blogs https://gone.example.org/ --recover",
    )
)
def harvest(
    directory: Directory,
    blogs: Annotated[
        list[str] | None,
        Argument(
            metavar="[BLOG_URL]...",
            help="Any URL of a blog, or an OPML file or a list of blogs. Default: those given before.",
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        Option(metavar="PATTERN", help="Leave out URLs that hold this, from now on. * is any text."),
    ] = None,
    since: Since = None,
    until: Until = None,
    max_pages: Annotated[
        int | None, Option(metavar="N", help="Stop at this many pages of each blog.")
    ] = None,
    max_megabytes: Annotated[
        float | None, Option(metavar="N", help="Stop at this much of each blog.")
    ] = None,
    full: Annotated[bool, Option("--full", help="Check every page again, not only what may be new.")] = False,
    due: Due = False,
    same_owner: Annotated[
        bool, Option("--same-owner", help="Carry on with a blog whose domain seems to have changed hands.")
    ] = False,
    recover: Annotated[
        bool,
        Option("--recover", help="Take a dead blog from a web archive, or fill a live one's gaps from it."),
    ] = False,
    recover_from: Annotated[
        str | None,
        Option(metavar="URL", help="A pywb or OpenWayback collection, in place of the Wayback Machine."),
    ] = None,
    as_of: Annotated[
        str | None, Option(metavar="DATE", help="Recover the blog as it was on this day, month or year.")
    ] = None,
    render: Render = None,
    cookies: Cookies = None,
    delay: Delay = None,
) -> None:
    """Archive whole blogs, with their posts and comments as tables."""
    from ...stages.harvest import harvest

    perform_job(
        harvest,
        directory,
        blogs or (),
        exclude=exclude or (),
        since=since,
        until=until,
        max_pages=max_pages,
        max_megabytes=max_megabytes,
        full=full,
        due=due,
        same_owner=same_owner,
        recover=recover,
        recover_from=recover_from,
        as_of=as_of,
        render=render,
        cookies=cookies,
        delay=delay,
    )


@commands.command(epilog=examples("extract blogs"))
def extract(directory: Directory) -> None:
    """Extract again from the WARC files, with no network.

    Use it after editing a file under rules/, or after deleting one to have it learned again.
    """
    from ...stages.extract import extract

    perform(partial(extract, directory))


@commands.command(
    epilog=examples("rules blogs", "rules blogs https://example.org/2024/03/flood/ --file draft.toml")
)
def rules(
    directory: Directory,
    url: Annotated[str | None, Argument(metavar="[URL]", help="A page that is in the archive.")] = None,
    file: Annotated[
        str | None, Option("--file", metavar="FILE", help="Try this in place of the site's own file.")
    ] = None,
) -> None:
    """Show what a site's rules read on an archived page.

    With no URL, check the files under rules/ for mistakes. Nothing is fetched or changed.
    """
    from ...stages.rules import try_rules

    perform(partial(try_rules, directory, url, file=file), sys.stdout)
