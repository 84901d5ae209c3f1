import http.client
import json
import re
import shutil
import signal
import subprocess
from contextlib import closing, contextmanager

import pytest
from support import FSTLANG, need_module, need_tools


class Server:
    """`fstlang serve`, in a process of its own."""

    def __init__(self, folder, process):
        self.folder, self.process = folder, process
        self.address, port, self.key = re.search(
            r"(http://127.0.0.1:(\d+)/#key=(\S+))", process.stdout.readline()
        ).groups()
        self.port = int(port)

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def send(self, connection, path, body=None, **headers):
        usual = {"Content-Type": "application/json", "X-Key": self.key}
        headers = usual | {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, headers)

    def request(self, path, body=None, **headers):
        with closing(self.connect()) as connection:
            self.send(connection, path, body, **headers)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def ask(self, job, key=None, **fields):
        return json.loads(self.request(f"/api/{job}", json.dumps(fields), X_Key=self.key if key is None else key)[1])

    def ask_about(self, source, job="compile", **fields):
        return self.ask(job, stages=["new:untitled.fstl"], edits={"new:untitled.fstl": source}, **fields)


@contextmanager
def _serving(folder, *options):
    need_module("starlette"), need_module("uvicorn")
    # A Python file in the folder must not stand in for a module, here as with the installed command.
    command = [FSTLANG[0], "-P", *FSTLANG[1:], "serve", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Server(folder, process)
        finally:
            process.send_signal(signal.SIGINT)
            try:
                _, errors = process.communicate(timeout=30)
            finally:
                process.kill()
    assert "Traceback" not in errors, errors


@pytest.fixture(scope="session")
def serving():
    return _serving


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playground") / "served"
    folder.mkdir()
    (folder / "numpy.py").write_text("raise SystemExit('a file in the folder was run')")
    with _serving(folder) as running:
        yield running


@pytest.fixture(scope="module")  # its event loop must be gone before other tests start theirs
def browser():
    need_tools("chromium")
    with need_module("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
