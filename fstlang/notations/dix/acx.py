"""An .acx file, as a stage after the dictionary: parsing may read each listed character in place of another."""

from pathlib import Path
from xml.etree.ElementTree import Element

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import nfc
from fstlang.fst.algebra.directions import one_way_flag
from fstlang.language import syntax
from fstlang.language.loader import Loader
from fstlang.language.operators import CROSS, UNION
from fstlang.language.syntax import Definition, Module, Node
from fstlang.notations.dix.document import Document
from fstlang.notations.foreign import any_number

NAME = "Equivalents"


def read_acx(path: Path, loader: Loader) -> Module:
    document = Document(path, loader, "analysis-chars")
    place = document.place_of(document.root)
    choices: list[Node] = [syntax.AnySymbol(place)]
    for listed in document.children(document.root, "char"):
        for other in document.children(listed, "equiv-char"):
            with loader.report.collecting():
                old, new, span = _character(listed, document), _character(other, document), document.place_of(other)
                if old != new:
                    upper = syntax.Symbols(span, (old, one_way_flag("acx")))
                    choices.append(CROSS(span, upper, syntax.Symbols(span, (new,))))
    definition = Definition(place, NAME, "define", any_number(UNION(place, *choices)))
    return Module(document.source, definitions=[definition], scope={NAME: definition})


def _character(element: Element, document: Document) -> str:
    value = document.required(element, "value")
    if len(value) > 1 and len(value := nfc(value)) > 1:
        raise FstlangError(f"{value} is not one character", document.place_of(element), "only characters can be equal")
    return value
