"""The requisites that have been found in one page or file."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...core.models.captures import Requisites, Role
from ..html.links import resolve_all


@dataclass(slots=True)
class Found:
    """`base` and `encoding` are those in which its URLs are written."""

    base: str
    encoding: str = "utf-8"
    needs: dict[str, Role | None] = field(default_factory=dict)
    possible: list[str] = field(default_factory=list)  # these are needed only if they prove to be files
    alternatives: list[tuple[str, ...]] = field(default_factory=list)
    depends_on_page: bool = False  # whether the page that uses this file would change the URLs

    def resolved(self, written: Iterable[str]) -> list[str]:
        return resolve_all(written, self.base, self.encoding)

    def add(self, written: Iterable[str], role: Role | None = None) -> list[str]:
        """A URL that is used in several ways keeps the role that asks most of it."""
        urls = self.resolved(written)
        for url in urls:
            if url not in self.needs or role in (Role.FRAME, Role.STREAM):
                self.needs[url] = role
        return urls

    def add_alternatives(self, written: Iterable[str], role: Role | None = None) -> None:
        if len(urls := self.add(written, role)) > 1:
            self.alternatives.append(tuple(urls))

    def include(self, other: "Found") -> None:
        self.needs = other.needs | self.needs
        self.possible += other.possible
        self.alternatives += other.alternatives

    def as_row(self, owner: str, url: str, role: Role | None = None) -> Requisites:
        """`role` is that of the file itself. A possible file has a role, but is not among the needs."""
        possible = {link: Role.LINK for link in self.possible if link not in self.needs}
        roles = possible | {need: its_role for need, its_role in self.needs.items() if its_role}
        roles.pop(url, None)
        return Requisites(
            owner=owner,
            url=url,
            needs=tuple(need for need in self.needs if need != url),
            roles=roles | ({url: role} if role else {}),
            alternatives=tuple(dict.fromkeys(self.alternatives)),
        )
