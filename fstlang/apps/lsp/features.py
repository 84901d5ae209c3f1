"""What an editor offers inside a bundle: the features that a file can see, and their values."""

import re
from collections.abc import Iterable

from fstlang.base.diagnostics import Report
from fstlang.base.files import Files
from fstlang.editing.outline import Outline
from fstlang.language.parser import parse_fstl
from fstlang.language.phonology.declarations import read_declaration
from fstlang.language.phonology.features import FeatureSystem, feature_key, typable_name
from fstlang.language.syntax import Chart
from fstlang.language.tokens import CLASS, IDENTIFIER, STRING

_IN_BRACKETS = re.compile(rf'(?:{STRING}|{CLASS}|[^"\[])*+\[(?P<inside>[^\]]*)$')
_BEGUN = re.compile(rf"(?:(?P<feature>{IDENTIFIER}) *!?= *|(?P<sign>[-+−]|[α-ω](?![α-ω]))|(?<!\w))(?P<word>\w*)$")


def _charts(outline: Outline, encoding: str) -> list[Chart]:
    """Each declaration is parsed alone, since the rest of the file may be half typed."""
    source = outline.source
    texts = (source.text[found.whole.start : found.end] for found in outline.declarations if found.kind == "features")
    modules = (parse_fstl(source.with_text(text), Report(), {}) for text in texts)
    return [read_declaration(found, Files(encoding), Report()) for module in modules for found in module.features]


def offers_in_bundle(before: str, outlines: Iterable[Outline], encoding: str) -> tuple[list[str], str, int] | None:
    """Words, their kind, and how much of one is typed. None if the line so far ends outside square brackets."""
    if not (bracket := _IN_BRACKETS.match(before)):
        return None
    if not (begun := _BEGUN.search(bracket["inside"])):
        return [], "", 0
    systems = [FeatureSystem([chart]) for outline in outlines for chart in _charts(outline, encoding)]
    if begun["feature"]:
        key = feature_key(begun["feature"])
        values = (value for system in systems if key in system.features for value in system.values_of(key))
        return list(dict.fromkeys(values)), "value", len(begun["word"])
    names = (
        typable_name(feature)
        for system in systems
        for key, feature in system.features.items()
        if system.is_binary(key) or begun["sign"] not in ("+", "-", "−")
    )
    return list(dict.fromkeys(names)), "feature", len(begun["word"])
