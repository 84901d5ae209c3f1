"""Finding what compiles but is probably wrong."""

from collections.abc import Iterator

from fstlang.base.diagnostics import Diagnostic
from fstlang.fst.transducer import Transducer
from fstlang.language.build import Build
from fstlang.workbench.check import dead_ends, entries, paradigms, rules, surface
from fstlang.workbench.check.pipelines import pipelines_of
from fstlang.workbench.structure_builder import StructureBuilder


def findings(model: Transducer, build: Build) -> Iterator[Diagnostic]:
    builder = StructureBuilder(build, has_variants=False)
    yield from entries.unused(build)
    yield from entries.forgotten_last_line(build)
    yield from entries.duplicates(build, builder.provenance)
    yield from entries.dropped_stems(build)
    yield from paradigms.findings(build, builder.provenance)
    if model.is_too_large:
        return
    root = builder.structure(build.chosen).root
    whole = surface.SurfaceChecks(model, build.chosen)
    # Rules by themselves apply to any string, so only a grammar with words can be checked further.
    if pipelines := [pipeline for pipeline in pipelines_of(root) if not pipeline.core.is_rule]:
        yield from rules.never_applied(root, builder)
        yield from dead_ends.without_words(root, pipelines, builder)
        yield from whole.leaks(root, {sign for part in build.module.with_imports() for sign in part.signs})
    if pipelines or not model.table.is_open:
        yield from whole.endless_results()
    yield from whole.no_words()
