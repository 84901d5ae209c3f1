import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import need_tools, run


def offered(line):
    """What bash is told when Tab is pressed at the end of the line."""
    need_tools("bash")
    script = """
        eval "$(_FSTLANG_COMPLETE=bash_source fstlang)"
        compopt() { echo "bash's own: $2"; }
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _fstlang_completion fstlang
        for word in "${COMPREPLY[@]}"; do echo "$word"; done
    """
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-c", script, "bash", *line.split(" ")]
    return subprocess.check_output(command, env={**os.environ, "PATH": path}, text=True).splitlines()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fstlang gen", ["generate"]),
        ("fstlang parse english --for", ["--format"]),
        ("fstlang parse en", ["english", "en.foma"]),
        ("fstlang repl tur", ["turkish"]),
        ("fstlang test tr.", ["bash's own: default"]),
    ],
)
def test_bash(grammars, line, expected):
    assert offered(line) == expected


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_other_shells_get_a_script(shell):
    assert (
        f"_FSTLANG_COMPLETE={shell}_complete" in run(env={**os.environ, "_FSTLANG_COMPLETE": f"{shell}_source"}).stdout
    )
