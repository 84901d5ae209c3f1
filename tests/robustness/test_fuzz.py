import random
import re
import signal
import subprocess
import sys

import pytest
from support import ROOT, need_module

if not hasattr(signal, "setitimer"):
    pytest.skip("this system has no timer for CPU time", allow_module_level=True)


import fstlang
from fstlang.io import compiled
from fstlang.loading.registry import EXTENSIONS
from fstlang.models.registry import model_class
from tests.robustness import fuzz, fuzz_servers, targets


@pytest.mark.parametrize(("beginnings", "rounds"), [(["compiled:"], 60), ([], 8)])
def test_damaged_input_is_taken_or_refused(beginnings, rounds):
    """In a process of its own, since a fault may be a crash."""
    command = [sys.executable, "-m", "tests.robustness.fuzz", *beginnings, f"--rounds={rounds}"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    taken, refused, _ = map(int, re.findall(r"\d+", done.stdout))
    assert min(taken, refused) > 50


def test_every_reader_of_sources_has_a_seed():
    seeded = {
        code for ending, code in EXTENSIONS.notations.items() if any(name.endswith(ending) for name in targets.SOURCES)
    }
    assert seeded == set(EXTENSIONS.notations.values())


def test_a_traceback_and_a_hang_are_faults(here, monkeypatch):
    def spin(chance: random.Random):
        while True:
            chance.random()

    monkeypatch.setattr(fuzz, "TARGETS", {"traceback": lambda _: 1 / 0, "hang": spin})
    monkeypatch.setattr(fuzz, "CASE_SECONDS", 0.05)
    assert fuzz.fuzz(["traceback", "hang"], [0], 10) == {"faults": 2}


@pytest.mark.parametrize(("server", "module"), [("serve", "uvicorn"), ("lsp", "pygls")])
def test_odd_requests_are_answered(server, module):
    need_module(module)
    outcomes, errors = fuzz_servers.fuzz(server, seed=1, requests=80)
    assert outcomes.keys() == {"taken", "refused"}
    assert "Traceback" not in errors


def reopened(model, **changes):
    stored = {"$model": [model.kind, model.name, {**model.to_record(), **changes}]}
    data = b"".join(compiled.encode(compiled.Bundle("Main", {"Main": lambda: stored})))
    return compiled.decode(memoryview(data), "crafted", model_class).model()


def test_a_stored_probability_too_small_for_a_weight():
    model = fstlang.load(targets.SEEDS / "model.arpa")
    with pytest.raises(fstlang.FstlangError, match="too small"):
        reopened(model, backoffs=model.backoffs - 3e38)


def test_a_stored_column_that_conllu_lacks():
    with pytest.raises(fstlang.FstlangError, match="column is unknown"):
        reopened(fstlang.load(targets.EXAMPLES / "tagging/fever.fstl", name="Fever"), columns=["id"])


def test_stored_rules_that_do_not_fit_the_tables():
    model, other = (fstlang.compile(f'grammar G {{ S -> head:"{word}" }}') for word in "ab")
    with pytest.raises(fstlang.FstlangError, match="no rule of the grammar builds this S"):
        reopened(model, rules=other.to_record()["rules"]).best("a").dependencies()
