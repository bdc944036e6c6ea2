"""Calling Reddit's own API through PRAW, and telling its kinds of refusal apart."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

import praw
from praw.exceptions import PRAWException
from prawcore import Requestor, exceptions

from .....core.errors import SourceError
from .....fetch.api import LONGEST_API_WAIT
from ...parsing import fields
from .keyless import KEYS, KeysRefused

_ATTEMPTS = 3
_USUAL_WAIT = 60
_MEANINGS = {403: "refuses access", 404: "has no such page", 451: "withholds it for legal reasons"}


class Moved(SourceError):
    def __init__(self, path: str) -> None:
        super().__init__(f"Reddit redirects to {path} in place of sending data")
        self.path = path


class _Forbidden(SourceError):
    """A 403 that gives no reason. It may concern the page or the keys."""


class _Throttled(Exception):
    def __init__(self, headers: Mapping[str, str]) -> None:
        asked = (fields.count(headers.get(name)) for name in ("Retry-After", "X-Ratelimit-Reset"))
        self.seconds = next((seconds for seconds in asked if seconds is not None), _USUAL_WAIT)


class _Requestor(Requestor):
    def request(self, *args: Any, **kwargs: Any) -> Any:
        """prawcore raises KeyError for a 401 or 403 unless its challenge is one that it knows."""
        response = super().request(*args, **kwargs)
        response.headers.pop("WWW-Authenticate", None)
        if response.status_code == 401:
            response.headers["WWW-Authenticate"] = 'Bearer error="invalid_token"'
        return response


class Praw:
    """Raw JSON from the API. PRAW signs in, keeps to the rate headers and retries server faults."""

    def __init__(self, client_id: str, secret: str, user_agent: str) -> None:
        try:
            # The URLs are explicit, so that a stray praw.ini cannot send the keys elsewhere.
            self._reddit = praw.Reddit(
                client_id=client_id,
                client_secret=secret,
                user_agent=user_agent,
                oauth_url="https://oauth.reddit.com",
                reddit_url="https://www.reddit.com",
                check_for_updates=False,
                requestor_class=_Requestor,
            )
        except Exception as error:  # configparser raises many kinds of error for a bad praw.ini
            raise SourceError(
                f"PRAW cannot start ({type(error).__name__}); mend or remove praw.ini"
            ) from None
        self._reddit.read_only = True
        self._one_at_a_time = asyncio.Lock()
        self._in_use = threading.Lock()  # a cancelled call's thread outlives the lock above
        self._given_up: str | None = None

    async def call(self, path: str, parameters: Mapping[str, Any] | None = None, method: str = "GET") -> Any:
        try:
            return await self._call(path, parameters, method)
        except _Forbidden:
            try:
                await self.try_keys()
            except SourceError:  # nothing shows that the keys still work
                raise KeysRefused(403) from None
            raise

    async def try_keys(self) -> None:
        """Ask for a page that is open to all, so that a refusal can only concern the keys."""
        try:
            await self._call("/r/all/new", {"limit": 1}, "GET")
        except _Forbidden:
            raise KeysRefused(403) from None

    async def _call(self, path: str, parameters: Mapping[str, Any] | None, method: str) -> Any:
        given = {name: value for name, value in (parameters or {}).items() if value is not None}
        async with self._one_at_a_time:
            attempt = 1
            while not self._given_up:
                try:
                    return await _off_the_loop(lambda: self._request(method, path, given))
                except _Throttled as throttled:
                    if attempt == _ATTEMPTS or throttled.seconds > LONGEST_API_WAIT:
                        self._given_up = "Reddit is limiting the rate of requests (HTTP 429); try again later"
                    else:
                        attempt += 1
                        await asyncio.sleep(throttled.seconds)
            raise SourceError(self._given_up)

    def _request(self, method: str, path: str, given: dict[str, Any]) -> Any:
        params, data = (given, None) if method == "GET" else (None, given)
        try:
            with self._in_use:
                return self._reddit.request(method=method, path=path, params=params, data=data)
        except exceptions.Redirect as error:
            raise Moved(error.path) from None
        except (exceptions.OAuthException, exceptions.ResponseException) as error:
            raise self._refusal(error.response) from None
        except exceptions.RequestException as error:
            cause = type(error.original_exception).__name__  # its text could quote the keys
            raise SourceError(f"Reddit could not be reached ({cause})") from None
        except PRAWException:
            raise SourceError("Reddit rejected the request (HTTP 400)") from None
        except (ValueError, LookupError, TypeError):  # PRAW trusts the shape of tokens and headers
            raise SourceError(
                "Reddit is blocked or failing: its response was not the documented one"
            ) from None

    def _refusal(self, response: Any) -> Exception:
        status = response.status_code
        if status == 429:
            return _Throttled(response.headers)
        if status == 401 or (response.url.endswith("/access_token") and status < 500):
            return KeysRefused(status)
        if status == 403 and not _reason(response):
            return _Forbidden("Reddit refuses access (HTTP 403)")
        if status == 200 and response.content.lstrip().startswith(b"<"):
            remedy = f"unset {KEYS} to collect from Reddit's archives without keys"
            return SourceError(f"Reddit is blocked: it sent a web page in place of data; {remedy}")
        if status == 200:
            return SourceError("Reddit sent broken data")
        return SourceError(f"Reddit {_MEANINGS.get(status, 'failed')} (HTTP {status}{_reason(response)})")


def _reason(response: Any) -> str:
    """Reddit's reason for a refusal, such as `private`, `quarantined` or `banned`."""
    try:
        reason = fields.text(fields.mapping(response.json()).get("reason"))
    except ValueError:
        return ""
    return f": {reason[:100]}" if reason and reason.isprintable() else ""


async def _off_the_loop(work: Callable[[], Any]) -> Any:
    """Runs `work` in a daemon thread. With asyncio.to_thread, Ctrl-C would wait out PRAW's long sleeps."""
    outcome: Future[Any] = Future()

    def run() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
