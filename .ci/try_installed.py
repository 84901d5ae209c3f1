"""Use an installed fstlang, with the extra `serve`, from an empty folder and with an empty cache."""

import http.client
import os
import re
import subprocess
import sysconfig
import tempfile
from pathlib import Path

import fstlang

PROGRAM = Path(sysconfig.get_path("scripts"), "fstlang")
PACKAGE = Path(fstlang.__file__).parent


def try_commands(folder: Path) -> None:
    def output(*arguments: str) -> str:
        return subprocess.check_output([PROGRAM, *arguments], cwd=folder, encoding="utf-8")

    assert output("parse", "english", "geese") == "geese\tgoose+N+PL\n"
    assert "(NP" in output("parse", "sentences", "she eats a red apple")
    (folder / "sheep.fstl").write_text('define Sheep = "ba" "a"+ "!"\n')
    output("draw", "sheep.fstl", "-o", "sheep.png")
    assert (folder / "sheep.png").read_bytes().startswith(b"\x89PNG")


def try_playground(folder: Path) -> None:
    static = PACKAGE / "apps" / "playground" / "static"
    with subprocess.Popen([PROGRAM, "serve", "--port", "0"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout and re.search(r"http://([\d.:]+)/", server.stdout.readline())
            assert address, "the playground did not start"
            connection = http.client.HTTPConnection(address[1], timeout=120)
            for path in [static / "index.html", static / "vendor" / "libraries.js", *static.rglob("*.*")]:
                connection.request("GET", f"/{path.relative_to(static).as_posix()}")
                assert connection.getresponse().read() == path.read_bytes(), path
        finally:
            server.terminate()


if __name__ == "__main__":
    assert PACKAGE.parent.samefile(sysconfig.get_path("platlib")), f"{PACKAGE} is a checkout, not an installation"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        os.environ["FSTLANG_CACHE"] = str(Path(name, "cache"))
        try_commands(Path(name))
        try_playground(Path(name))
    print(f"{PACKAGE} parses, draws and serves")
