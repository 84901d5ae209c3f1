"""The commands of foma, HFST and xfst, and their abbreviations."""

import re
from collections.abc import Callable

from fstlang.base.diagnostics import Span
from fstlang.language.operators import INVERT, LOWER, REVERSE, UPPER
from fstlang.language.syntax import Node
from fstlang.notations.xerox import operators
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.signs import suffixed

# Those that change the top of the stack.
ON_TOP: dict[str, Callable[[Span, Node], Node]] = {
    "invert net": INVERT,
    "reverse net": REVERSE,
    "upper-side net": UPPER,
    "lower-side net": LOWER,
    "zero-plus net": lambda span, node: suffixed(span, node, "*"),
    "one-plus net": lambda span, node: suffixed(span, node, "+"),
    "optional net": lambda span, node: suffixed(span, node, "^<2"),
    "label net": operators.LABELS,
    "letter machine": operators.LETTER_MACHINE,
    "substring net": operators.SUBSTRINGS,
    "ambiguous upper": operators.AMBIGUOUS_DOMAIN,
    "extract ambiguous": operators.AMBIGUOUS_PART,
    "extract unambiguous": operators.UNAMBIGUOUS_PART,
    "close sigma": operators.CLOSE,
    "eliminate flags": operators.ELIMINATE_FLAGS,
    "twosided flag-diacritics": operators.TWO_SIDED_FLAGS,
}
# Those that join the stack from the top down, each with its operator.
FOLDS = {
    "compose net": ".o.",
    "concatenate net": "",
    "crossproduct net": ".x.",
    "ignore net": "/",
    "intersect net": "&",
    "conjunct net": "&",
    "minus net": "-",
    "shuffle net": "<>",
    "union net": "|",
    "disjunct net": "|",
}
TAKE_TWO = ("crossproduct net", "ignore net", "minus net")  # and leave the rest of the stack
# The others that `Script` carries out. An abbreviation stands for the first that it fits.
COMMANDS = (
    *("source", "read", "load defined", "load stack", "save defined", "save stack", "print", "negate net", "sigma net"),
    *("write", "push defined", "pop stack", "clear stack", "turn stack", "rotate stack", "undefine", "set"),
    *("eliminate flag", "substitute symbol", "substitute defined", "substitute label", "compile-replace"),
    *("list", "unlist", "system", "quit", "exit", "bye", "stop"),
)
# Those that only print, or that change a machine's shape but not its relation.
IGNORED = (
    *("echo", "apply", "up", "down", "med", "test", "assert", "view", "show", "help", "apropos", "export", "size"),
    *("sigma", "net", "shortest-string", "name", "random-words", "random-upper", "random-lower", "random-pairs"),
    *("inspect", "sort", "compact", "cleanup", "minimize", "determinize", "prune", "complete", "epsilon-remove"),
    *("optimize", "lookup-optimize", "defined", "assert-stack", "shortest-string-size", "sequentialize", "pwd"),
)
NAMES = (*ON_TOP, *FOLDS, *COMMANDS, *IGNORED)
# Other names: those that are not simply a word cut short, or that would fit another command first.
_OTHER_NAMES = {
    "pop": "po",
    "push": "pu",
    "turn": "tu",
    "clear": "cl",
    "one-plus": "on",
    "zero-plus": "ze",
    "twosided": "tfd",
    "minus": "subtract",
    "compile-replace": "com-rep",
    "extract ambiguous": "examb",
    "extract unambiguous": "exunamb",
    "load defined": "loadd",
    "save defined": "saved",
    "save stack": "ss",
    "read": "re",
    "read lexc": "lexc",
    "read att": "att ratt",
    "read prolog": "prolog rpl",
    "read text": "text rt",
    "read spaced-text": "spaced-text rs",
    "read cmatrix": "cmatrix",
    "write": "wr",
    "write att": "watt",
    "write prolog": "wpl",
    "write text": "wt",
    "write spaced-text": "wspaced-text",
    "print": "pr pairs",
    "print words": "words pw",
    "print upper-words": "upp uppe upper upper-words",
    "print lower-words": "low lowe lower lower-words",
    "quit": "hyvästi näkemiin viszlát au auf has",
    "optimize": "min minimise determinise so fac factorize collect epsilon-loops lookup-optimise remove-optimization"
    " remove-optimisation",
    "show": "na pss psz pls plz pname pdefined def defi defin define aliases arc-tally cma directory dot wdot file-info"
    " flags labels label-maps label-tally longest-string longest-string-size sigma-tally sitally stack stack-size"
    " license licence warranty",
    "test": "equ equivalent te functional tf tfu identity ti tid infinitely infinitely-ambiguous tia lower-bounded tlb"
    " lower-universal tlu tnn tnu overlap to sublanguage ts upper-bounded tub upper-universal tuu tunam tseq",
}
_SYNONYMS = {name: command for command, names in _OTHER_NAMES.items() for name in names.split()}
_HFST_SYNONYMS = {**_SYNONYMS, "tu": "test", "att": "write att", "rotate": "turn"}
_SECOND_WORD_NEEDED = {
    "extract ambiguous",
    "extract unambiguous",
    "sigma net",
    "load defined",
    "save defined",
    "eliminate flag",
    "eliminate flags",
}


def command_of(line: str, dialect: Dialect) -> tuple[str, str]:
    """The command's full name, or "", and its argument. A first word may be cut to three letters."""
    synonyms = _HFST_SYNONYMS if dialect is Dialect.HFST else _SYNONYMS
    line = re.sub(r"^[^\s;<>!#]+", lambda word: synonyms.get(word[0], word[0]) + " ", line)
    first, second, rest = (*re.sub(r"\s+[#!].*|\s*(?<!%);\s*$", "", line).split(None, 2), "", "", "")[:3]
    first = first.rstrip(";")
    for fits in (first.__eq__, lambda word: len(first) > 2 and word.startswith(first)):
        candidates = [name for name in NAMES if fits(name.split()[0])]
        whole = [name for name in candidates if name.split()[1:] == [second]]
        cut = [name for name in candidates if " " in name and len(second) > 2 and name.split()[1].startswith(second)]
        if whole or cut:
            return (whole or cut)[0], rest.rstrip("; \t")
        if short := [name for name in candidates if name not in _SECOND_WORD_NEEDED]:
            return short[0], f"{second} {rest}".rstrip("; \t")
    return "", ""
