"""Opening what the command line names: models of the right kind, standard input, and extras."""

import os
import shlex
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from select import select
from typing import TYPE_CHECKING, TypeVar, cast

import click

from fstlang.base.diagnostics import Diagnostic, FstlangError
from fstlang.base.files import inputs_of_run
from fstlang.base.model import Model
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.fst.transducer import Transducer
from fstlang.io.compiled import Bundle
from fstlang.io.lines import BLOCK_BYTES
from fstlang.loading.models import companion_of, is_named_like_a_source, locate_all, open_bundle, sources_of
from fstlang.models.registry import KINDS, kind_of
from fstlang.output.messages import show_warnings, showing_progress

if TYPE_CHECKING:
    from fstlang.language.build import Build
    from fstlang.text.tokenizer import Tokenizer

M = TypeVar("M", bound=Model)

FULL_READ = 1 << 12
MOST_NAMED = 10


def held_models() -> Mapping[str, Model]:
    """Those that the repl has in memory, by the names that stand for them as MODEL. Elsewhere there are none."""
    return click.get_current_context().obj or {}


class ModelOptions:
    """MODEL, --use and the settings."""

    use: str | None = None
    settings = DEFAULT_SETTINGS

    def __init__(self, name: str = "") -> None:
        self.name = name

    def named(self, name: str) -> "ModelOptions":
        other = ModelOptions(name)
        other.use, other.settings = self.use, self.settings
        return other

    def bundle(self, kinds: Collection[str] = ()) -> Bundle:
        """`kinds` are those that the command can use."""
        if held := held_models().get(self.name):
            return Bundle(self.use or held.name, {held.name: lambda: held})
        with showing_progress():
            bundle = open_bundle(locate_all(companion_of(self.name, kinds)), self.use, self.settings)
        show_warnings(str(bundle.notes.get("warnings", "")))
        return bundle

    def build(self) -> "Build":
        """The model with its syntax tree."""
        from fstlang.loading.rebuilding import rebuild

        sources = sources_of(locate_all(self.name), self.use, self.settings)
        with showing_progress():
            return rebuild(sources)

    def open(self, wanted: type[M], option: str = "") -> M:
        return cast(M, model_in(self.bundle([wanted.kind]), [wanted.kind], option))


def model_in(bundle: Bundle, kinds: Collection[str], option: str = "") -> Model:
    """The chosen model, if it is of one of the kinds. `option` is the one that named the file, if any."""
    if (model := bundle.model()).kind in kinds or (isinstance(model, Transducer) and Transducer.kind in kinds):
        return model
    *others, last = (KINDS[name].model_class().noun for name in kinds)
    needed = f"{', '.join(others)} or {last}" if others else last
    asker = option or f"`{click.get_current_context().info_name}`"
    hints = [] if option else [f"the command for {model.noun} is `fstlang {kind_of(model).command}`"]
    if fitting := [name for name in bundle.makers if bundle.model(name).kind in kinds][-MOST_NAMED:]:
        advice = "a file stands for its last definition; end it" if option else "add --use"
        hints.insert(0, f"{advice} with one of: {', '.join(fitting)}")
    raise FstlangError(f"{asker} needs {needed}, and {model.name} is {model.noun}", hint="; ".join(hints))


class TextOptions:
    """--tokenized, --tokenizer and --wrapped."""

    tokenized = wrapped = False
    tokenizer: str | None = None

    @property
    def are_given(self) -> bool:
        return bool(self.tokenized or self.tokenizer or self.wrapped)

    def open_tokenizer(self, morphology: Transducer | None = None, *, is_split: bool = False) -> "Tokenizer | None":
        """None for input that is split already. The morphology finds the words, unless --tokenizer is given."""
        if not (is_split or self.tokenized):
            return tokenizer_named(self.tokenizer, morphology)
        if self.tokenizer or self.wrapped:
            raise click.UsageError("this input is split already, so it takes neither --tokenizer nor --wrapped")
        return None


def tokenizer_named(name: str | None, morphology: Transducer | None = None) -> "Tokenizer":
    from fstlang.text.shipped import default_tokenizer, tokenizer_for

    chosen = model_in(ModelOptions(name).bundle(), ["tokenizer", "transducer"], "--tokenizer") if name else morphology
    if isinstance(chosen, Transducer):
        return tokenizer_for(chosen)
    return cast("Tokenizer", chosen) if chosen else default_tokenizer()


def standard_input() -> Iterator[bytes]:
    """A pipe holds little, so while its writer keeps it full, several reads make one block for all cores to share."""
    if held_models():  # standard input holds the repl's own next lines
        raise FstlangError("this command needs an input", hint="write it after the command")
    if sys.stdin is None:
        raise FstlangError("standard input is closed", hint="give the input as arguments, or through a pipe")
    inputs_of_run.add(0)  # it may be a file
    read = sys.stdin.buffer.read1  # type: ignore[union-attr]
    while first := read(BLOCK_BYTES):
        pieces = [first]
        with suppress(OSError):  # not every system can ask a pipe
            while len(pieces[-1]) >= FULL_READ and sum(map(len, pieces)) < BLOCK_BYTES:
                if not select([sys.stdin], [], [], 0.001)[0]:
                    break
                pieces.append(read(BLOCK_BYTES))
        yield b"".join(pieces)


def checked_arguments(inputs: Sequence[str]) -> Sequence[str]:
    for text in inputs:
        try:
            text.encode()
        except UnicodeEncodeError:
            raise click.BadParameter(f"{text!a} is not valid text in this terminal's encoding") from None
    return inputs


def input_arguments(inputs: Sequence[str]) -> Iterator[str]:
    """INPUT is never a file, though it is easily taken for one."""
    for text in checked_arguments(inputs):
        if "." in text and os.path.isfile(text):  # noqa: PTH113 (Path.is_file fails on a long text)
            hint = f"to read the file, write: < {shlex.quote(text)}"
            if is_named_like_a_source(text):
                hint = f"join the sources with commas: MODEL,{shlex.quote(text)}"
            show_warnings(str(Diagnostic(f"{text} is taken as text, not as a file", None, hint, "warning")))
    yield from inputs


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Put the imports of a command with heavy dependencies inside this."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] == "fstlang":
            raise
        raise FstlangError(f'this needs {error.name}; in fstlang\'s folder, run: pip install ".[{extra}]"') from None
