"""Telling the requests that would act on an account, which must never be made with a login."""

import re
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit

from ...archive.http_messages import Request

_READING_METHODS = ("GET", "HEAD", "OPTIONS", "POST")  # pages read by POST too, as for GraphQL
_LOG_OUT = re.compile(
    r"(?:log|sign)(?:out|off)|endsession|abmelden|ausloggen|d[eé]connexion|cerrarsesi[oó]n|uitloggen|wyloguj"
)
_VERBS = {
    *("delete", "del", "destroy", "remove", "trash", "erase", "purge", "cancel", "revoke", "deactivate"),
    *("unsubscribe", "disconnect", "unpublish", "approve", "unapprove", "ban", "spam", "markread"),
    *("follow", "unfollow", "like", "unlike", "vote", "upvote", "downvote", "reblog"),
}
_OBJECTS = {"post", "entry", "page", "comment", "reply", "message", "item", "account", "user", "blog", "all"}
_ACTION_KEYS = ("action", "act", "do", "op", "cmd", "command", "mode", "task", "method", "func", "event", "a")
_NONCE_KEY = re.compile(r"nonce|[cx]srf|sesskey|authenticitytoken|securitytoken|formkey|formhash")
_ADMIN_FOLDERS = ("admin", "wpadmin", "administrator")
# What follows one of these folders, or a date, is a title and may be any word.
_BEFORE_A_TITLE = re.compile(
    r"/(?:tag(?:s|ged)?|categor(?:y|ies)|label|author|wiki|\d{4}(?:/\d\d){1,2})/[^/]*+", re.I
)
_PAGE_EXTENSIONS = ("", "php", "asp", "aspx", "jsp", "do", "action", "cgi", "pl", "cfm", "g", "htm", "html")
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]++|[A-Z]++")
_MOST_WORDS = 3  # a longer name is a post's slug, such as how-to-log-out-of-anything


def changes_state(request: Request) -> bool:
    """Whether it looks like logging out, deleting, unsubscribing or another action. Doubt counts as yes."""
    if request.method not in _READING_METHODS:
        return True
    url = urlsplit(request.url)
    query = parse_qsl(url.query, keep_blank_values=True)
    form = parse_qsl((request.body or b"").decode(errors="replace"))
    if any(_is_action_field(key, value) for key, value in (*query, *form)):
        return True
    *folders, last = _BEFORE_A_TITLE.sub("/", unquote(url.path)).split("/")
    name, _, extension = last.rpartition(".") if "." in last else (last, "", "")
    if extension.lower() not in _PAGE_EXTENSIONS:  # a file, such as the icon of a log-out button
        return False
    if any(_NONCE_KEY.search(_joined(key)) for key, _ in query):
        return True
    steps = [*folders, name]
    # Merely opening an editor may make a draft or lock a post. Public pages call the AJAX endpoints there.
    is_admin_page = any(_joined(step) in _ADMIN_FOLDERS for step in steps) and "ajax" not in name.lower()
    return is_admin_page or any(map(_is_action, steps))


def _is_action_field(key: str, value: str) -> bool:
    words = _words(value) if key.lower() in _ACTION_KEYS else []
    is_named = bool(_VERBS.intersection(words) or _LOG_OUT.search("".join(words)))
    # Some sites route by the query, as in index.php?route=account/logout.
    is_routed = key.lower() in ("route", "r", "page", "view") and _is_action(value.rpartition("/")[2])
    return is_named or is_routed or _is_action(key)


def _is_action(name: str) -> bool:
    words = _words(name)
    if len(words) > _MOST_WORDS:
        return False
    if any(_LOG_OUT.fullmatch(word) for word in (*words, *map("".join, pairwise(words)))):
        return True
    return bool(_VERBS.intersection(words)) and set(words) <= _VERBS | _OBJECTS


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _joined(name: str) -> str:
    return "".join(_words(name))
