"""A kill, a full disk or a rival process leaves every file whole."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import FSTLANG, run

import fstlang
from fstlang.api import public_face
from fstlang.io import compiled
from fstlang.models.registry import model_class

resource = pytest.importorskip("resource")

SOURCE = 'define A = "new" ([a-z]{200})?'
# The command, which sends itself a signal when half of a compiled file is written.
SIGNALLED = """
import os, sys
from fstlang.apps.cli import main
from fstlang.io import compiled

def halting(bundle, encode=compiled.encode, number=int(sys.argv.pop(1))):
    *first, last = encode(bundle)
    yield from first
    os.kill(os.getpid(), number)
    yield last

compiled.encode = halting
main()
"""


@pytest.fixture
def old(here, monkeypatch):
    monkeypatch.setenv("FSTLANG_CACHE", "cache")
    here("a.fstl", SOURCE)
    fstlang.save(fstlang.compile('define A = "old"'), "a.fstc")
    return Path("a.fstc").read_bytes()


def signalled(number, *arguments):
    return subprocess.Popen([sys.executable, "-c", SIGNALLED, str(number.value), *arguments], stdout=subprocess.PIPE)


def scraps():
    return list(Path().rglob("*.part"))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_kill_while_writing_leaves_the_old_file(old, number, status):
    assert signalled(number, "compile", "a.fstl", "-o", "a.fstc").wait(300) == status
    assert Path("a.fstc").read_bytes() == old
    assert len(scraps()) == (number == signal.SIGKILL)


def test_what_a_kill_left_is_swept_away_once_it_is_old(old):
    signalled(signal.SIGKILL, "parse", "a.fstl", "new").wait(300)
    (scrap,) = scraps()
    assert fstlang.load("a.fstl").parse("new") == ["new"]
    assert scrap.exists()  # it might be another process's work in hand
    os.utime(scrap, (0, 0))
    fstlang.load("a.fstl", name="A")
    assert not scraps()


def with_little_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))


def test_a_write_that_fails_midway_loses_nothing(old):
    failed = run("compile", "a.fstl", "-o", "a.fstc", status=1, preexec_fn=with_little_room)
    assert "cannot write a.fstc" in failed.stderr
    assert run("parse", "a.fstl", "new", preexec_fn=with_little_room).stdout == "new\tnew\n"
    assert Path("a.fstc").read_bytes() == old
    assert not scraps() and not list(Path("cache").glob("*.fstc"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no device that is always full")
def test_a_full_disk_is_named(old):
    assert "No space left" in run("compile", "a.fstl", "-o", "/dev/full", status=1).stderr
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*FSTLANG, "parse", "a.fstc", "old"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "No space left" in done.stderr


def test_a_slow_rival_cannot_make_the_cache_stale(old, here):
    rival = signalled(signal.SIGSTOP, "parse", "a.fstl", "new")
    try:
        os.waitpid(rival.pid, os.WUNTRACED)
        here("a.fstl", 'define A = "newer"')
        assert fstlang.load("a.fstl").parse("newer") == ["newer"]
        mapped = fstlang.load("a.fstl")
    finally:
        rival.send_signal(signal.SIGCONT)
    assert rival.communicate(timeout=300)[0] == b"new\tnew\n"
    (entry,) = Path("cache").glob("*.fstc")
    assert public_face(compiled.read(entry, model_class).model()).parse("new") == ["new"]  # the rival wrote last
    assert mapped.parse("newer") == fstlang.load("a.fstl").parse("newer") == ["newer"]
    assert not scraps()
