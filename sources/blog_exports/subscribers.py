"""Recognising a list of subscribers, which is never imported."""

import re

from ...core.decoding import ascii_part
from ..tabular import SEPARATORS
from .base import Member

_ADDRESS_COLUMNS = {"email", "e-mail", "email address", "email_address"}


def is_subscriber_list(member: Member) -> bool:
    """Whether it is a table of e-mail addresses, such as Substack and Ghost export beside the posts."""
    header, _, rest = ascii_part(member.head).partition("\n")
    names = {name.strip('" ') for name in re.split(f"[{SEPARATORS}]", header.lower())}
    return "@" in rest and bool(names & _ADDRESS_COLUMNS) and "url" not in names
