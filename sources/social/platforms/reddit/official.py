"""Threads and searches from Reddit's own API, for those who have keys."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

import praw
from praw.exceptions import PRAWException
from prawcore import exceptions

from .....core.errors import SourceError
from .....core.models.social import Post, Window
from .....fetch.api import LONGEST_API_WAIT
from ...base import Thread
from ...parsing import fields
from . import threads
from .archives import KEYS
from .threads import Hits, Tree, children, row_of
from .urls import Live, Query, Share, Submission, Wiki, submission_at

MOST_REQUESTS = 500  # for one thread: five minutes' allowance
_PAGE = 100
_SEARCH_ORDERS = ("relevance", "top", "new", "comments")
_SUBREDDIT_ORDERS = ("hot", "top", "new", "controversial")
# Reddit caps searches near 250 results and listings near 1,000, less any removed posts.
_NEAR_SEARCH_CAP, _NEAR_LISTING_CAP = 200, 900
_PERIODS = {"day": 1, "week": 7, "month": 28, "year": 365}
_COMMENTS = {"limit": 2048, "sort": "confidence"}
_ATTEMPTS = 3
_USUAL_WAIT = 60
_WITHOUT_KEYS = f"unset {KEYS} to collect from Reddit's archives without keys"
_MEANINGS = {403: "refuses access", 404: "has no such page", 451: "withholds it for legal reasons"}


class Official:
    def __init__(self, praw: "Praw", note: Callable[[str], None]) -> None:
        self._praw, self._note = praw, note

    async def resolve(self, share: Share) -> Submission:
        try:
            await self._praw.call(share.path)
        except Moved as moved:
            if target := submission_at(moved.path):
                return target
        raise SourceError("Reddit does not lead from it to a thread")

    async def submission(self, asked: Submission) -> Thread:
        heads, comments = await self._comments_page(f"/comments/{asked.id}/")
        if not (root := threads.submission(heads[0])):
            raise SourceError("Reddit sent something other than a thread")
        tree = Tree(root)
        tree.add(comments)
        try:
            await self._expand(asked, tree)
        except SourceError as error:
            self._note(f"{root.url} is partial: {error}")
        # Removed comments explain a small gap between the advertised count and what came, but no large one.
        is_far_short = (root.replies or 0) - len(tree.comments) > max(len(tree.comments), _PAGE)
        return Thread(tree.posts(), not (tree.hiding() or is_far_short))

    async def _expand(self, asked: Submission, tree: Tree) -> None:
        """Folded comments are asked for a hundred at a time, whichever stubs they belong to."""
        requests = 0
        while (folded := tree.folded(_PAGE)) or tree.continued():
            if (requests := requests + 1) > MOST_REQUESTS:
                raise SourceError(f"it needs more than {MOST_REQUESTS} requests")
            if folded:
                tree.unfold(folded, await self._more(asked, folded))
            elif comment := tree.continued():
                _, comments = await self._comments_page(f"/comments/{asked.id}/_/{comment}")
                tree.continue_below(comment, comments)

    async def _comments_page(self, path: str) -> tuple[list[Any], list[Any]]:
        match await self._praw.call(path, _COMMENTS):
            case [{"data": {"children": [_, *_] as heads}}, {"data": {"children": list(comments)}}]:
                return list(heads), comments
        raise SourceError("Reddit sent something other than a thread")

    async def _more(self, asked: Submission, folded: list[str]) -> list[Any]:
        form = {"link_id": f"t3_{asked.id}", "children": ",".join(folded), "sort": _COMMENTS["sort"]}
        match await self._praw.call("/api/morechildren/", form, "POST"):
            case {"json": {"data": {"things": list(things)}} as response} if not response.get("errors"):
                return things
        raise SourceError("Reddit did not send the folded comments")

    async def wiki(self, wiki: Wiki) -> Thread:
        if not (page := threads.wiki_page(wiki, row_of(await self._praw.call(wiki.path)))):
            raise SourceError("the wiki page is empty")
        return Thread([page], whole=True)

    async def live(self, live: Live) -> Thread:
        root = threads.live_root(live, row_of(await self._praw.call(f"/api/live/{live.id}/about/")))
        updates: dict[str, Post] = {}
        try:
            async for page in self._pages(f"/live/{live.id}", {}):
                posts = (threads.live_update(root, thing) for thing in page)
                updates |= {post.id: post for post in posts if post}
        except SourceError as error:
            self._note(f"{root.url} is partial: {error}")
            root = replace(root, hides_replies=True)
        whole = not root.hides_replies and len(updates) < _NEAR_LISTING_CAP
        return Thread([root, *reversed(updates.values())], whole)

    def search(self, query: Query, window: Window) -> AsyncIterator[Post]:
        orders = _SEARCH_ORDERS if query.words else _SUBREDDIT_ORDERS
        return Hits(window).in_turn(self._ordered(query, order, window) for order in orders)

    async def _ordered(self, query: Query, order: str, window: Window) -> AsyncIterator[Post]:
        path, parameters = _listing(query, order)
        found = 0
        try:
            async for page in self._pages(path, parameters | {"t": _period(window.since)}):
                posts = [post for thing in page if (post := threads.submission(thing))]
                found += len(page)
                for post in posts:
                    yield post
                if order == "new" and posts and not Window(since=window.since).holds(posts[-1].created_at):
                    return
        except Moved as moved:
            if moved.path.startswith("/subreddits/search"):
                raise SourceError(f"Reddit has no r/{'+'.join(query.subreddits)}") from None
            raise
        if order == "new" and found >= (_NEAR_SEARCH_CAP if query.words else _NEAR_LISTING_CAP):
            self._note(
                f"Reddit stopped after the newest {found} results, so older ones may be missing; "
                "its archives, which are used when no keys are set, can search by date"
            )

    async def _pages(self, path: str, parameters: dict[str, Any]) -> AsyncIterator[list[Any]]:
        after, visited = None, set()
        while after not in visited and len(visited) < MOST_REQUESTS:
            visited.add(after)
            listing = await self._praw.call(path, parameters | {"limit": _PAGE, "after": after})
            if fields.mapping(listing).get("kind") != "Listing":
                raise SourceError("Reddit sent something other than a list of posts")
            yield children(listing)
            if not (after := fields.text(row_of(listing).get("after"))) or not children(listing):
                return
        raise SourceError("Reddit's pages of results do not come to an end")


def _listing(query: Query, order: str) -> tuple[str, dict[str, Any]]:
    place = f"/r/{'+'.join(query.subreddits) or 'all'}"
    if not query.words:
        return f"{place}/{order}", {}
    # Reddit answers a bare URL with a redirect.
    is_url = query.words.startswith(("http://", "https://")) and " " not in query.words
    words = f'url:"{query.words}"' if is_url else query.words
    return f"{place}/search/", {"q": words, "sort": order, "restrict_sr": bool(query.subreddits)}


def _period(since: datetime | None) -> str:
    """Reddit has no date range, only periods that end now."""
    age = datetime.now(UTC) - since if since else timedelta.max
    return next((name for name, days in _PERIODS.items() if age < timedelta(days)), "all")


class Moved(SourceError):
    def __init__(self, path: str) -> None:
        super().__init__(f"Reddit redirects to {path} in place of sending data")
        self.path = path


class _Throttled(Exception):
    def __init__(self, headers: Mapping[str, str]) -> None:
        asked = (fields.count(headers.get(name)) for name in ("Retry-After", "X-Ratelimit-Reset"))
        self.seconds = next((seconds for seconds in asked if seconds is not None), _USUAL_WAIT)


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
            self._given_up = f"Reddit refused the keys (HTTP {status}); check them, or {_WITHOUT_KEYS}"
            return SourceError(self._given_up)
        is_page = response.content.lstrip().startswith(b"<")
        if is_page and status in (200, 403):
            return SourceError(f"Reddit is blocked: it sent a web page in place of data; {_WITHOUT_KEYS}")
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
