"""Events of looking up domains."""

from ...core.events import SUMMARY, WARNING, Kind


class DomainEvent(Kind):
    LOOKED_UP = SUMMARY, "Looked up {count:#domain} by RDAP, and found the expiry of {dated}."
    EXPIRING = WARNING, "The domain {subject} is registered only until {expiry:%Y-%m-%d}."
    MORE_EXPIRING = WARNING, "{count:#more domain is|more domains are} near expiry; see the `sites` table."
    NO_INDEX = WARNING, "No domain was looked up: {cause:clause}. Check ranking.rdap_index."
    NOT_LOOKED_UP = WARNING, "{count:#domain} will be looked up in a later run: {cause:clause}."
