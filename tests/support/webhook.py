"""A chat server's webhook on loopback."""

import json

import pytest

from tests.support.server import Handler, Mirror
from tests.support.world import DAY

SECRET = "s3cr3t-path"


class Hook(Handler):
    def do_POST(self):
        self.target = self.path
        body = self.rfile.read(int(self.headers["Content-Length"]))
        assert self.headers["Content-Type"] == "application/json"
        status = self.server.statuses.pop(0) if self.server.statuses else 200
        if status == 200:
            self.server.received.append(json.loads(body))
        if status != "drop":
            self.send(status, b"ok", self.server.reply_headers)


class Webhook(Mirror):
    """`statuses` are played once each, and then every message is taken."""

    def __init__(self):
        super().__init__({}, DAY)
        self.RequestHandlerClass = Hook
        self.statuses, self.received, self.reply_headers = [], [], {}
        self.address = f"{self.url}/hooks/{SECRET}/"
        self.pauses = []

    def pause(self, seconds):
        """Notes how many messages had come before a pause, and spares the test the wait."""
        self.pauses.append((len(self.received), seconds))

    def texts(self):
        """Those since the last call."""
        taken, self.received = self.received, []
        assert all(list(message) == ["text"] for message in taken)
        return [message["text"] for message in taken]


@pytest.fixture
def webhook(monkeypatch):
    with Webhook() as server:
        monkeypatch.setattr("tracker.notify.webhook.sleep", server.pause)
        yield server


@pytest.fixture
def no_site(monkeypatch):
    """For tests that update many times, and read no page."""
    monkeypatch.setattr("tracker.update.build", lambda *_: None)


def files_holding(folder, text):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in paths if text.encode() in path.read_bytes()]
