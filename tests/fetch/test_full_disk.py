import subprocess
import sys

import pytest

ROOM = 1_100_000  # more than a body may take in memory

ASKING = """
import errno, gc, resource, sys
from pathlib import Path
from seedloft.fetch.client import Client, run_to_end
from seedloft.archive.http_messages import Request
from seedloft.core.settings import FetchSettings

async def ask():
    client = Client(FetchSettings(), Path(sys.argv[1]))
    try:
        await client.request(Request("http://blog.example/large"))
    except OSError as error:
        print(errno.errorcode[error.errno])
    await client.close()

resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
run_to_end(ask())
gc.collect()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
def test_a_body_with_no_room_raises_once_and_prints_nothing(web, tmp_path):
    def in_small_chunks(request):  # so that some are still in the file's buffer when the room runs out
        chunks = (b"64\r\n" + b"x" * 100 + b"\r\n") * (ROOM // 90)
        request.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks + b"0\r\n\r\n")

    web.fallback = in_small_chunks
    asked = subprocess.run(
        [sys.executable, "-c", ASKING, tmp_path, str(ROOM)], capture_output=True, text=True
    )
    assert (asked.stdout, asked.stderr) == ("EFBIG\n", "")
