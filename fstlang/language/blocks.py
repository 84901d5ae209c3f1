"""Steps that the declarations made of settings share."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from fstlang.base.decoding import check_encoding
from fstlang.base.diagnostics import FstlangError, Source, Span
from fstlang.base.model import Model
from fstlang.language import syntax
from fstlang.language.block_settings import Settings
from fstlang.language.compiler import Compiler

Kind = TypeVar("Kind", bound=Model)


def body_of(block: syntax.Block, example: str) -> Span:
    if block.header.text.strip() or block.body is None:
        place = block.header.narrowed_to(block.header.text.strip()) if block.header.text.strip() else block.span
        hint = f"write: {block.keyword} {block.name} {{ {example} }}"
        raise FstlangError(f"{block.name} must be followed by its settings, in braces", place, hint)
    return block.body


def settings_of(block: syntax.Block, known: Collection[str], example: str) -> Settings:
    return Settings(body_of(block, example), known, block.span)


def files_named(compiler: Compiler, settings: Settings, setting: str) -> Iterator[Source]:
    """The files that a setting names, in the encoding that the setting `encoding` names."""
    if (encoding := settings.text("encoding")) is not None:
        check_encoding(encoding, settings.place("encoding"))
    for path, place in settings.paths(setting):
        try:
            yield compiler.files.read(path, place, encoding)
        except FstlangError as error:
            hint = 'save it as UTF-8, or add a setting such as: encoding = "cp1252"'
            error.diagnostics = [replace(d, hint=hint) if "encoding" in d.hint else d for d in error.diagnostics]
            raise


def model_named(compiler: Compiler, name: syntax.Name, wanted: type[Kind]) -> Kind:
    assert isinstance(name.target, syntax.Definition)
    if not isinstance(model := compiler.model(name.target), wanted):
        raise FstlangError(f"{name.name} is {model.noun}", name.span, f"name {wanted.noun} here")
    return model


def refuse_together(settings: Settings, first: str, second: str) -> None:
    if first in settings and second in settings:
        raise FstlangError(f"{first} and {second} do not go together", settings.place(second), "keep one of the two")
