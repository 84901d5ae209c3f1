"""Every writer of CoNLL-U, against the validator of Universal Dependencies at levels 1 and 2."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from support import need_module

from fstlang.apps.cli.app import fstlang as commands

TEXT = (
    "cafe\u0301, b\u00a0 a\tb.  It isn't\u200bhere!Now (a|b\\) _ # 1-2\n\n"
    "she  eats ice  cream,too\nshe eats ice cream,too\n=\u2028\u212b\u00ad \U0001f1fa\U0001f1f8\n"
)
TREEBANK = """\
1-2\tal\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\ta\ta\tADP\t_\t_\t2\tcase\t_\t_
2\tel\tel\tDET\t_\t_\t0\troot\t_\t_
3\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

1\tb\tb\tNOUN\t_\t_\t0\troot\t_\tSpaceAfter=No
2\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_

"""
MODELS = """
tagger Plain { default = N }
tagger Learned { corpus = "t.conllu"  method = hmm }
tagger Misc { corpus = "t.conllu"  method = hmm  column = misc }
chunker Chunks { tagger = Plain\n chunks { NP: N N } }
grammar Parser {
    S -> nsubj:"she" head:`a verb` obj:"ice cream" punct:"," advmod:"too" | head:"she" "eats" "ice cream" "," "too" | ""
    `a verb` -> "eats"
}
"""


def faults_in(text):
    """A sentence without heads gets some first, as the validator would stop at that and never check its text."""
    lines = [line.split("\t") for line in text.split("\n")]
    for cells in lines:
        if cells[0].isdigit():
            cells[3] = cells[3].replace("_", "X")
            if cells[6] == "_":
                cells[6:8] = ("0", "root") if cells[0] == "1" else ("1", "dep")
    Path("out.conllu").write_text("\n".join(map("\t".join, lines)), encoding="utf-8", newline="")
    validator = need_module("udtools.validator").Validator(lang="ud", level=2, output=None)
    return [str(fault) for fault in validator.validate_files(["out.conllu"]).error_tracker if fault.is_error()]


@pytest.mark.parametrize(
    ("call", "text"),
    [
        ("tag m.fstl --use Plain", TEXT),
        ("tag m.fstl --use Plain --wrapped", TEXT),
        ("tag m.fstl --use Plain --tokenized", TEXT),
        ("tag m.fstl --use Learned --probabilities", TEXT),
        ("tag m.fstl --use Misc", TEXT),
        ("tag m.fstl --use Chunks", TEXT),
        ("tag m.fstl --use Chunks --input-format slashes", "cafe\u0301/N ,/N\na/N\n"),
        ("tag m.fstl --use Learned --input-format conllu", TREEBANK),
        ("parse m.fstl --use Parser", TEXT),
        ("parse m.fstl --use Parser --tokenized", TEXT),
        ("parse sentences", "She doesn't eat, does she?\nI shot an elephant in my pajamas.\nJohn's cat sleeps.\n"),
    ],
    ids=lambda value: value if value.startswith(("tag", "parse")) else "",
)
def test_the_validator_passes_it(here, call, text):
    here("t.conllu", TREEBANK), here("m.fstl", MODELS)
    done = CliRunner().invoke(commands, [*call.split(), "--format", "conllu"], input=text)
    assert done.exit_code == 0 and "# sent_id = 2\n" in done.stdout, done.stderr
    assert faults_in(done.stdout) == []


def test_the_validator_would_notice(here):
    assert len(faults_in("# text = b,\n1\tb\t_\t_\t_\t_\t_\t_\t_\t_\n2\t,\t_\t_\t_\t_\t_\t_\t_\t_\n\n")) == 2
