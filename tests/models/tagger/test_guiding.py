import pytest
from support import run

import fstlang

SOURCE = """
tags +N +V
define M = ("time" | "flies") ("+N":"" | "+V":"")
grammar G over M {
    S -> N V | V N
    N -> word(+N)
    V -> word(+V)
}
tagger Labels { lexicon { time: V \n flies: N } }
tagger Wrong { default = N }
tagger Analyses { morphology = M  rules { select +N / # _ \n select +V / _ # } }
tagger Alien { default = X }
"""


@pytest.mark.parametrize(
    ("tagger", "trees"),
    [
        ("Labels", {"(S (V time) (N flies))"}),
        ("Analyses", {"(S (N time) (V flies))"}),
        ("Wrong", {"(S (V time) (N flies))", "(S (N time) (V flies))"}),
    ],
)
def test_a_tagger_narrows_the_parses_but_never_to_none(tagger, trees):
    found = fstlang.compile(SOURCE, name=tagger).parse(fstlang.compile(SOURCE, name="G"), ["time", "flies"])
    assert {tree.brackets() for tree in found} == trees


def test_a_tagger_that_cannot_guide_is_an_error():
    with pytest.raises(fstlang.FstlangError, match="Alien gives no tag that G knows"):
        fstlang.compile(SOURCE, name="Alien").parse(fstlang.compile(SOURCE, name="G"), ["time", "flies"])


def test_the_parse_command_takes_a_tagger(here):
    here("g.fstl", SOURCE)
    here("t.fstl", "tagger Labels { lexicon { time: V \n flies: N } }")
    done = run("parse", "g.fstl", "--use", "G", "--tagger", "t.fstl", "--tokenized", "time flies")
    assert done.stdout == "time flies\t(S (V time) (N flies))\n"
