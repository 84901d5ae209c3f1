"""The one way up. Methods such as `Grammar.load` and pickling need the top of the package, which no layer may import.

So `fstlang/__init__.py` hands its public functions down, and they are reached through `host()`.
"""

from collections.abc import Callable, Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Protocol, TypedDict, TypeVar, Unpack

StrPath = str | PathLike[str]
Names = str | Collection[str]
Public = TypeVar("Public", bound=Callable[..., object])


class SharedOptions(TypedDict, total=False):
    name: str | None
    resolve_conflicts: bool
    strict: bool
    omit: Names
    variant: Names


class LoadOptions(SharedOptions, total=False):
    encoding: str


class CompileOptions(SharedOptions, total=False):
    folder: StrPath
    names: Mapping[str, object] | None


class Host(Protocol):
    def load(self, model: StrPath, *later_stages: StrPath, **options: Unpack[LoadOptions]) -> object: ...
    def compile(self, text: str, **options: Unpack[CompileOptions]) -> object: ...
    def companion_of(self, model: str, kinds: Collection[str]) -> str: ...
    def table_of_regex(self, pattern: str) -> object: ...
    def open_model(self, path: Path) -> object: ...
    def to_bytes(self, model: object) -> bytes: ...
    def from_bytes(self, data: bytes) -> object: ...
    def glosser_of(self, model: object) -> object: ...
    def paradigm_of(self, model: object, lemma: str, limit: int) -> object: ...
    def mime_bundle(self, model: object) -> dict[str, str]: ...


_find: Callable[[], Host]


def set_host(find: Callable[[], Host]) -> None:
    global _find
    _find = find


def host() -> Host:
    return _find()


def public(thing: Public) -> Public:
    """For a result or an error that `import fstlang` offers, so that its pickle names no internal module."""
    thing.__module__ = "fstlang"
    return thing
