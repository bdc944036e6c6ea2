"""WARC records made by hand, in the manner of other crawlers."""

import gzip
from base64 import b32encode
from hashlib import sha1, sha256
from uuid import uuid4


def base32(data):
    return f"sha1:{b32encode(sha1(data).digest()).decode()}"


def hexadecimal(data):
    return f"sha256:{sha256(data).hexdigest()}"


def record(kind, url, block=b"", *, version="1.0", digest=base32, **fields):
    """`Refers_To="…"` gives WARC-Refers-To, and None leaves a field out."""
    defaults = {"Record_ID": f"<urn:uuid:{uuid4()}>", "Date": "2021-03-04T05:06:07Z"}
    fields = {"Type": kind, "Target_URI": url, **defaults, "Block_Digest": digest(block), **fields}
    lines = [f"WARC-{name.replace('_', '-')}: {value}" for name, value in fields.items() if value]
    header = "\r\n".join([f"WARC/{version}", *lines, f"Content-Length: {len(block)}", "", ""])
    return header.encode() + block + b"\r\n\r\n"


def head(content_type="text/html", status="200 OK", *more):
    return "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {content_type}", *more, "", ""]).encode()


def body_of(page):
    return getattr(page, "body", page).encode()


def response(url, page, *, digest=base32, **fields):
    """`page` is text, or a Reply."""
    block = head(getattr(page, "content_type", "text/html")) + body_of(page)
    return record("response", url, block, digest=digest, **{"Payload_Digest": digest(body_of(page))} | fields)


def by_record(records):
    return b"".join(gzip.compress(one, mtime=0) for one in records)


def resource(url, page, **fields):
    """As warcit writes a file: with no HTTP head."""
    kind = getattr(page, "content_type", "text/html")
    written = record("resource", url, body_of(page), **fields)
    return written.replace(b"Content-Length:", f"Content-Type: {kind}\r\nContent-Length:".encode(), 1)


def arc_record(url, block, kind="text/html", date="20040506070809", version=1):
    more = " 200 - - 0 crawl.arc" if version == 2 else ""
    return f"{url} 192.0.2.7 {date} {kind}{more} {len(block)}\n".encode() + block + b"\n"


def arc_records(pages, version=1):
    """The version block, and then a response for each URL."""
    about = f"{version} 0 Weir\nURL IP-address Archive-date Content-type Archive-length\n".encode()
    blocks = {url: head(getattr(p, "content_type", "text/html")) + body_of(p) for url, p in pages.items()}
    responses = (arc_record(url, block, version=version) for url, block in blocks.items())
    return [arc_record("filedesc://crawl.arc", about, "text/plain", version=version), *responses]
