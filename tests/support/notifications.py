"""A webhook and a mail server on loopback, which keep what they are sent."""

import json
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from support.flows import free_port
from support.server import Reply

TOKEN, PASSWORD = "t0ken-5f1c9a7e3b", "pa55-7d2e4c"


class Webhook:
    def __init__(self, site, name="hook"):
        self.url = f"json://127.0.0.1:{site.server_port}/{name}/{TOKEN}"
        self.status, self._received = 200, []
        site.pages[f"/{name}/{TOKEN}"] = self._take

    def _take(self, request):
        if self.status == 200:
            self._received.append(json.loads(request.body))
        return Reply(request.path, self.status)

    def news(self):
        """The messages since the last call."""
        news, self._received = self._received, []
        return news

    def headlines(self):
        return [message["title"].partition(": ")[2] for message in self.news()]


class Mailbox:
    def __init__(self):
        self.port, self.mails = free_port(), []
        self.url = f"mailto://ann:{PASSWORD}@127.0.0.1:{self.port}?from=loft@mill.example&to=bo@mill.example"

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@contextmanager
def mail_server():
    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    box = Mailbox()
    server = Controller(
        box, "127.0.0.1", box.port, authenticator=check, auth_require_tls=False, ready_timeout=60
    )
    server.start()
    try:
        yield box
    finally:
        server.stop()
