import subprocess
import sys
import threading
from contextlib import suppress

import pytest

HOSTS = 40

ASKING_ALL = """
import resource, sys
from pathlib import Path
from seedloft.fetch.client import Client, all_of, run_to_end
from seedloft.archive.http_messages import Request
from seedloft.core.settings import FetchSettings

async def ask_all():
    client = Client(FetchSettings(), Path(sys.argv[1]))

    async def ask(number):
        print((await client.request(Request(f"http://blog{number}.example/"))).head.status)

    await all_of(map(ask, range(int(sys.argv[2]))))
    await client.close()

resource.setrlimit(resource.RLIMIT_NOFILE, (48, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
run_to_end(ask_all())
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such limit")
def test_many_hosts_are_asked_at_once_under_a_low_limit_on_open_files(web, tmp_path):
    everyone = threading.Barrier(HOSTS)

    def respond(request):
        with suppress(threading.BrokenBarrierError):
            everyone.wait(60)
        return "<p>Here.</p>"

    web.fallback = respond
    command = [sys.executable, "-c", ASKING_ALL, tmp_path, str(HOSTS)]
    asked = subprocess.run(command, capture_output=True, text=True, check=False)
    assert asked.stdout.split() == ["200"] * HOSTS, asked.stderr
    assert not everyone.broken
