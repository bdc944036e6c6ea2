"""A federated platform's servers: which one a query means, which may see the token, and whom to believe."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from ...core.errors import SourceError
from ...core.urls import hostname, origin, typed_url
from ...fetch.api import ApiError
from .base import Session, Source, Unusable

# A space before the @ makes it a mention, as in `flood @ann@town.example`.
_AT_HOST = re.compile(
    r"(?!(?:.*[\s:])?@[^\s@]+@[^\s@]+$)(.*\S|)@((?:https?://)?[^\s@/][^\s@/.:]*[.:][^\s@/]+)/?"
)

_WANTS_A_LOGIN = ("instance_is_private", "not_logged_in", "This method requires an authenticated user")
# Seconds for a response or a pause. A search may lead to dozens of servers, and they are asked in turn.
THIRD_PARTY_WAIT = 20


class OtherApi(SourceError):
    """The server is there, but it does not have the API that was called."""


class FederatedSource(Source):
    is_federated = True
    software: ClassVar[str]  # as in `Mastodon`; in capitals, it begins the names of its `env_vars`

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._prefix = self.software.upper()
        self._answered: set[str] = set()  # the servers that have shown that they have the API
        self._token = session.secrets[f"{self._prefix}_TOKEN"]
        self.own = base_of(session.secrets[f"{self._prefix}_HOST"]) if self._token else None
        self.chosen.update(filter(None, [self.own, base_of(session.server)]))
        if self._token and not self.own:
            self.note(f"{self._prefix}_TOKEN is not used. Set {self._prefix}_HOST to the token's server.")

    def split(self, query: str) -> tuple[str, str]:
        """The words of `words@host`, and the server's base URL."""
        named = _AT_HOST.fullmatch(query := query.strip())
        words, server = (named[1], base_of(named[2])) if named else (query, base_of(self.session.server))
        if not server:
            raise Unusable(f"it needs a server: add @host, or set collect.{self.software.lower()}_host")
        if not words:
            raise Unusable("it needs something to look for, before any @host")
        self.chosen.add(server)
        return words, server

    async def call(
        self, server: str, path: str, parameters: Mapping[str, Any], is_valid: Callable[[Any], bool]
    ) -> Any:
        wrong_software = f"{hostname(f'{server}/')} does not respond as a {self.software} server"
        token = self._token if server == self.own else None
        wait = math.inf if server in self.chosen else THIRD_PARTY_WAIT
        self.api.limit_wait(f"{server}/", wait)
        try:
            response = await self.api.call(server + path, parameters, token=token, timeout=wait)
        except ApiError as error:
            if error.status in (200, 404, 405) and not error_code(error):
                raise OtherApi(f"{wrong_software}: {error}") from None
            if error.status == 401 or error_code(error) in _WANTS_A_LOGIN:
                remedy = f"set {self._prefix}_HOST to it and {self._prefix}_TOKEN to a valid token"
                raise (SourceError if token else Unusable)(f"{error}; {remedy}") from None
            raise
        if not is_valid(response):
            raise OtherApi(f"{wrong_software}: it sent other data")
        self._answered.add(server)
        return response

    async def has_api(self, server: str, not_found: ApiError, paths: Sequence[str]) -> bool:
        """Whether a 404 was about a post. A server that lacks the API says the same of `paths` too."""
        if server in self._answered:
            return True
        for path in paths:
            try:
                await self.api.call(server + path, {"limit": 1})
            except ApiError as error:
                if error.status != 404 or error_code(error) == error_code(not_found):
                    continue
            return True
        return False


def base_of(typed: str) -> str | None:
    """Scheme, host and port, from a server's name as a person types it."""
    typed = typed.strip()
    url = typed and typed_url(typed if "://" in typed else f"https://{typed}")
    return origin(url) if url else None


def error_code(error: ApiError) -> str:
    code = error.data.get("error") if isinstance(error.data, dict) else None
    return code if isinstance(code, str) else ""
