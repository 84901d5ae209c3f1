"""The table from a kind's name to its package."""

from typing import Any, TypeVar

from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model, Record
from fstlang.models.chunker.kind import ChunkerKind
from fstlang.models.grammar.kind import GrammarKind
from fstlang.models.kind import Kind
from fstlang.models.machine.kind import MachineKind
from fstlang.models.ngram.kind import NgramKind
from fstlang.models.speller.kind import SpellerKind
from fstlang.models.tagger.kind import TaggerKind
from fstlang.models.tokenizer.kind import TokenizerKind
from fstlang.models.transliterator.kind import TransliteratorKind

M = TypeVar("M", bound=Model)

_KINDS = (
    MachineKind(),
    GrammarKind(),
    TokenizerKind(),
    NgramKind(),
    SpellerKind(),
    TaggerKind(),
    ChunkerKind(),
    TransliteratorKind(),
)
KINDS: dict[str, Kind[Any]] = {kind.name: kind for kind in _KINDS}


def kind_of(model: M) -> Kind[M]:
    if model.kind not in KINDS:
        raise FstlangError(f"{model.name} is only a part of a model", hint="compile the file again from its sources")
    return KINDS[model.kind]


def model_class(kind: str, record: Record) -> type[Model] | None:
    """What a compiled file may hold. Two classes are stored only as parts: of a transducer, and of the cache."""
    if kind == "twolevel":
        from fstlang.fst.rules.twolevel.constraints import TwoLevelRules

        return TwoLevelRules
    if kind == "structure":
        from fstlang.workbench.structure import GrammarStructure

        return GrammarStructure
    return KINDS[kind].stored_class(record) if kind in KINDS else None
