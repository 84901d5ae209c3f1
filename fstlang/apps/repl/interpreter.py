"""What each line typed in the repl does."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

import click

from fstlang.base.diagnostics import Diagnostic, FstlangError, did_you_mean, printable, render
from fstlang.base.model import Model
from fstlang.base.settings import DEFAULT_SETTINGS, CompileSettings
from fstlang.base.symbols import nfc
from fstlang.editing.scratchpad import Scratchpad
from fstlang.fst.table import format_weight
from fstlang.fst.transducer import Transducer
from fstlang.io.outputs import FileFormat, write_output
from fstlang.loading.models import locate_all
from fstlang.loading.registry import FSTL
from fstlang.models.checking import check
from fstlang.models.display import sample_lines, sizes
from fstlang.models.registry import kind_of
from fstlang.models.testing import Outcome, run_tests
from fstlang.workbench.samples import SHOWN

SOURCE_NAME = "<repl>"
MOST_SAMPLES = 10_000
# The kinds of model that explain themselves through their own command's --explain.
SELF_EXPLAINING = ("tagger", "speller", "ngram")
# Each is a method of Interpreter. The names are those that users type after the colon.
COMMANDS = {
    "explain": ("[INPUT]", "why the answer is as it is; INPUT may be a pair, as in fox+N+PL <-> foxes"),
    "words": ("[N]", "some words or sentences of the model"),
    "test": ("", "run the test blocks"),
    "check": ("", "find what compiles but is probably wrong"),
    "diff": ("", "the pairs that the last change gained and lost"),
    "use": ("[NAME]", "try another definition; with no NAME, list them"),
    "load": ("MODEL...", "start afresh from other files"),
    "reload": ("", "read the files again; this also happens by itself"),
    "list": ("", "show what has been declared here"),
    "forget": ("NAME", "take a declaration back"),
    "save": ("FILE", "write what has been declared to a .fstl file"),
    "help": ("", "show this list"),
    "quit": ("", "leave; so does Ctrl-D"),
}


class Front(Protocol):
    """What the command line lends to the repl."""

    @property
    def commands(self) -> Mapping[str, str]:
        """Those that take a model, each with a line of help."""

    def run(self, command: str, models: Sequence[Model], arguments: Sequence[str]) -> None: ...

    def answer(self, model: Model, text: str) -> None: ...

    def working(self) -> AbstractContextManager[None]: ...


class Interpreter:
    def __init__(self, front: Front, settings: CompileSettings = DEFAULT_SETTINGS) -> None:
        self.front = front
        self.pad = Scratchpad(SOURCE_NAME, settings)
        self.last_input = ""
        self.before_change: Model | None = None
        self.is_outdated = False  # the files have changed and do not compile
        self.has_failed = False
        self.has_quit = False
        self._warned: set[str] = set()
        self._saved: set[Path] = set()

    @property
    def prompt(self) -> str:
        name = printable(self.pad.build.chosen.name) if self.pad.has_model else "fstlang"
        return f"{name}{' (outdated)' * self.is_outdated}> "

    def attempt(self, action: Callable[[], object]) -> None:
        """Whatever goes wrong, the session goes on."""
        try:
            action()
            return
        except FstlangError as error:
            message = str(error)
        except click.ClickException as error:
            message = str(Diagnostic(error.format_message()))
        except KeyboardInterrupt:
            message = "interrupted"
        except MemoryError:
            message = str(Diagnostic("out of memory"))
        click.echo(message, err=True)
        self.has_failed = True

    def execute(self, line: str) -> None:
        if not line.startswith((":reload", ":load", ":quit")) and self.pad.session.is_stale():
            self.attempt(self._reload)
        self.attempt(lambda: self._execute(line.strip()))

    def refresh(self) -> None:
        """A source has changed: compile it, and try the last input again."""
        self.attempt(self._reload)
        if self.last_input and not self.is_outdated:
            click.secho(self.prompt + printable(self.last_input), dim=True)
            self.attempt(lambda: self._try(self.last_input))

    def open(self, paths: Sequence[Path], use: str | None = None) -> None:
        self.last_input, self.is_outdated = "", False
        self._change(lambda: self.pad.load(paths, use))
        self.before_change = None
        click.echo(printable(sizes(self.pad.model)))

    def _execute(self, line: str) -> None:
        if line.startswith(":") and line[1:2].isalpha():
            name, argument = (*line[1:].split(None, 1), "")[:2]
            if (name := self._command_named(name)) in COMMANDS:
                getattr(self, f"_{name}")(argument)
            else:
                self.front.run(name, [self.pad.model], _split(argument))
        elif FSTL.lexer.declaration_at(line):
            self._declare(line)
        elif line and not line.startswith("//"):
            self._try(line)

    def _command_named(self, typed: str) -> str:
        """Its beginning is enough. The repl's own commands come first."""
        known = [*COMMANDS, *self.front.commands]
        if typed in known:
            return typed
        for names in (COMMANDS, known):
            if len(fitting := [name for name in names if name.startswith(typed)]) == 1:
                return fitting[0]
        hint = f"it could be :{' or :'.join(fitting)}" if fitting else did_you_mean(typed, known, ":help lists them")
        raise FstlangError(f"there is no command :{typed}", hint=hint)

    def _try(self, text: str) -> None:
        self.last_input = text
        if not isinstance(model := self.pad.model, Transducer):
            self.front.answer(model, text)
            return
        analyses, words = model.parser.weighted(text), model.generator.weighted(text)
        is_same = analyses == words and [nfc(found) for found, _ in words] == [nfc(text)]
        for arrow, results in (("", analyses),) if is_same else (("<- ", analyses), ("-> ", words)):
            for result, weight in results:
                cost = f"  <{format_weight(weight)}>" * model.parser.table.is_weighted
                shown = "accepted" if is_same else printable(result) or '""'
                click.echo(f"  {click.style(arrow, dim=True)}{shown}{click.style(cost, dim=True)}")
        if not analyses and not words:
            click.echo(click.style("  no result", fg="red") + click.style("; :explain says why", dim=True))

    def _change(self, action: Callable[[], object]) -> None:
        before = self.pad.model if self.pad.has_model else None
        with self.front.working():
            action()
        self.before_change = before
        warnings = self.pad.last_build.warnings if self.pad.last_build else []
        if fresh := render(warning for warning in warnings if warning.message not in self._warned):
            click.echo(fresh, err=True)
        self._warned = {warning.message for warning in warnings}

    def _declare(self, text: str) -> None:
        before = self.pad.last_build
        self._change(lambda: self.pad.declare(text, stay=True))
        if self.pad.has_model and not text.startswith(("test", "tags", "symbols", "flag")):
            click.echo(printable(sizes(self.pad.model)))
        for name in [piece.name for piece in self.pad.pieces[-1:] if before and piece.name in before.module.scope]:
            if before and (source := before.module.scope[name].span.source.name) != SOURCE_NAME:
                click.echo(printable(f"this hides the {name} of {source}, which that file still uses"))
        if outcomes := self.pad.newest_tests():
            self._report(outcomes)

    def _report(self, outcomes: list[Outcome]) -> None:
        failures = [outcome.failure for outcome in outcomes if outcome.failure]
        click.echo("".join(f"{failure}\n" for failure in failures), nl=False)
        click.echo(f"{len(outcomes) - len(failures)} passed, {len(failures)} failed")
        self.has_failed |= bool(failures)

    def _explain(self, text: str) -> None:
        text, model = text or self.last_input, self.pad.model
        if text and model.kind in SELF_EXPLAINING:
            self.front.run(kind_of(model).command, [model], ["--explain", "--", text])
        else:
            click.echo(str(self.pad.explain(text)))

    def _words(self, count: str) -> None:
        wanted = click.IntRange(1, MOST_SAMPLES)(count) if count else SHOWN
        lines = sample_lines(self.pad.model, wanted) or [f"{printable(self.pad.model.name)} makes no words"]
        click.echo("".join(f"  {line}\n" for line in lines), nl=False)

    def _test(self, _argument: str) -> None:
        self._report(list(run_tests(self.pad.build, imported_too=bool(self.pad.pieces))))

    def _check(self, _argument: str) -> None:
        with self.front.working():
            findings = check(self.pad.build)
        click.echo(render(findings) or "nothing found")

    def _diff(self, argument: str) -> None:
        if self.before_change is None:
            raise FstlangError("nothing has changed yet", hint="declare something, or edit a source")
        self.front.run("diff", [self.before_change, self.pad.model], _split(argument))

    def _use(self, name: str) -> None:
        if name:
            with self.front.working():
                self.pad.select(name)
            click.echo(printable(sizes(self.pad.model)))
        else:
            click.echo(printable(" ".join(self.model_names())))

    def model_names(self) -> list[str]:
        scope = self.pad.build.module.scope if self.pad.has_model else {}
        return [name for name, definition in scope.items() if not definition.parameters]

    def _load(self, names: str) -> None:
        if not names:
            raise FstlangError(":load needs a source, a compiled file or a shipped grammar", hint="try :load english")
        self.open([path for name in _split(names) for path in locate_all(str(Path(name).expanduser()))])

    def _reload(self, _argument: str = "") -> None:
        self.is_outdated = self.pad.has_model
        self._change(self.pad.reload)
        self.is_outdated = False
        click.echo(printable(f"reloaded {sizes(self.pad.model)}"))

    def _list(self, _argument: str) -> None:
        for number, line in enumerate(self.pad.text().splitlines(), 1):
            click.echo(f"{click.style(f'{number:>4}', dim=True)}  {printable(line)}")

    def _forget(self, name: str) -> None:
        self._change(lambda: self.pad.forget(name))

    def _save(self, name: str) -> None:
        path = Path(" ".join(_split(name))).expanduser()
        if path.suffix != ".fstl":
            raise FstlangError(":save needs a name that ends in .fstl", hint="as in :save mine.fstl")
        if path.exists() and path.resolve() not in self._saved:
            raise FstlangError(f"{path} is there already", hint="save under another name")
        write_output(path, FileFormat("fstl", (".fstl", ".txt")), [self.pad.text(path.parent).encode()])
        self._saved.add(path.resolve())
        click.echo(printable(f"wrote {path}"))

    def _help(self, _argument: str) -> None:
        click.echo("Type a word, an analysis or a sentence to try it, or a declaration such as:")
        click.echo('  define Sheep = "b" "a"+ "!"\n')
        for name, (arguments, what) in COMMANDS.items():
            click.echo(f"  :{f'{name} {arguments}':<17}{what}")
        click.echo("\nThese work as on the command line, without MODEL; each takes --help:")
        click.echo(click.wrap_text(" ".join(f":{name}" for name in self.front.commands), 80, "  ", "  "))

    def _quit(self, _argument: str) -> None:
        self.has_quit = True


def _split(text: str) -> list[str]:
    """As a shell would, but apostrophes, backslashes and # are letters."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    try:
        return list(lexer)
    except ValueError:
        raise FstlangError("this quote is not closed", hint='end it with "') from None
