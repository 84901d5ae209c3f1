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


class Page:
    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def settle(self):
        self.wait_for_selector("body[aria-busy=false]")

    def choose(self, menu, value):
        self.select_option(menu, value)
        self.settle()

    def write(self, source):
        self.click(".cm-content")
        self.keyboard.press("Control+a")
        self.keyboard.insert_text(source)
        self.wait_for_selector("#tabs .edited")
        self.settle()

    def try_input(self, text):
        self.fill("#word", text)
        self.settle()

    def press_button(self, selector):
        self.click(selector)
        self.settle()

    def texts(self, selector):
        return self.locator(selector).all_text_contents()

    def left_of(self, selector):
        return [found.bounding_box()["x"] for found in self.locator(selector).all()]


@pytest.fixture(scope="session")
def watched():
    """Makes a `Page` that records in a list what no test should cause."""

    def watch(page, faults):
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.accept()))
        own = ("http://127.0.0.1:", "blob:")
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        return Page(page)

    return watch
