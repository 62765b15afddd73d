"""A real `askback serve`, in a process of its own, on a free port of loopback."""

import subprocess
import sys
import time
from contextlib import closing

import httpx

from askback import Speaker
from askback.ledger.sql import Ledger
from askback.server.tokens import Tokens

PATIENCE = 300  # seconds: a first run compiles the kernels


class Server:
    def __init__(self, location, *options):
        self.location = str(location)
        command = [sys.executable, "-m", "askback", "serve", self.location, "--port", "0", *(options or ["--no-train"])]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().removeprefix("Serving on ").strip()
        self._clients = []
        assert self.url, "the server did not start"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)

    def token(self, name, role):
        with closing(Ledger(self.location, create=False, exact_names=False)) as ledger:
            return Tokens(ledger).issue(Speaker(name, role))

    def client(self, name=None, role=None):
        headers = {"Authorization": f"Bearer {self.token(name, role)}"} if name else {}
        self._clients.append(Client(base_url=self.url, headers=headers, timeout=PATIENCE, trust_env=False))
        return self._clients[-1]


class Client(httpx.Client):
    """`read` and `call` give the JSON of a call that must succeed."""

    def read(self, path, **query):
        return _json(self.get(f"/api/{path}", params=query))

    def call(self, path, **body):
        return _json(self.post(f"/api/{path}", json=body))

    def facts(self, **query):
        return [tuple(fact.values()) for fact in self.read("facts", **query)["items"]]

    def conversation(self):
        path = f"conversations/{self.call('conversations')['id']}"
        return lambda text: self.call(f"{path}/say", text=text)

    def upload(self, name, content, **options):
        return _json(self.post("/api/load", params={"name": name, **options}, content=content))

    def finished(self, job):
        return eventually(lambda: (now := self.read(f"jobs/{job['id']}"))["state"] in ("done", "failed") and now)


def eventually(check):
    deadline = time.monotonic() + PATIENCE
    while not (found := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def _json(response):
    assert response.is_success, f"{response.status_code}: {response.text}"
    return response.json() if response.content else None
