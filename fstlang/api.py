"""The functions that `import fstlang` offers."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from fstlang.automata.machine import Machine
from fstlang.automata.table import ArcTable
from fstlang.decoding import source_of
from fstlang.diagnostics import Diagnostic, FstlangError, FstlangWarning, render
from fstlang.files import inputs_of_run
from fstlang.formats import compiled
from fstlang.loading.models import locate_all, open_bundle, sources_of
from fstlang.model import Model
from fstlang.models.arguments import check_text, check_type
from fstlang.outputs import write_output
from fstlang.settings import CompileSettings

if TYPE_CHECKING:
    from fstlang.models.tagging.trellis import Trellis
    from fstlang.parsing.chart import Chart
    from fstlang.parsing.trees import Tree
    from fstlang.tools.explain import Explanation

StrPath = str | os.PathLike[str]

_made_from: WeakKeyDictionary[Model, list[str]] = WeakKeyDictionary()


def _warn(text: str) -> None:
    if text:
        warnings.warn(text, FstlangWarning, stacklevel=3)


def _check_name(name: object) -> None:
    check_type("name", name, str | None, "a string")


def load(
    model: StrPath,
    *later_stages: StrPath,
    name: str | None = None,
    encoding: str = "utf-8",
    resolve_conflicts: bool = False,
    strict: bool = False,
) -> Any:
    """Open a source, a compiled file or a shipped grammar. Sources are compiled through the cache.

    The result is a `Machine` for a morphology. `name` picks a definition other than the last.
    `resolve_conflicts` lets the more specific of two `<=` rules win; `strict` makes any warning an error.
    """
    _check_name(name)
    settings = CompileSettings(encoding, resolve_conflicts, strict)
    bundle = open_bundle(
        [path for part in (model, *later_stages) for path in locate_all(os.fsdecode(part))], name, settings
    )
    _warn(str(bundle.notes.get("warnings", "")))
    _made_from[bundle.model()] = [path for path, _ in bundle.notes.get("files", ())]
    return bundle.model().public()


def compile(
    text: str, *, name: str | None = None, folder: StrPath = ".", resolve_conflicts: bool = False, strict: bool = False
) -> Any:
    """Compile the text of a .fstl source. The files that it names are sought in `folder`."""
    from fstlang.language.literals import quote
    from fstlang.loading.build import build_text

    check_text("text", text)
    _check_name(name)
    source = source_of("<string>", text, "remove it")
    source.folder = Path(folder)
    settings = CompileSettings(resolve_conflicts=resolve_conflicts, strict=strict)
    build = build_text(source, name, settings)
    _warn(render(build.warnings))
    compiled_model = build.bundle.model().public()
    _made_from[model_of(compiled_model)] = list(build.compiler.files.seen)

    def recompiled(symbols: list[str]) -> ArcTable:
        declared = source.with_text(f"{source.text}\nsymbols {' '.join(map(quote, symbols))}")
        table = build_text(declared, name, settings._replace(strict=False)).bundle.model().as_table()
        assert table is not None
        return table

    if isinstance(compiled_model, Machine):
        compiled_model.recompiled = recompiled
    return compiled_model


def model_of(thing: Machine | Model) -> Model:
    check_type("model", thing, Machine | Model, "what `load` or `compile` gives")
    return thing.transducer if isinstance(thing, Machine) else thing


def save(model: Machine | Model, path: StrPath) -> None:
    """Write a compiled file that `load` and every command can open."""
    saved, path = model_of(model), Path(path)
    name = saved.name or "Main"
    # A program may load a compiled file and save a newer one in its place, unless the newer one imports it.
    inputs = _made_from.get(saved, []) if compiled.begins_as_compiled(path) else inputs_of_run
    write_output(path, compiled.FORMAT, compiled.encode(compiled.Bundle(name, {name: lambda: saved})), inputs)


def draw(
    model: "Machine | Model | Tree | Chart | Trellis",
    path: StrPath,
    *,
    word: str | None = None,
    expand: bool = False,
    sentence: str | None = None,
    chart: bool = False,
    forest: bool = False,
) -> None:
    """Write a picture of a model, a tree, a chart or a trellis: SVG, PNG, PDF or DOT, by the ending.

    The options are those of `fstlang draw`. A chart takes `forest`.
    """
    from fstlang.tools.drawing import picture_of
    from fstlang.tools.drawing.pictures import write_picture

    check_type("word", word, str | None, "a string")
    if chart and forest:
        raise ValueError("chart and forest are two pictures; ask for one")
    options = {"word": word, "expand": expand, "sentence": sentence, "chart": chart, "forest": forest}
    if isinstance(model, Machine | Model):
        picture = picture_of(model_of(model), **options)
    else:
        from fstlang.tools.drawing.results import result_picture

        picture = result_picture(model, **options)
    write_picture(picture, Path(path))


def _paths(model: StrPath) -> list[Path]:
    if not isinstance(model, str | os.PathLike):
        raise FstlangError("this needs the grammar's sources", hint="give the path or name that you gave to `load`")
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
) -> "Explanation":
    """How a word, an analysis, a pair or a sentence comes about, or what stops it. Print the result, or display it."""
    from fstlang.tools.explain import explain_with, explainable

    check_text("text", text)
    check_type("expected", expected, str | None, "a string")
    _check_name(name)
    return explain_with(
        explainable(_paths(model), name, CompileSettings(encoding, resolve_conflicts, strict)), text, expected
    )


def check(
    model: StrPath,
    *,
    name: str | None = None,
    encoding: str = "utf-8",
    resolve_conflicts: bool = False,
    strict: bool = False,
) -> list[Diagnostic]:
    """What compiles but is probably wrong."""
    from fstlang.loading.rebuilding import rebuild
    from fstlang.tools.check import check as findings_in

    _check_name(name)
    return findings_in(rebuild(sources_of(_paths(model), name, CompileSettings(encoding, resolve_conflicts, strict))))
