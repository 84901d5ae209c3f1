"""--strict, on the command line and from Python."""

from pathlib import Path

import pytest
from support import run

import fstlang

UNDECLARED = 'Alphabet a ;\nRules\n"r" a:b <=> _ a ;\n'


def test_a_warning_about_the_sources_is_an_error_even_after_they_were_cached(here):
    rules = here("a.twol", UNDECLARED)
    assert "a.twol:3:5: warning: b is no set" in run("generate", rules, "aa").stderr
    done = run("generate", rules, "aa", "--strict", status=1)
    assert "a.twol:3:5: error: b is no set" in done.stderr
    assert not done.stdout
    run("compile", rules, "--strict", "-o", "a.fstc", status=1)
    assert not Path("a.fstc").exists()


def test_a_warning_about_an_export_leaves_no_file(here):
    source = here("a.fstl", 'define W = "a"<1>')
    assert (
        "error: foma has no weights"
        in run("export", source, "--format", "foma", "-o", "a.bin", "--strict", status=1).stderr
    )
    assert not Path("a.bin").exists()
    assert run("parse", source, "a", "--strict").stdout.startswith("a\ta")


@pytest.mark.parametrize("function", [fstlang.load, fstlang.check])
def test_python_raises(here, function):
    with pytest.raises(fstlang.FstlangError, match="error: b is no set"):
        function(here("a.twol", UNDECLARED), strict=True)
    with pytest.raises(fstlang.FstlangError, match="error: b is no set"):
        fstlang.compile('import "a.twol"\ndefine W = Rules', strict=True)
