"""Steps that the commands share: opening a model of the right kind, and saying what is going on."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar, cast

import click

from fstlang.base import progress
from fstlang.base.diagnostics import FstlangError, printable
from fstlang.base.model import Model
from fstlang.base.settings import CompileSettings
from fstlang.models.registry import KINDS, kind_of

if TYPE_CHECKING:
    from fstlang.io.compiled import Bundle
    from fstlang.language.build import Build

Kind = TypeVar("Kind", bound=Model)

QUIET_SECONDS = 0.5
MOST_NAMED = 10


@contextmanager
def showing_progress() -> Iterator[None]:
    """On a terminal, a spinner that says what long work is doing."""
    if not sys.stderr.isatty():
        yield
        return
    import threading

    activity = ["working"]
    done = threading.Event()

    def spin() -> None:
        if done.wait(QUIET_SECONDS):
            return
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status(Text(printable(activity[0]))) as status:
            while not done.is_set():
                status.update(Text(printable(activity[0])))
                done.wait(0.1)

    spinner = threading.Thread(target=spin, daemon=True)
    token = progress.listener.set(lambda text: activity.__setitem__(0, text))
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()
        progress.listener.reset(token)


def show_warnings(text: str) -> None:
    if text:
        click.echo("\n".join(map(printable, text.split("\n"))), err=True)


def open_model(model: str, use: str | None, settings: CompileSettings) -> "Bundle":
    from fstlang.loading.models import locate_all, open_bundle

    with showing_progress():
        bundle = open_bundle(locate_all(model), use, settings)
    show_warnings(str(bundle.notes.get("warnings", "")))
    return bundle


def build_model(model: str, use: str | None, settings: CompileSettings) -> "Build":
    """The model with its syntax tree."""
    from fstlang.loading.models import locate_all, sources_of
    from fstlang.loading.rebuilding import rebuild

    sources = sources_of(locate_all(model), use, settings)
    with showing_progress():
        return rebuild(sources)


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Put the imports of a command with heavy dependencies inside this."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] == "fstlang":
            raise
        raise FstlangError(f'this needs {error.name}; in fstlang\'s folder, run: pip install ".[{extra}]"') from None


def model_in(bundle: "Bundle", kinds: Collection[str], option: str = "") -> Model:
    """The chosen model, if it is of one of the kinds. `option` is the one that named the file, if any."""
    if (model := bundle.model()).kind in kinds:
        return model
    *others, last = (KINDS[name].model_class().noun for name in kinds)
    needed = f"{', '.join(others)} or {last}" if others else last
    asker = option or f"`{click.get_current_context().info_name}`"
    fitting = ", ".join([name for name in bundle.makers if bundle.model(name).kind in kinds][-MOST_NAMED:])
    if option:
        hints = [f"a file stands for its last definition; end it with one of: {fitting}"] * bool(fitting)
    else:
        hints = [f"add --use with one of: {fitting}"] * bool(fitting)
        hints += [f"the command for {model.noun} is `fstlang {kind_of(model).command}`"]
    raise FstlangError(f"{asker} needs {needed}, and {model.name} is {model.noun}", hint="; ".join(hints))


def open_as(wanted: type[Kind], model: str, use: str | None, settings: CompileSettings, option: str = "") -> Kind:
    return cast(Kind, model_in(open_model(model, use, settings), [wanted.kind], option))


def refuse_options(model: Model, **options: object) -> None:
    """For options that mean nothing to this model. Each is named as on the command line, and is true if given."""
    if given := next((name for name, value in options.items() if value), None):
        raise click.UsageError(f"--{given} is not for {model.noun}, such as {model.name}")
