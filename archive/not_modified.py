"""A 304 answer as the fields of a revisit record with no block, which is how Heritrix writes one."""

from collections.abc import Callable

from .http_messages import HttpHeaders

_FIELDS = {"ETag": "WARC-Etag", "Last-Modified": "WARC-Last-Modified"}


def validator_fields(head: HttpHeaders) -> dict[str, str]:
    stated = {field: head.get(header) for header, field in _FIELDS.items()}
    return {field: value for field, value in stated.items() if value and value.isprintable()}


def not_modified_head(field: Callable[[str], str | None]) -> HttpHeaders:
    lines = [f"{header}: {value}" for header, name in _FIELDS.items() if (value := field(name))]
    return HttpHeaders("\r\n".join(["HTTP/1.1 304", *lines]).encode())
