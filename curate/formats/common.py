"""What the writers of seed lists share."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ...core.errors import UsageError
from ...core.text import one_line
from ...core.urls import origin
from ...core.wording import counted, printable
from ..scopes import Target, covers, targets
from ..seed_list import SeedList

_MOST_NAMED = 20
_NOT_IN_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Written:
    """One file, or several by name, and how many seeds or blogs they hold."""

    content: bytes | Mapping[str, bytes]
    count: int
    warnings: list[str] = field(default_factory=list)
    noun: str = "seed"


def safe_line(text: str | None) -> str:
    """Text from the web on one line, without characters that XML, YAML or a terminal cannot take."""
    return one_line(_NOT_IN_XML.sub("", printable(one_line(text or ""))))


def as_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes. OpenDocument wants its `mimetype` left uncompressed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16
            archive.writestr(
                member, content, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()


def crawl_plan(seeds: SeedList) -> tuple[list[Target], list[str]]:
    """The targets for a crawler, and what its operator should know of them."""
    if not seeds.rows:
        raise UsageError(
            "No seeds were chosen, and a crawler needs at least one. Ask for more, or see `seedloft status`."
        )
    planned, warnings = targets(seeds.rows), []
    if blogs := [target.url for target in planned if target.seed is None]:
        warnings.append(
            f"{counted(len(blogs), 'blog')} will be crawled whole: {_some(blogs)}. "
            "To take a post alone, give it the scope “page”."
        )
    if wide := [target.url for target in planned if _takes_its_whole_host(target)]:
        warnings.append(
            f"The scope “prefix” takes the whole host of {counted(len(wide), 'page')} "
            f"with no folder above it: {_some(wide)}. If that is too much, change it to “page”."
        )
    warnings += [
        f"The scope of {target.url} includes withheld pages. Exclude them in the crawler, or narrow it."
        for target in planned
        if any(covers(target.scope, url) for url in seeds.withheld)
    ]
    return planned, warnings


def _takes_its_whole_host(target: Target) -> bool:
    scope, seed = target.scope, target.seed
    is_chosen = seed is not None and seed["scope"] == "prefix" and not seed["blog"]
    return is_chosen and target.url != scope.prefix == f"{origin(target.url)}/"


def _some(urls: list[str]) -> str:
    more = len(urls) - _MOST_NAMED
    return ", ".join(urls[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
