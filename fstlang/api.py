"""The functions that `import fstlang` offers."""

from __future__ import annotations

import os
import warnings
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from fstlang.base.arguments import check_text, check_type
from fstlang.base.decoding import source_of
from fstlang.base.diagnostics import Diagnostic, FstlangError, FstlangWarning, render
from fstlang.base.files import inputs_of_run
from fstlang.base.host import Names, StrPath, public
from fstlang.base.model import Loadable, Model
from fstlang.base.settings import CompileSettings
from fstlang.fst.morphs import Morphs
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.io import compiled
from fstlang.io.outputs import write_output
from fstlang.loading.models import companion_of as companion_of
from fstlang.loading.models import is_named_like_a_source, locate_all, open_bundle, sources_of
from fstlang.models.kind import View
from fstlang.models.registry import model_class

if TYPE_CHECKING:
    from fstlang.fst.machine import Machine
    from fstlang.models.grammar.chart import Chart
    from fstlang.models.grammar.dependencies import Dependencies
    from fstlang.models.grammar.trees import Tree
    from fstlang.models.tagger.trellis import Trellis
    from fstlang.workbench.explain.explanation import Explanation


_made_from: WeakKeyDictionary[Model, list[str]] = WeakKeyDictionary()


def _warn(text: str) -> None:
    if text:
        warnings.warn(text, FstlangWarning, stacklevel=3)


def _check_name(name: object) -> None:
    check_type("name", name, str | None, "a string")


def _settings(encoding: str, resolve_conflicts: bool, strict: bool, omit: Names, variant: Names) -> CompileSettings:
    def listed(parameter: str, given: Names) -> tuple[str, ...]:
        check_type(parameter, given, str | list | tuple | set | frozenset, "a string, or a list of them")
        names = (given,) if isinstance(given, str) else tuple(given)
        for name in names:
            check_text(parameter, name)
        return names

    return CompileSettings(encoding, resolve_conflicts, strict, listed("omit", omit), listed("variant", variant))


def load(
    model: StrPath,
    *later_stages: StrPath,
    name: str | None = None,
    encoding: str = "utf-8",
    resolve_conflicts: bool = False,
    strict: bool = False,
    omit: Names = (),
    variant: Names = (),
) -> Any:
    """Open a source, a compiled file or a shipped grammar. Sources are compiled through the cache.

    The result is a `Machine` for a morphology; `Machine.load`, `Grammar.load` and their like return their class.
    `name` picks a definition other than the last.
    `resolve_conflicts` lets the more specific of two `<=` rules win; `strict` makes any warning an error.
    `omit` leaves out the lines whose comment holds a mark; `variant` chooses a `v`, `vl`, `vr` or `alt` of a .dix.
    """
    _check_name(name)
    settings = _settings(encoding, resolve_conflicts, strict, omit, variant)
    bundle = open_bundle(
        [path for part in (model, *later_stages) for path in locate_all(os.fsdecode(part))], name, settings
    )
    _warn(str(bundle.notes.get("warnings", "")))
    _made_from[bundle.model()] = [path for path, _ in bundle.notes.get("files", ())]
    return public_face(bundle.model())


def compile(
    text: str,
    *,
    name: str | None = None,
    folder: StrPath = ".",
    resolve_conflicts: bool = False,
    strict: bool = False,
    omit: Names = (),
    variant: Names = (),
) -> Any:
    """Compile the text of a .fstl source. The files that it names are sought in `folder`."""
    from fstlang.language.literals import quote
    from fstlang.loading.building import build_text

    check_text("text", text)
    _check_name(name)
    source = source_of("<string>", text, "remove it")
    source.folder = Path(folder)
    settings = _settings("utf-8", resolve_conflicts, strict, omit, variant)
    build = build_text(source, name, settings)
    _warn(render(build.warnings))
    model = build.bundle.model()
    _made_from[model] = list(build.compiler.files.seen)

    def recompiled(symbols: list[str]) -> ArcTable:
        declared = source.with_text(f"{source.text}\nsymbols {' '.join(map(quote, symbols))}")
        again = build_text(declared, name, settings._replace(strict=False)).bundle.model()
        assert isinstance(again, Transducer)
        return again.table

    def morphs() -> Morphs:
        again = build_text(source, name, settings._replace(strict=False))
        return again.compiler.morphs(again.chosen)

    face = public_face(model)
    if isinstance(model, Transducer):
        face.recompiled = recompiled
        model.morph_source.make = morphs  # so that the machine does not keep its compiler's tables alive
    return face


def open_model(path: Path) -> Model:
    return open_bundle([path]).model()


def public_face(model: Model) -> Any:
    """What a program is given. networkx is imported only for a machine."""
    if not isinstance(model, Transducer):
        return model
    from fstlang.fst.machine import Machine

    return Machine(model)


def _model_of(thing: object) -> Model:
    model = getattr(thing, "transducer", thing)
    if not isinstance(model, Model):
        raise TypeError(f"model must be what `load` or `compile` gives, not {type(thing).__name__}")
    return model


def _encoded(model: Model) -> list[bytes | memoryview]:
    name = model.name or "Main"
    if isinstance(model, Transducer) and model.morph_source.is_wanted:
        with suppress(FstlangError):  # asking the saved machine for them says what is wrong
            model.morph_source.morphs()
    return compiled.encode(compiled.Bundle(name, {name: lambda: model}))


def to_bytes(model: object) -> bytes:
    """The contents of the compiled file that `save` would write."""
    return b"".join(_encoded(_model_of(model)))


@public
def from_bytes(data: bytes) -> Any:
    """The model in the contents of a compiled file. Pickles of models call this."""
    check_type("data", data, bytes, "bytes")
    return public_face(compiled.decode(memoryview(data), "<bytes>", model_class).model())


def mime_bundle(model: object) -> dict[str, str]:
    from fstlang.models import display

    return display.mime_bundle(_model_of(model))


def _transducer_of(machine: object) -> Transducer:
    model = _model_of(machine)
    assert isinstance(model, Transducer)
    return model


def glosser_of(model: object) -> object:
    from fstlang.text.glossing import Glosser

    return Glosser(_transducer_of(model))


def paradigm_of(model: object, lemma: str, limit: int) -> object:
    from fstlang.workbench import paradigms

    return paradigms.paradigm_of(_transducer_of(model), lemma, limit)


def save(model: Machine | Model, path: StrPath) -> None:
    """Write a compiled file that `load` and every command can open."""
    saved, path = _model_of(model), Path(path)
    # A program may load a compiled file and save a newer one in its place, unless the newer one imports it.
    inputs = _made_from.get(saved, []) if compiled.begins_as_compiled(path) else inputs_of_run
    write_output(path, compiled.FORMAT, _encoded(saved), inputs)


def draw(
    model: Machine | Model | Tree | Dependencies | Chart | Trellis,
    path: StrPath,
    *,
    word: str | None = None,
    expand: bool = False,
    sentence: str | None = None,
    chart: bool = False,
    forest: bool = False,
    dependencies: bool = False,
) -> None:
    """Write a picture of a model, a tree, a chart or a trellis: SVG, PNG, PDF or DOT, by the ending.

    The options are those of `fstlang draw`. A chart takes `forest`, and a chart or a parse `dependencies`.
    """
    from fstlang.models.pictures import picture_of, result_picture
    from fstlang.workbench.drawing.pictures import write_picture

    check_type("word", word, str | None, "a string")
    view = View(word, bool(expand), sentence, bool(chart), bool(forest), bool(dependencies))
    if len(asked := [name for name in view.given if name in ("chart", "forest", "dependencies")]) > 1:
        raise ValueError(f"{asked[0]} and {asked[1]} are two pictures; ask for one")
    picture = picture_of(_model_of(model), view) if isinstance(model, Loadable) else result_picture(model, view)
    write_picture(picture, Path(path))


def _paths(model: StrPath) -> list[Path]:
    if not isinstance(model, str | os.PathLike):
        hint = 'give the path or name that you gave to `load`; join several with commas: "a.lexc,a.twol"'
        raise FstlangError("this needs the name of the grammar's sources", hint=hint)
    return locate_all(os.fsdecode(model))


def explain(
    model: StrPath,
    text: str,
    expected: str | None = None,
    *,
    name: str | None = None,
    encoding: str = "utf-8",
    resolve_conflicts: bool = False,
    strict: bool = False,
    omit: Names = (),
    variant: Names = (),
) -> Explanation:
    """How a word, an analysis, a pair or a sentence comes about, or what stops it. Print the result, or display it."""
    from fstlang.loading.explaining import explainable
    from fstlang.models.explaining import explain_with

    check_text("text", text)
    if is_named_like_a_source(text) and Path(text).is_file():
        _warn(f'{text} is taken as text, not as a file; join the sources with commas: "{model},{text}"')
    check_type("expected", expected, str | None, "a string")
    _check_name(name)
    return explain_with(
        explainable(_paths(model), name, _settings(encoding, resolve_conflicts, strict, omit, variant)), text, expected
    )


def check(
    model: StrPath,
    *,
    name: str | None = None,
    encoding: str = "utf-8",
    resolve_conflicts: bool = False,
    strict: bool = False,
    omit: Names = (),
    variant: Names = (),
) -> list[Diagnostic]:
    """What compiles but is probably wrong."""
    from fstlang.loading.rebuilding import rebuild
    from fstlang.models.checking import check as findings_in

    _check_name(name)
    return findings_in(
        rebuild(sources_of(_paths(model), name, _settings(encoding, resolve_conflicts, strict, omit, variant)))
    )
