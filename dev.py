"""Run a command in this checkout's own environment, which is made or brought up to date first.

Usage: python3 dev.py fstlang parse english geese
       python3 dev.py pytest
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run_if_changed(step: str, inputs: list[Path], arguments: list[str]) -> None:
    stamp = ENVIRONMENT / f"{step}.stamp"
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(inputs))).hexdigest()
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"dev.py: {step}...", file=sys.stderr)
        if subprocess.run([PROGRAMS / "python", *arguments], cwd=ROOT, stdout=sys.stderr).returncode:
            sys.exit(f"dev.py: {step} failed; the messages above say why")
        stamp.write_text(digest)


def prepare() -> None:
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = ["-m", "pip", "install", "--quiet"]
    project = [ROOT / "pyproject.toml", ROOT / "setup.py"]
    kernels = [*ROOT.glob("fstlang/**/*.pyx"), *ROOT.glob("fstlang/**/*.pxd")]
    run_if_changed("fetching build tools", project, [*pip, "setuptools>=77", "Cython>=3.1"])
    run_if_changed("installing", project + kernels, [*pip, "--no-build-isolation", "--editable", ".[dev]"])


def main(command: list[str]) -> int:
    if not command:
        sys.exit(__doc__)
    prepare()
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    program = shutil.which(command[0], path=path)
    if program is None:
        sys.exit(f"dev.py: there is no program {command[0]}")
    return subprocess.run([program, *command[1:]], env={**os.environ, "PATH": path}).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
