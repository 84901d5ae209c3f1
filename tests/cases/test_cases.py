"""Small end-to-end cases, kept as data in the .toml files beside this one.

A case is a table under its name:
  why      what is right, and how that is known
  files    file names and their text, written into an empty folder
  run      a bash script, run in that folder with 4 GB and `seconds` (60) of CPU
  exit     its exit status (0)
  prints   the lines of its standard output, in any order
  says     regular expressions that its output or its messages must match
  never    regular expressions that neither may match
"""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from support import absent, need_tools

CASES = {
    f"{path.stem}:{name}": case
    for path in sorted(Path(__file__).parent.glob("*.toml"))
    for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
OUTSIDE_TOOL = re.compile(
    r"(?:^|[|&;(]|\bthen|\bif) *(hfst-[\w-]+|lt-\w+|cg-\w+|vislcg3|foma|flookup|lexd|fstcompile|farcreate|iconv)\s",
    re.MULTILINE,
)
WORD_LIST = "/usr/share/dict/american-english-insane"


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case, here):
    files = case.get("files", {})
    need_tools("bash", *OUTSIDE_TOOL.findall(case["run"]))
    if WORD_LIST in "".join([case["run"], *files.values()]) and not Path(WORD_LIST).exists():
        absent(f"{WORD_LIST} is not installed")
    for name, text in files.items():
        here(name, text)
    done = subprocess.run(
        ["bash", "-c", f"ulimit -v 4000000 -t {case.get('seconds', 60)}\n{case['run']}"],
        env={**os.environ, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    everything = done.stdout + done.stderr
    assert done.returncode == case.get("exit", 0), everything
    if "prints" in case:
        assert sorted(done.stdout.splitlines()) == sorted(case["prints"].splitlines()), everything
    for pattern in case.get("says", []):
        assert re.search(pattern, everything), everything
    for pattern in ["Traceback", *case.get("never", [])]:
        assert not re.search(pattern, everything), everything
