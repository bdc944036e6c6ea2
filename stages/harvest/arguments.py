"""The blogs that a curator names for a harvest, by URL or in a file."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import SourceError, UsageError
from ...core.events import Message
from ...core.folder import Folder
from ...core.privacy.redaction import without_passwords
from ...core.progress import Outcome
from ...core.settings import Settings
from ...core.settings.file import read_settings, update_settings
from ...core.urls import typed_url
from ...sources.lists.files import read_blog_list
from ...sources.lists.url_faults import fault_in
from ..steps.selection import blog_key

_LIST_SUFFIXES = (".opml", ".txt", ".csv", ".tsv", ".xml", ".xlsx", ".xls", ".ods", ".html", ".json")


def named_blogs(arguments: Sequence[str | Path], notes: Outcome) -> list[str]:
    urls = []
    for argument in arguments:
        if not _names_a_file(argument):
            urls.append(_checked(str(argument)))
            continue
        try:
            urls += read_blog_list(Path(argument).expanduser(), notes.warn)
        except SourceError as error:
            notes.add(Message.ERROR, text=error)
    return without_passwords(urls)


def _names_a_file(argument: str | Path) -> bool:
    if isinstance(argument, Path) or "://" in argument:
        return isinstance(argument, Path)
    # `blogs.opml` could pass for a host's name, and `example.org/feed.xml` for a file's.
    is_named_like_one = argument.lower().endswith(_LIST_SUFFIXES) and (
        "/" not in argument or not typed_url(argument)
    )
    return is_named_like_one or Path(argument).expanduser().is_file()


def _checked(url: str) -> str:
    if typed_url(url) is None:
        raise UsageError(f"“{url}” is not a URL or a file. Give a blog as https://example.org/blog/.")
    if fault := fault_in(url.strip(), url):
        raise UsageError(f"“{url}” {fault}. Give a blog as https://example.org/blog/.")
    return url.strip()


def remember(folder: Folder, given: list[str], exclude: Sequence[str]) -> tuple[Settings, list[str]]:
    """The settings, and the URLs to harvest. A new spelling of a remembered blog takes its place."""
    settings = read_settings(folder)
    remembered = {blog_key(url): _checked(url) for url in settings.blogs}
    named = {blog_key(url): url for url in given}
    changes = {"blogs": list((remembered | named).values())} if given else {}
    if exclude:
        changes["harvest.exclude"] = list(dict.fromkeys([*settings.harvest.exclude, *exclude]))
    return update_settings(folder, changes), list((named or remembered).values())
