"""What a kind of model offers to the front ends. Each package in `models` has one subclass, in its `kind.py`.

Every command loads these classes, so their methods import their code only when called.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeVar

from fstlang.base.model import Model, Record
from fstlang.io.outputs import FileFormat

if TYPE_CHECKING:
    from pydot import Dot

    from fstlang.base.diagnostics import Diagnostic, Report
    from fstlang.language.build import Build
    from fstlang.language.syntax import Assertion, Block, Node
    from fstlang.language.tokens import Members
    from fstlang.models.evaluating import Evaluator
    from fstlang.workbench.explain.explanation import Explanation

M = TypeVar("M", bound=Model)


class View(NamedTuple):
    """What to draw of a model: the options of `fstlang draw`."""

    word: str | None = None
    expand: bool = False
    sentence: str | None = None
    chart: bool = False
    forest: bool = False
    dependencies: bool = False
    tree: int | None = None
    splits: bool = False
    pointers: bool = False
    probabilities: bool = False

    @property
    def given(self) -> list[str]:
        return [name for name, value, default in zip(self._fields, self, View(), strict=True) if value != default]


class Kind(ABC, Generic[M]):
    name: ClassVar[str]  # the `kind` of its models, as compiled files store it
    keyword: ClassVar[str]  # that declares one
    # For editors, as in `language.tokens.Declaration`.
    members: ClassVar[Members] = ""
    words: ClassVar[tuple[str, ...]] = ()
    header_words: ClassVar[tuple[str, ...]] = ()
    command: ClassVar[str]  # that answers its inputs
    views: ClassVar[tuple[str, ...]] = ()  # the fields of `View` that `picture` heeds
    exports: ClassVar[tuple[FileFormat, ...]] = ()  # that `export` writes, the default first
    directed_exports: ClassVar[tuple[str, ...]] = ()  # the names of those that hold one direction only

    @abstractmethod
    def model_class(self) -> type[M]: ...

    def stored_class(self, record: Record) -> type[M]:
        """The class that reads a record of a compiled file, for a kind that has several."""
        return self.model_class()

    @abstractmethod
    def read_declaration(self, block: Block, report: Report) -> Node: ...

    @abstractmethod
    def test(self, model: M, assertion: Assertion) -> str:
        """What is wrong by a line of a test block, or nothing."""

    @abstractmethod
    def answer(self, model: M, text: str) -> Iterable[object]:
        """The results for one input of the repl or the playground. `fstlang.output` has a writer for each type."""

    def answer_in_detail(self, model: M, text: str) -> Iterable[object]:
        """The results with what led to them, as its command's --explain gives them."""
        raise NotImplementedError

    def evaluator(self) -> Evaluator:
        raise NotImplementedError

    def check(self, model: M, build: Build) -> Iterable[Diagnostic]:
        return ()

    def samples(self, model: M, count: int) -> list[str]:
        """A few words or sentences that show what it is good for, the same each time."""
        return []

    def picture(self, model: M, view: View) -> Dot:
        raise NotImplementedError

    def explain(self, model: M, text: str) -> Explanation:
        raise NotImplementedError

    def export(self, model: M, format_name: str) -> bytes:
        raise NotImplementedError

    def export_generator(self, model: M, format_name: str) -> bytes:
        """For one of the `directed_exports`, of which `export` gives the analyser."""
        raise NotImplementedError

    def offers(self, method: Callable[..., object]) -> bool:
        """Whether it has its own code for one of the methods above, as in `kind.offers(Kind.picture)`."""
        return getattr(type(self), method.__name__) is not method
