"""Passwords and access tokens in URLs and in the data of logins."""

import re
from collections.abc import Iterator
from hashlib import sha256
from urllib.parse import quote, unquote

REDACTED = "REDACTED"  # replaces a token, and leaves the URL valid

_LOGIN_MARKS = r"\w!$%&'()*+,.;=@^`{|}~\\\]-"
_PORT = r"\d++(?:[),;\]]|[^\x00-\x7f])"
_HOST = r"(?!v?\d++\.\d++(?:\.\d++)?(?![\w.])|sha\d++:)(?=[\w\[%])"  # not a version or digest
_LOGIN = re.compile(
    rf"""//(?<=[:="'(]//)(?P<login>[{_LOGIN_MARKS}]*+:(?!{_PORT})[:\[{_LOGIN_MARKS}]*@{_HOST}"""
    # Pasted passwords may hold / ? or #. This branch tells those from a port followed by a path.
    r"""|(?:[\w.@%+~-]++:(?!\d*+[/?#),;\]]|\d++[^\x00-\x7f]|[${]{0,2}+\w{0,20}port\b)"""
    r"""|(?!localhost)[\w-]++:\d*+[?#])"""
    rf"""(?![^\s@]{{0,200}}=[\w.+-]{{1,64}}+@)[^\s@<>"]{{1,200}}+(?<!/)@{_HOST})""",
    re.I,
)
# Placeholder passwords, as in a manual's example of a database URL.
_PLACEHOLDER = re.compile(r"(?i:(?:my|your)?_?(?:pass(?:word|wd)?|pwd))|\*+|x+|\$[A-Z_]+|\$?\{.+\}")
_ESCAPED_LOGIN = re.compile(
    r"(%2F%2F)(?>(?:(?!%2F|%3[AF])[\w.%+~-])*)%3A(?:(?!%2F|%3F)[\w.%+~!*-])*%40", re.I
)
# A login with no scheme. It needs a path after the host, or "email:ann@example.org" would match.
_TYPED_LOGIN = re.compile(
    rf"""(?<![^\s“"'(])(?!mailto:)[\w.-]++:[^\s/@]{{1,200}}+@{_HOST}(?=[\w.-]++(?::\d+)?/(?![\w.+-]++@))"""
)
# Code hosts and feed services take a token as the user's name.
_USER = re.compile(r"(https?://)[\w%+~-]++@(?=[\w\[])", re.I)

_QUERY = re.compile(r"""(?:\?|#(?=[\w.%\[\]&/!-]{1,200}+=)|;(?=\w{0,9}s(?:ession)?id=))[^\s<>"]++""", re.I)
_PARAMETER = re.compile(r"""(?<=[?&;#])([\w.%\[\]-]{1,64}+)=([^\s?&;#<>"'“”\\()\[\]]+)(?<![.,:!…])(?!:?//)""")
_MEMBER = re.compile(r'("([\w.-]{1,64}+)"\s{0,9}+:\s{0,9}+")([^"\\]{1,9999}+(?:\\/[^"\\]{0,999}+){0,99})"')
_FORM_FIELD = re.compile(
    r'(?:^|&)([\w.%$:\[\]-]{1,300}+)=|[{,]\s{0,99}+"([\w.-]{1,64}+)"| name="([^"]{1,300}+)"'
)
_SECRET_NAME = re.compile(
    r"(?!.*(?:page|next|prev|continuation|pagination|cursor|resumption)).*token"
    r"|.*(?:secret|password|passwd|signature|credentials?|sess(?:ion)?id|accesskeyid|jwt)"
    r"|.*(?:api|app|access|auth|secret|private|session|subscription|license|consumer|feed|resource)key"
    r"|sig|auth|authorization|bearer|pwd|passcode|hmac|rlkey|tokenid|(?:auth|access|unlockedarticle)code"
    r"|aspsessionid[a-z]*|oauthverifier|samlresponse"
)
_PASSWORD_FIELD = re.compile(r"(?:user|login)?(?:pass|pw)\d?|.{0,300}(?:passw|pwd).{0,64}")
_GRANT = re.compile(r"(?:access|refresh|id|auth|session)token|apikey|clientsecret")
# These parameters may also hold an author, a shelfmark or a currency, which _LABEL matches.
_ORDINARY_NAME = re.compile(r"token|auth|sig|signature|sessionid")
_LABEL = re.compile(r"[A-Z][a-z]{1,11}|[A-Z]{2,5}(?:-\d{1,6})?|\d{1,4}")
# These parameters often hold an article, a sitting of parliament or a country, so only random values count.
_AMBIGUOUS_NAME = re.compile(r"key|code|sid|session|ticket|pass|pw|appid|otp")
_SHORTEST_RANDOM = 16
_MOST_NESTED = 8


def logins_in(text: str) -> set[str]:
    """The logins in the text's URLs, each as `name:password@`."""
    return {found["login"] for found in _LOGIN.finditer(text) if not _is_example(found)}


def without_logins(text: str) -> str:
    if "@" in text:
        text = _LOGIN.sub(lambda found: found[0] if _is_example(found) else "//", text)
    return _ESCAPED_LOGIN.sub(r"\1", text) if "%40" in text else text


def without_tokens(text: str, depth: int = 0) -> str:
    def parameter(found: re.Match[str]) -> str:
        name, value = found.groups()
        if _is_token(name, value):
            return f"{name}={_mask_of(value)}"
        inner = unquote(value)  # it may be a URL itself
        masked = without_tokens(inner, depth + 1) if inner != value and depth < _MOST_NESTED else inner
        return found[0] if masked == inner else f"{name}={quote(masked, safe='')}"

    if "@" in text:
        text = _TYPED_LOGIN.sub("", _USER.sub(r"\1", text))
    return _QUERY.sub(lambda query: _PARAMETER.sub(parameter, query[0]), text) if "=" in text else text


def tokens_of(url: str, depth: int = 0) -> Iterator[str]:
    """The URL's tokens, as strings to search for in a page that holds the URL or builds it by script."""
    for name, value in _PARAMETER.findall(url):
        if _is_token(name, value):
            longest = max(re.findall(r"[\w-]+", unquote(value)), key=len, default="")
            yield longest if _looks_random(longest) else f"{name}={value}"
        elif (inner := unquote(value)) != value and depth < _MOST_NESTED:
            yield from tokens_of(inner, depth + 1)


def json_without_tokens(source: str) -> str:
    """Mask tokens such as those of a login response. The rest of the JSON is left byte for byte."""

    def member(found: re.Match[str]) -> str:
        start, name, value = found.groups()
        # A translation or a word list has such names too, with words as their values.
        is_granted = _GRANT.fullmatch(name := _plain(name)) and not _LABEL.fullmatch(value)
        is_secret = is_granted or (_SECRET_NAME.fullmatch(name) and _looks_random(value))
        is_token = is_secret and value.isascii() and " " not in value
        return f'{start}{_mask_of(value)}"' if is_token else found[0]

    return _MEMBER.sub(member, source)


def is_login_form(body: str) -> bool:
    """Whether a request's body, as a form or as JSON, has a field for a password or a token."""
    names = (_plain(found[found.lastindex or 0]) for found in _FORM_FIELD.finditer(body))
    return any(_SECRET_NAME.fullmatch(name) or _PASSWORD_FIELD.fullmatch(name) for name in names)


def _is_example(login: re.Match[str]) -> bool:
    scheme = login.string[max(login.start() - 6, 0) : login.start()].lower()
    password = login["login"].partition(":")[2][:-1]
    return not scheme.endswith(("http:", "https:", "ftp:")) and bool(_PLACEHOLDER.fullmatch(password))


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unquote(name).lower())


def _is_token(name: str, value: str) -> bool:
    if _AMBIGUOUS_NAME.fullmatch(name := _plain(name)):
        return _looks_random(value)
    is_label = _ORDINARY_NAME.fullmatch(name) and _LABEL.fullmatch(value)
    return bool(_SECRET_NAME.fullmatch(name)) and not is_label


def _mask_of(token: str) -> str:
    """A short hash keeps two URLs distinct. A token that could be guessed from it gets none."""
    if token.startswith(REDACTED):
        return token
    return f"{REDACTED}-{sha256(ascii(token).encode()).hexdigest()[:6]}" if _looks_random(token) else REDACTED


def _looks_random(value: str) -> bool:
    """Long, and not made of words and numbers."""
    parts = re.findall(r"[^\W_]+", unquote(value))
    return len(value) >= _SHORTEST_RANDOM and not all(part.isalpha() or part.isdigit() for part in parts)
