"""Redaction of what goes into Prefect's history, from which nothing can be erased.

Any page may be withheld later, and any author forgotten, so URLs are cut down to their site.
"""

import traceback
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ..core.errors import SeedloftError
from ..core.privacy.redaction import redact, sites_only
from ..stages.collection import withheld_in

_WITHHELD: ContextVar[Container[str]] = ContextVar("withheld", default=())


def for_history(text: str) -> str:
    return sites_only(redact(text, _WITHHELD.get()))


@contextmanager
def history_of(collection: Path) -> Iterator[None]:
    """In this block, `for_history` also redacts the sites that this collection withholds."""
    token = _WITHHELD.set(())
    with suppress(SeedloftError):  # the first stage reports an unreadable collection
        _WITHHELD.set(withheld_in(collection))
    try:
        yield
    finally:
        _WITHHELD.reset(token)


@contextmanager
def errors_redacted() -> Iterator[None]:
    """Redact an exception and its causes, because Prefect logs whatever a task or a flow raises."""
    try:
        yield
    except Exception as error:
        if not _names_a_page(error):
            raise
        if isinstance(error, SeedloftError):
            error.args = (for_history(str(error)),)
            raise error from None
        raise RuntimeError(for_history("".join(traceback.format_exception(error)))) from None


def _names_a_page(error: BaseException | None) -> bool:
    return error is not None and (
        for_history(str(error)) != str(error) or _names_a_page(error.__cause__ or error.__context__)
    )
