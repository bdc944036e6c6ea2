"""Inferring what scripts would do to a page, from rendered pages that run the same ones."""

from collections.abc import Set
from dataclasses import dataclass, field, replace

from ...core.models.renderings import Rendering
from .features import Vocabulary

# Pages that must have behaved alike. More are wanted if scripts added something, since that may vary.
_AGREEING = 2
_AGREEING_ON_ADDITIONS = 3
_MOST_BEHAVIOURS = 60  # with so many, nearly every page has its own


@dataclass(slots=True)
class _Behaviour:
    """The pages to which scripts added exactly the same things."""

    example: Rendering
    pages: set[str | None] = field(default_factory=set)  # by digest, so that copies count once
    features: set[str] = field(default_factory=set)
    names: set[bytes] = field(default_factory=set)


class Template:
    """The pages of one site that load the same script files."""

    def __init__(self) -> None:
        self.vocabulary = Vocabulary()
        self._behaviours: dict[frozenset[str], _Behaviour] = {}
        self._samples: list[tuple[frozenset[str], Set[str], Set[bytes]]] = []

    @property
    def is_hopeless(self) -> bool:
        """Whether its pages differ so much that none will be inferred, and samples are not worth keeping."""
        return len(self._behaviours) >= _MOST_BEHAVIOURS and all(
            len(behaviour.pages) < _AGREEING_ON_ADDITIONS for behaviour in self._behaviours.values()
        )

    def learn(
        self,
        digest: str | None,
        features: Set[str],
        names: Set[bytes],
        added: frozenset[str],
        example: Rendering,
    ) -> None:
        """`added` names all that scripts added to a rendered page. `example` is a like page's row."""
        if self.is_hopeless:
            return
        names = self.vocabulary.known(names)
        behaviour = self._behaviours.setdefault(added, _Behaviour(example))
        behaviour.example = _in_common(behaviour.example, example)
        behaviour.pages.add(digest)
        behaviour.features |= features
        behaviour.names |= names
        self._samples.append((added, features, names))

    def infer(self, features: Set[str], names: Set[bytes]) -> Rendering | None:
        """The row of a page whose scripts behave as this one's would. None if only a browser can tell.

        It takes pages that behaved alike, and that between them have every feature of this one. No page
        without further features may have added more, since that shows a cause that the markup hides.
        """
        names = self.vocabulary.known(names)
        for added, like in sorted(self._behaviours.items(), key=lambda item: len(item[0])):
            is_settled = len(like.pages) >= (_AGREEING_ON_ADDITIONS if added else _AGREEING)
            if is_settled and features <= like.features and names <= like.names:
                beyond = (sample for sample in self._samples if not sample[0] <= added)
                if not any(
                    (theirs <= like.features and named <= like.names)
                    or (theirs <= features and named <= names)
                    for _, theirs, named in beyond
                ):
                    return like.example
        return None


def _in_common(one: Rendering, other: Rendering) -> Rendering:
    """Pages that behave alike may still differ in the dead URLs that they ask for."""
    return replace(
        one,
        requested=tuple(url for url in one.requested if url in other.requested),
        lacked=tuple(url for url in one.lacked if url in other.lacked),
    )
