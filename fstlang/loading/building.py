"""Compiling sources with every notation and kind of model, past the cache."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.base.diagnostics import Source
from fstlang.base.files import Files
from fstlang.base.settings import DEFAULT_SETTINGS, CompileSettings
from fstlang.language.build import Build, read_and_build
from fstlang.language.loader import GivenModels
from fstlang.loading.registry import EXTENSIONS


def build_files(paths: Sequence[Path], use: str | None = None, settings: CompileSettings = DEFAULT_SETTINGS) -> Build:
    return read_and_build(lambda loader: loader.load_all(paths), EXTENSIONS, use, settings, Files(settings.encoding))


def build_text(
    source: Source,
    use: str | None = None,
    settings: CompileSettings = DEFAULT_SETTINGS,
    given: GivenModels | None = None,
) -> Build:
    return read_and_build(
        lambda loader: loader.native(source, given), EXTENSIONS, use, settings, Files(settings.encoding)
    )
