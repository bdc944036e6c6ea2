"""Seeds for Heritrix 3, which takes `/story` to mean the whole host unless it is told otherwise."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

from ...core.urls import bare_host, host, path_of, web_url
from ...core.urls.scopes import CrawlScope, folder_of
from ...core.wording import counted
from ..scopes import Target
from ..seed_list import SeedList
from .common import Written, as_lines, crawl_plan

_BEANS = Path(__file__).parent / "templates" / "crawler-beans.cxml"
_HOST_AND_PORT = re.compile(r"(.*?)(:\d+)?")
_IPV4 = re.compile(r"[\d.]+")
_NO_CONTACT = "ENTER_A_WEB_ADDRESS_WHERE_SITE_OWNERS_CAN_REACH_YOU"


def job(seeds: SeedList) -> Written:
    """The seeds, and a configuration in which only their + lines give scope."""
    planned, warnings = crawl_plan(seeds)
    lines = [
        "# For use with the crawler-beans.cxml beside this file, which sets seedsAsSurtPrefixes to false."
    ]
    for target in planned:
        lines += [target.url, *(f"+{prefix}" for prefix in _accepted(target.scope))]
    contact = web_url(seeds.contact)
    if contact is None:
        warnings.append(
            "Heritrix will not start without a URL for its operator. "
            "Set fetch.contact in collection.toml to one, and export again."
        )
    beans = _BEANS.read_text(encoding="utf-8").format(contact=escape(contact or _NO_CONTACT))
    files = {"seeds.txt": as_lines(lines), "crawler-beans.cxml": beans.encode()}
    return Written(files, len(seeds.rows), warnings)


def seeds_alone(seeds: SeedList) -> Written:
    """Seeds for the user's own job. A - line excludes the folder that a seed would otherwise bring in.

    Heritrix queues the seeds themselves without asking its scope rules.
    """
    planned, warnings = crawl_plan(seeds)
    planned = [part for target in planned for part in _from_its_folder(target)]
    accepted = {prefix for target in planned for prefix in _accepted(target.scope)}
    lines = ["# A + line is a scope. A - line keeps a seed from implying its whole folder."]
    excluded, left_out = set(), []
    for target in planned:
        implied = _surt(folder_of(target.url))
        if not any(map(implied.startswith, accepted)):
            if any(prefix.startswith(implied) for prefix in accepted):  # a - line would overrule that scope
                left_out.append(target.url)
                continue
            excluded.add(implied)
        lines += [target.url, *(f"+{prefix}" for prefix in _accepted(target.scope))]
    if excluded:
        warnings.append(
            f"{counted(len(excluded), 'folder')} had to be closed with a - line, which also shuts out the "
            "images, styles and redirects there. For whole pages, export a job: -o heritrix.zip"
        )
    warnings += [
        f"Left out {url}, which a list alone cannot keep to one page. Export a job: -o heritrix.zip"
        for url in left_out
    ]
    lines += [f"-{prefix}" for prefix in sorted(excluded)]
    return Written(as_lines(lines), len(seeds.rows) - len(left_out), warnings)


def _from_its_folder(target: Target) -> list[Target]:
    """`/flood` would imply `/`, so a crawl of `/flood/` starts there."""
    prefix = target.scope.prefix
    if prefix and not folder_of(target.url).startswith(prefix):
        return [Target(prefix, target.scope, target.seed)]
    return [target]


def _accepted(scope: CrawlScope) -> list[str]:
    if scope.prefix is None:
        return []
    if scope.kind == "domain":
        return [f"http://({_reversed(bare_host(scope.prefix))}"]
    return [_surt(scope.prefix)]


def _surt(folder: str) -> str:
    """Heritrix compares in lower case, and every https URL as http."""
    return f"http://({_reversed(host(folder))}){path_of(folder)}".lower()


def _reversed(host_and_port: str) -> str:
    parts = _HOST_AND_PORT.fullmatch(host_and_port)
    assert parts
    name, port = parts.groups("")
    return (name if _IPV4.fullmatch(name) else ",".join(reversed(name.split("."))) + ",") + port
