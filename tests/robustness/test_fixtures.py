import pytest
from click.testing import CliRunner

from fstlang.apps.cli.app import fstlang
from fstlang.io import compiled
from fstlang.models.registry import KINDS
from tests.robustness.fixtures import FIXTURES, FOLDER, question_and_answer


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*/*.fstc")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_an_old_file_still_answers(path):
    arguments, answer = question_and_answer(path)
    assert answer in CliRunner().invoke(fstlang, arguments, catch_exceptions=False).stdout


def test_this_version_has_a_file_of_every_kind():
    stored = b"".join((FOLDER / f"version-{compiled.VERSION}/{name}.fstc").read_bytes() for name in FIXTURES)
    absent = {kind for kind in [*KINDS, "twolevel"] if f'"$model":["{kind}"'.encode() not in stored}
    assert not absent
