"""What tells whether shared pages are one page, and the result."""

from dataclasses import dataclass, fields

from .seeds import Liveness, SeedPage


@dataclass(frozen=True, slots=True, kw_only=True)
class ShownPage:
    """A shared page, with the fields of `SeedPage` that could prove it the same as another."""

    page_key: str
    landed_key: str | None
    url: str
    stated_key: str | None = None
    liveness: Liveness | None = None
    liveness_detail: str | None = None
    title: str | None = None
    text: str | None = None  # a long one is only tested for equality, so its hash will do
    static_digest: str | None = None
    sketch: str | None = None

    @classmethod
    def of(cls, page: SeedPage) -> "ShownPage":
        return cls(**{field.name: getattr(page, field.name) for field in fields(cls)})

    @property
    def key(self) -> str:
        return self.landed_key or self.page_key


@dataclass(frozen=True, slots=True, kw_only=True)
class PageMerge:
    key: str  # a page's key after its redirects
    seed: str
    url: str | None  # the seed's URL, on the page that is shown for it
