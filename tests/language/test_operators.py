"""A built-in function is one record. These are made up, to show what a record can ask for."""

import pytest

import fstlang
from fstlang.base.diagnostics import FstlangError
from fstlang.fst import atoms
from fstlang.fst.algebra import boolean
from fstlang.language import operators
from fstlang.language.syntax import Operator, Signature
from fstlang.loading.session import Session
from fstlang.notations.xerox import operators as xerox


def tags_beginning(given):
    [start] = given.operation.operands
    return atoms.one_of(symbol for symbol in given.inventory.symbols if symbol.startswith(start.text))


def letters_in(given):
    return atoms.one_of(given.operation.files[0].text.split())


@pytest.fixture(autouse=True)
def made_up(monkeypatch):
    for operator in (
        Operator("starting", tags_beginning, signature=Signature(1, 1, 'starting("+S")', texts=(0,))),
        Operator("listed", letters_in, signature=Signature(1, 1, 'listed("file")', texts=(0,), files=(0,))),
        Operator("without", operators.on_tables(boolean.difference), "difference", Signature(2, 2, "without(a, b)")),
    ):
        monkeypatch.setitem(operators.FUNCTIONS, operator.name, operator)


def test_an_argument_may_be_plain_text():
    machine = fstlang.compile('tags +SG +SUP +PL\ndefine A = "a":"" starting("+S")')
    assert [tag for tag in ("+SG", "+SUP", "+PL") if machine.generate(f"a{tag}")] == ["+SG", "+SUP"]
    with pytest.raises(FstlangError, match="starting takes quoted text here"):
        fstlang.compile("define A = starting(.)")


def test_a_file_that_an_argument_names_is_read_again_when_it_changes(tmp_path):
    (tmp_path / "a.fstl").write_text('define A = listed("letters.txt")+')
    session = Session()
    for letters in ("a b", "c d e"):
        (tmp_path / "letters.txt").write_text(letters)
        assert session.build_files([tmp_path / "a.fstl"]).bundle.model().table.alphabet == tuple(letters.split())


def test_explain_goes_by_the_role(tmp_path):
    (tmp_path / "a.fstl").write_text('lexicon Words {\ncat\ndog\n}\ndefine A = without(Words, "dog")')
    assert 'without(Words, "dog")' in str(fstlang.explain(tmp_path / "a.fstl", "dog"))


def test_no_two_operators_share_a_name():
    """Recompiling tells them apart by it."""
    found = [*vars(operators).values(), *operators.FUNCTIONS.values(), *vars(xerox).values()]
    records = {one for one in (*found, *xerox.FUNCTIONS.values(), *xerox.INFIXES) if isinstance(one, Operator)}
    assert len({record.name for record in records}) == len(records) > 50
