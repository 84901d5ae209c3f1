import warnings
from pathlib import Path

import pytest

from fstlang.api import public_face
from fstlang.loading.building import build_files


@pytest.fixture
def built(here):
    """Call it with names and texts in turn: it gives the machine, with the compiler's warnings as `.warnings`."""

    def build(*files):
        result = build_files([Path(here(name, text)) for name, text in zip(files[::2], files[1::2], strict=True)])
        machine = public_face(result.bundle.model())
        machine.warnings = [f"{found.place}: {found.message}; {found.hint}" for found in result.warnings]
        return machine

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield build
