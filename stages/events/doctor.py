"""What `doctor` finds. Each kind has a state, what was found, and what to do about it."""

from enum import StrEnum

from ...core.events import SUMMARY, WARNING, Kind


class State(StrEnum):
    """`doctor --json` prints the values."""

    OK = "ok"
    LIMITED = "limited"
    FAILED = "failed"
    OFF = "off"
    UNKNOWN = "unknown"


OK, LIMITED, FAILED, OFF, UNKNOWN = State

_ASK_IT = "ask your IT desk"
_SET_PROXY = "set HTTPS_PROXY and HTTP_PROXY to its address, as in http://proxy.example.edu:3128"
_ESCAPE = "In a password, write @ as %40, / as %2F, # as %23, ? as %3F, % as %25 and a space as %20."
_PEM_FILE = (
    "a PEM file with your institution's root certificate and the public ones, and set both SSL_CERT_FILE and "
    "REQUESTS_CA_BUNDLE to its full path"
)
_SET_CLOCK = "In the system's settings, have the date, time and time zone set automatically."
_SIGN_IN = "If this network has a sign-in page, as hotels and guest Wi-Fi do, sign in with your browser."
_LATER = "The fault is most likely the service's, so try again later."
_BROWSER_LOSS = "Until then, harvest and capture with --render never."


class DoctorEvent(Kind):
    """The last line of an event is its remedy, which may be empty."""

    def __init__(self, state: State, found: str, remedy: str = "") -> None:
        super().__init__(WARNING if state in (LIMITED, FAILED) else SUMMARY, f"{found}\n{remedy}")
        self.state = state

    SETTINGS = OK, "{path} has no mistakes."
    DEFAULTS = OK, "No collection was named, so the defaults are used."
    BAD_SETTINGS = FAILED, "{cause}", "Mend that, and run doctor again. Its other checks used the defaults."
    CONTACT = OK, "Services are told to reach you at {contact}."
    NO_CONTACT = (
        LIMITED,
        "None is set, so Wikipedia allows 10 requests a minute in place of 200.",
        'Under [fetch] in {path}, put contact = "you@example.org". Every site that is asked will see it.',
    )
    COOKIES = OK, "{path} has cookies for {count:#site}."
    COOKIES_EXPIRED = (
        FAILED,
        "The cookies in {path} have all expired.",
        "Log in with your browser, and export its cookies again.",
    )

    DISK = OK, "{free} is free in {path}. It can be written to, and file locks work."
    DISK_LOW = (
        LIMITED,
        "Only {free} is free in {path}. Captures can take gigabytes.",
        "Free some space, or keep the collection on a larger disk.",
    )
    DISK_FULL = (
        FAILED,
        "There is no room in {path}.",
        "Free some space, or keep the collection on a larger disk.",
    )
    NOT_WRITABLE = (
        FAILED,
        "You may not write to {path}.",
        "Ask its owner for permission, or keep the collection in a folder of your own.",
    )
    NO_LOCKS = (
        FAILED,
        "File locks do not work in {path} ({cause}), so two commands could damage a collection.",
        f"Keep the collection on this machine's own disk, or {_ASK_IT} to switch on locking for this drive.",
    )

    BROWSER = OK, "{path} starts and shows a page."
    BROWSER_OFF = OFF, "It is switched off, so pages that scripts draw are not rendered."
    NO_BROWSER = (
        LIMITED,
        "None was found, so pages that scripts draw cannot be archived whole.",
        "Install Chrome, Edge or Chromium. If you have one, give its path in fetch.browser.",
    )
    BROWSER_FAILED = FAILED, "{cause}", _BROWSER_LOSS
    BROWSER_HUNG = (
        FAILED,
        "It showed no page within {seconds:g} seconds.",
        f"Try again when the machine is less busy, or name another browser in fetch.browser. {_BROWSER_LOSS}",
    )

    TARGETS = OK, "They go to {names:and}.", "To try them, add --send-test."
    NO_TARGETS = (
        OFF,
        "Nobody is told when an unattended run fails.",
        "To be told by mail or webhook, put an Apprise URL in SEEDLOFT_NOTIFY or notify.targets.",
    )
    TEST_SENT = OK, "A test message went to {name}. See that it arrives."
    TEST_FAILED = (
        FAILED,
        "The test message to {name} was not delivered: {cause:clause}.",
        "Check its server, login and token in SEEDLOFT_NOTIFY or notify.targets.",
    )
    NO_TEST = FAILED, "There is nowhere to send a test message.", "Set SEEDLOFT_NOTIFY or notify.targets."

    MISTAKE = FAILED, "{cause}"  # an error of Seedloft's, which has its own remedy
    HUNG = (
        FAILED,
        "Its check did not end within {seconds:g} seconds.",
        "Try again when the machine is less busy, and see that any network drive is connected.",
    )
    OWN_FAULT = FAILED, "Seedloft met a fault of its own ({cause}).", "Please report it."

    DIRECT = OK, "None is set, so requests go straight to the internet."
    PROXY = OK, "Requests go through {proxy}, from {variable}."
    PROXY_FOR_HTTPS_ONLY = (
        LIMITED,
        "Requests for https go through {proxy}, from {variable}, but those for plain http have no proxy.",
        "Set HTTP_PROXY to the same address, or many older pages may be out of reach.",
    )
    PROXY_MISTYPED = (
        FAILED,
        "{variable} is not a proxy's address: {mistake}.",
        f"Write it as http://HOST:PORT, or as http://NAME:PASSWORD@HOST:PORT. {_ESCAPE}",
    )
    PROXY_UNREACHABLE = (
        FAILED,
        "{proxy}, from {variable}, cannot be reached.",
        "Check its name and port. If it is your institution's, connect to its network or VPN; elsewhere, "
        "remove it from {variable}.",
    )
    PROXY_WANTS_LOGIN = (
        FAILED,
        "{proxy}, from {variable}, wants a user name and password.",
        f"Set HTTPS_PROXY and HTTP_PROXY to http://NAME:PASSWORD@HOST:PORT. {_ESCAPE}",
    )
    PROXY_REFUSES_LOGIN = (
        FAILED,
        "{proxy} refuses the user name and password in {variable}.",
        f"Check them. {_ESCAPE} If they are right, {_ASK_IT} whether the proxy takes Basic authentication.",
    )
    PROXY_FORBIDS = (
        FAILED,
        "{proxy}, from {variable}, forbids {hosts:and}.",
        "Ask whoever runs the proxy to allow these hosts, or work on another network.",
    )
    PROXY_CUT_OFF = (
        FAILED,
        "No service answers through {proxy}, from {variable} ({cause}).",
        f"Check that its name and port are those of your proxy for https. If they are, {_ASK_IT} why it "
        "does not reach the internet.",
    )
    PROXY_MISNAMED = (
        FAILED,
        "No service answers ({cause}). {variable} is set, but Seedloft reads HTTPS_PROXY for https.",
        "Set both HTTPS_PROXY and HTTP_PROXY to the proxy's address.",
    )
    PROXY_BYPASSED = (
        FAILED,
        "No service answers ({cause}). A proxy is set, but NO_PROXY keeps the requests from it.",
        "In NO_PROXY, leave only your institution's own hosts.",
    )
    NO_NETWORK = (
        FAILED,
        "No service answers ({cause}).",
        f"Check that a web page opens in your browser. If it does, this network may need a proxy: {_ASK_IT}, "
        f"and {_SET_PROXY}.",
    )
    INTERCEPTED = (
        FAILED,
        "Something on this network answers in place of the services: {cause}.",
        f"{_SIGN_IN} Otherwise a filter is blocking them: {_ASK_IT} to allow {{hosts:and}}.",
    )

    TRUSTED = OK, "The services' certificates are trusted, by {authorities}."
    NO_CERTIFICATES = (
        FAILED,
        "No certificates can be read from {authorities}, so no https request can be made.",
        "Correct the path in SSL_CERT_FILE, or unset it to use the system's certificates. The file must be "
        "PEM text, with the line BEGIN CERTIFICATE: on Windows, export it as Base-64.",
    )
    UNTRUSTED = (
        FAILED,
        "The certificates of {count:#service} are not trusted by {authorities} ({cause}). Most likely this "
        "network inspects https, and signs with its own certificate.",
        f"{_SIGN_IN} Otherwise {_ASK_IT} for {_PEM_FILE}.",
    )
    CLOCK = OK, "It agrees with the services' clocks."
    CLOCK_OFF = LIMITED, "It is {skew}, so captures would be dated wrongly.", _SET_CLOCK
    CLOCK_WRONG = FAILED, "It is {skew}, so the services' certificates seem out of date.", _SET_CLOCK

    WORKS = OK, "It answers{how}."
    CURRENT = OK, "Its data reaches {newest}."
    BEHIND = LIMITED, "It answers, but its data ends at {newest}, {age} ago.", "Collect again in a few days."
    FROZEN = (
        FAILED,
        "It answers, but its data ends on {newest:%Y-%m-%d}, {age} ago.",
        "Nothing: only those who run it can mend it. Later posts must come from the other services.",
    )
    IN_PART = LIMITED, "It works in part: {note:clause}."
    NOT_SET_UP = OFF, "It is not asked: {cause:clause}."
    NOT_CHECKED = UNKNOWN, "{names:and} could not be checked, because of the fault under {because}."
    NEEDS_LOGIN = FAILED, "{cause:clause}.", "Set those variables, or collect without it."
    LOGIN_FAILED = FAILED, "{cause:clause}.", "Correct the login, or unset {variables:and} to do without it."
    BOT_CHECK = (
        FAILED,
        "{host} asks for proof of a human{title}, which Seedloft never works around.",
        "Try again later, or from another network. VPNs and cloud servers are asked most often.{other}",
    )
    WEB_PAGE = (
        FAILED,
        "{host} gave a web page{title} in place of data (HTTP {status}).",
        f"Open https://{{host}}/ in your browser. If your network blocks it, {_ASK_IT} to allow it; "
        "otherwise try again later.{other}",
    )
    RATE_LIMITED = (
        FAILED,
        "{host} says that your network has asked too often (HTTP 429).",
        "Wait an hour. Others who share your network's address count against the same limit.{other}",
    )
    BAD_CERTIFICATE = (
        FAILED,
        "The certificate of {host} is not trusted ({fault}).",
        f"If the server is your institution's, {_ASK_IT} for {_PEM_FILE}. "
        "Otherwise try again later.{other}",
    )
    TOO_SLOW = FAILED, "It did not answer in time.", _LATER + "{other}"
    REFUSED = (
        FAILED,
        "{cause:clause}.",
        f"Try from another network. If it works there, {_ASK_IT} whether your network blocks it.{{other}}",
    )
    DOWN = FAILED, "{cause:clause}.", _LATER + "{other}"
    UNREACHABLE = (
        FAILED,
        "{host} cannot be reached ({fault}).",
        f"Try again later. If that does not help, {_ASK_IT} whether your network blocks it.{{other}}",
    )
    OWN_CLIENT = (
        FAILED,
        "{cause:clause}.",
        "Try again later. If you have set SSL_CERT_FILE, set REQUESTS_CA_BUNDLE to the same file, "
        "since this login reads only that.",
    )


def other_server(setting: str) -> str:
    return f' In {setting} you can name another server, or "" for none.' if setting else ""


class DoctorSummary(Kind):
    USABLE = SUMMARY, "Seedloft can collect from this machine, through {names:and}."
    UNUSABLE = SUMMARY, "Seedloft cannot collect yet. Begin with what is said under {names:and}."
    NOTHING_ON = SUMMARY, "Seedloft cannot collect, since no service to collect from works."
