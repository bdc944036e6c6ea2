"""Commands that bring posts in, and erase them."""

from functools import partial
from typing import Annotated

import typer
from typer import Argument, Option

from ...stages.collect import search_prefixes
from .common import Delay, Directory, Since, Until, examples, perform, perform_job

commands = typer.Typer()


@commands.command(
    epilog=examples(
        "collect flood",
        "collect flood https://news.ycombinator.com/item?id=18562744 thread.json my-seeds.csv",
        'collect flood "reddit:r/Michigan flood" "mastodon:#flood@mstdn.ca" --since 2024-03 --limit 20',
        'collect flood RS_2024-03.zst RC_2024-03.zst --match "river flood"',
    )
)
def collect(
    directory: Directory,
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...",
            help=f"A file, a thread's URL, or a search that begins with {search_prefixes()}. "
            "Default: those given before, or else the topic, everywhere.",
        ),
    ] = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[
        int | None, Option(metavar="N", help="The most hits of each search. Default: 100.")
    ] = None,
    match: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="From files, only threads and posts with all these words."),
    ] = None,
    subreddit: Annotated[
        list[str] | None, Option(metavar="NAME", help="From files, only this subreddit.")
    ] = None,
    full: Annotated[
        bool, Option("--full", help="Ask for everything again, to find deleted posts too.")
    ] = False,
    delay: Delay = None,
) -> None:
    """Collect posts, and take the links that they share as seeds."""
    from ...stages.collect import collect

    window = {"since": since, "until": until, "limit": limit}
    filters = {"match": match or (), "subreddits": subreddit or ()}
    perform_job(collect, directory, sources or (), full=full, delay=delay, **window, **filters)


@commands.command(
    epilog=examples("forget flood --author reddit:some_name", "forget flood --post https://redd.it/abc12")
)
def forget(
    directory: Directory,
    post: Annotated[list[str] | None, Option(metavar="URL", help="A post's URL or id.")] = None,
    author: Annotated[list[str] | None, Option(metavar="NAME", help="An author, or PLATFORM:NAME.")] = None,
) -> None:
    """Erase a post, or all of an author's, for good.

    A seed that no other post shared goes too, unless it is accepted.
    """
    from ...stages.forget import forget

    perform(partial(forget, directory, posts=post or (), authors=author or ()))
