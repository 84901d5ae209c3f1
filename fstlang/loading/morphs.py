"""Where a loaded machine gets its morphs when it is asked for them: from its sources, through the cache."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files, is_unchanged
from fstlang.base.model import Model
from fstlang.base.settings import CompileSettings
from fstlang.fst.atoms import NOTHING
from fstlang.fst.morphs import Morphs, MorphSource
from fstlang.fst.transducer import Transducer
from fstlang.io.compiled import Bundle

if TYPE_CHECKING:
    from fstlang.language.build import Build

Sources = tuple[list[Path], str | None, CompileSettings]


def _set_maker(model: Model, make: Callable[[], Morphs]) -> None:
    if isinstance(model, Transducer) and not model.morph_source.held:
        model.morph_source.make = make


def link_to_sources(bundle: Bundle, sources: Sources, build: Build | None = None) -> None:
    """The build saves reading the sources again, but is not kept alive for that."""
    absolute = [path.absolute() for path in sources[0]], *sources[1:]
    built = build and (weakref.ref(build.compiler), weakref.ref(build.chosen))
    files = dict(bundle.notes["files"])

    def make() -> Morphs:
        if changed := next((path for path, seen in files.items() if not is_unchanged(Path(path), seen)), None):
            raise FstlangError("this has changed since the machine was loaded", changed, "load the machine again")
        if built and (compiler := built[0]()) and (chosen := built[1]()):
            return _through_cache(absolute, lambda: (compiler.morphs(chosen), compiler.files))
        return _through_cache(absolute, partial(_compiled, absolute))

    _set_maker(bundle.model(), make)


def link_to_origin(bundle: Bundle, path: Path, use: str | None) -> None:
    """For a compiled file that does not hold them."""
    absolute, name = path.absolute(), bundle.default
    stamp = _stamp(absolute)

    def make() -> Morphs:
        from fstlang.loading.cache import origin_of

        if _stamp(absolute) != stamp or not (origin := origin_of(absolute)):
            message = f"this file does not hold the morphs of {name}, and its sources are unknown or have changed"
            raise FstlangError(message, str(path), "compile it again with --morphs" + f" --use {name}" * bool(use))
        sources = list(map(Path, origin.paths)), use or origin.use, origin.settings
        return _through_cache(sources, partial(_compiled, sources))

    _set_maker(bundle.model(), make)


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.is_file() else None


def _compiled(sources: Sources) -> tuple[Morphs, Files]:
    from fstlang.loading.building import build_files

    build = build_files(*sources)
    return build.compiler.morphs(build.chosen), build.compiler.files


def _through_cache(sources: Sources, make: Callable[[], tuple[Morphs, Files]]) -> Morphs:
    from fstlang.loading.cache import CacheEntry

    entry = CacheEntry(*sources, purpose="morphs")
    if (cached := entry.read()) and isinstance(model := cached.model(), Transducer) and model.morph_source.held:
        return model.morph_source.held
    morphs, files = make()
    holder = Transducer(NOTHING, "morphs", morph_source=MorphSource(held=morphs))
    entry.write(Bundle(holder.name, {holder.name: lambda: holder}), files)
    return morphs
