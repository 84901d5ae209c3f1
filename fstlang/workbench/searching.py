"""An expression as a pattern to search for. The anchors of `re"..."` then look at the text around a match."""

import re
import warnings
from itertools import product

from fstlang.base.decoding import source_of
from fstlang.base.diagnostics import Diagnostic, FstlangError, Report, Source, placed
from fstlang.base.files import Files
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.base.symbols import Inventory
from fstlang.fst.algebra.rational import concat, union
from fstlang.fst.atoms import string
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.build import read_and_build
from fstlang.language.loader import Extensions
from fstlang.language.parser import parse_fstl
from fstlang.language.patterns import compile_pattern
from fstlang.text.search import NEIGHBOURS, TextSearch

_ANCHOR_OR_QUOTED = re.compile(r"(\\[AZbB]|[$^])|\\.|\[\^?\]?(?:\\.|[^\]])*\]")
_FLAGS = re.compile(r"(?:\(\?[a-z]+\))*")


def expression_source(expression: str) -> Source:
    return source_of("<expression>", "define Pattern = " + expression)


def pattern_for(expression: str) -> tuple[TextSearch, list[Diagnostic]]:
    """With the compiler's warnings."""
    source, report = expression_source(expression), Report()
    definitions = parse_fstl(source, report, {}).definitions
    report.raise_errors()
    for node in (node for definition in definitions for node in definition.body.walk()):
        if isinstance(node, syntax.Pattern) and _anchors_in(node.pattern):
            if node is not definitions[-1].body:
                message = "an anchor can look at the text around a match only if its pattern is the whole expression"
                raise FstlangError(message, node.span, 'write it all as one re"...", or use --tokens for whole words')
            with placed(node.span):
                return _between_neighbours(node.pattern), []
    build = read_and_build(lambda loader: loader.native(source), Extensions(), None, DEFAULT_SETTINGS, Files())
    if not isinstance(machine := build.bundle.model(), Transducer):
        raise FstlangError("this is not an expression", source.name, 'give one such as re"colou?r"')
    return TextSearch(machine.table), list(build.warnings)


def _anchors_in(regex: str) -> set[str]:
    """None in a malformed pattern, whose fault the compiler names."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(regex)
    except (re.error, RecursionError, OverflowError):
        return set()
    return set(_ANCHOR_OR_QUOTED.findall(regex)) - {""}


def _between_neighbours(regex: str) -> TextSearch:
    body, anchors = _FLAGS.sub("", regex, count=1), _anchors_in(regex)
    flags = regex.removesuffix(body)
    body += "\n" if "x" in flags else ""  # to end a comment
    tables = [
        concat(start, compile_pattern(f"{flags}{before}({body}){after}", Inventory()), end)
        for (before, start), (after, end) in product(_sides(anchors & {"^", r"\A"}), _sides(anchors & {"$", r"\Z"}))
    ]
    return TextSearch(union(*tables), re.compile(r"\w", re.ASCII if "a" in flags else 0))


def _sides(edge_anchors: set[str]) -> list[tuple[str, ArcTable]]:
    """Neighbours inside the pattern and outside it. ^ and $ hold only at its very ends, so an edge goes outside."""
    if edge_anchors:
        return [("", string(NEIGHBOURS[:1])), (f"[{NEIGHBOURS[1:]}]", string([]))]
    return [(f"[{NEIGHBOURS}]", string([]))]
