"""Install fstlang in each way that users do, in clean environments outside the checkout, and use it.

Usage: python3 .ci/check_install.py [STEP]...

  build   an sdist, and a wheel from it, in dist/, with the oldest build tools that we declare
  wheel   that wheel holds the right files, and works with the newest dependencies
  lowest  it passes the tests of each dependency's users, with the oldest dependencies that we declare
  git     pip installs the last commit, with the newest build tools
"""

import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
EXTRAS = ("cluster", "lsp", "notebook", "repl", "serve", "svm", "xlsx")
TEST_TOOLS = ("babi", "hypothesis", "ipykernel", "nbclient", "nltk", "pytest", "pytest-lsp")
TESTS = (
    "test_docs.py",
    "editing",
    "fst/test_networkx.py",
    "base",
    "apps/cluster",
    "apps/lsp",
    "apps/repl",
    "apps/test_notebook.py",
    "apps/playground/test_server.py",
)


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        venv.create(folder / "venv", with_pip=True)
        self.python = folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"

    def run(self, *arguments: str | Path) -> None:
        if subprocess.run([self.python, *arguments], cwd=self.folder).returncode:
            sys.exit(f"failed: python {' '.join(map(str, arguments))}")

    def install(self, *requirements: str) -> None:
        self.run("-m", "pip", "install", "--quiet", "--no-compile", *requirements)

    def try_fstlang(self) -> None:
        self.run(ROOT / ".ci" / "try_installed.py")


def oldest(requirements: list[str]) -> list[str]:
    return [requirement.replace(">=", "==") for requirement in requirements]


def built_wheel() -> Path:
    return max(DIST.glob("*.whl"), key=os.path.getmtime, default=None) or sys.exit("run the step `build` first")


def files_to_ship() -> set[str]:
    """Each tracked file of the package and its data, but a compiled kernel in place of its sources."""
    listing = subprocess.check_output(["git", "ls-files", "-z", "fstlang", "grammars", "lexicons"], cwd=ROOT, text=True)
    paths = [PurePosixPath("fstlang", name.removeprefix("fstlang/")) for name in listing.split("\0") if name]
    return {str(path).replace(".pyx", ".so") for path in paths if path.suffix not in (".pxd", ".sh")}


def build(environment: Environment) -> None:
    environment.install("build", *oldest(SETTINGS["build-system"]["requires"]))
    environment.run("-m", "build", "--no-isolation", "--outdir", DIST, ROOT)


def wheel(environment: Environment) -> None:
    with zipfile.ZipFile(built_wheel()) as archive:
        names = [name for name in archive.namelist() if ".dist-info/" not in name]
    held = {name.partition(".")[0] + ".so" if name.endswith((".so", ".pyd")) else name for name in names}
    if held != (wanted := files_to_ship()):
        sys.exit(f"missing from the wheel: {sorted(wanted - held)}\nstray in the wheel: {sorted(held - wanted)}")
    environment.install(f"{built_wheel()}[serve]")
    environment.try_fstlang()


def lowest(environment: Environment) -> None:
    project = SETTINGS["project"]
    declared = [*project["dependencies"], *(r for extra in EXTRAS for r in project["optional-dependencies"][extra])]
    environment.install(str(built_wheel()), *oldest(declared), *TEST_TOOLS)
    environment.try_fstlang()
    # The tests run beside a copy of all but the package, so that they import the installed one.
    copy = environment.folder / "copy"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "dist", "fstlang", "*.egg-info"))
    environment.run("-m", "pytest", "--quiet", *(copy / "tests" / name for name in TESTS))


def git(environment: Environment) -> None:
    environment.install(f"git+{ROOT.as_uri()}", *SETTINGS["project"]["optional-dependencies"]["serve"])
    environment.try_fstlang()


def main(names: list[str]) -> None:
    steps = {step.__name__: step for step in (build, wheel, lowest, git)}
    if not set(names) <= steps.keys():
        sys.exit(__doc__)
    for name in names or steps:
        with tempfile.TemporaryDirectory(prefix="fstlang-") as folder:
            steps[name](Environment(Path(folder)))
        print(f"passed: {name}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
