"""Running a foma or xfst script on syntax trees instead of machines. Nothing is written, and nothing is run."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lark import Token, UnexpectedInput

from fstlang import limits
from fstlang.decoding import GZIP_MAGIC
from fstlang.diagnostics import FstlangError, Source, Span, did_you_mean
from fstlang.formats import foma_binary
from fstlang.formats.foreign import apply, check_flags, long_symbols, name_of, unescaped
from fstlang.formats.xerox import operators
from fstlang.formats.xerox.commands import COMMANDS, FOLDS, IGNORED, ON_TOP, command_of
from fstlang.formats.xerox.regex import Environment, Function, read_function, read_regex
from fstlang.formats.xerox.script_files import ScriptFiles
from fstlang.language import syntax
from fstlang.language.lark_support import building, found_at, parser_for, place_of_error, span_of
from fstlang.language.syntax import Definition, Module, Node
from fstlang.symbols import Flag

if TYPE_CHECKING:
    from fstlang.formats.sources import Loader

_WORD = re.compile(r'(?:"[^"]*"|%.|\S)+')


def read_script(paths: Sequence[Path], loader: Loader) -> Module:
    # Some projects end their binaries in .foma.
    if loader.bytes_of(paths[0]).startswith((GZIP_MAGIC, foma_binary.HEADER.encode())):
        return foma_binary.read_foma_binary(paths, loader)
    source = loader.foreign_text_of(paths[0])
    script = Script(source, loader)
    script.run(source)
    return script.module()


def read_regex_file(paths: Sequence[Path], loader: Loader) -> Module:
    source = loader.foreign_text_of(paths[0])
    script = Script(source, loader)
    script.stack.append(script.files.regex_in(source))
    return script.module()


class _Statements:
    def start(self, *statements: Any) -> Any:
        return statements

    def define(self, _keyword: Token, *parts: Token) -> Any:
        return Script.define, parts

    def name_top(self, _keyword: Token, name: Token) -> Any:
        return Script.name_top, (name,)

    def regex(self, _keyword: Token, expression: Token) -> Any:
        return Script.regex, (expression,)

    def command(self, line: Token) -> Any:
        return Script.command, (line,)


class Script:
    def __init__(self, source: Source, loader: Loader) -> None:
        self.source = source
        self.report = loader.report
        ending = Path(source.name.removesuffix(".gz")).suffix.lower()
        self.environment = Environment(
            loader.report, is_for_hfst=ending in (".xfscript", ".regex"), follows_foma=ending != ".regex"
        )
        self.files = ScriptFiles(source.folder, loader, self.environment)
        self.stack: list[Node] = []
        self.running: list[str] = []
        self.statements_run = 0
        self.has_quit = False

    def run(self, source: Source) -> None:
        try:
            with building(_Statements()):
                statements: Any = parser_for(Path(__file__).with_name("script.lark"), _Statements).parse(source.text)
        except UnexpectedInput as error:
            place = place_of_error(error, source)
            raise FstlangError(f"did not expect {found_at(place)}", place, "write: define Name expression ;") from None
        self.running.append(source.name)
        for action, tokens in statements:
            self.statements_run += 1
            if self.has_quit or self.statements_run > limits.MAX_SCRIPT_STATEMENTS:
                break
            with self.report.collecting("script error"):
                action(self, *(token and span_of(source, token) for token in tokens))
        self.running.pop()

    def module(self) -> Module:
        """Its default is the top of the stack, or else what was saved last, or else the last definition."""
        environment = self.environment
        if self.statements_run > limits.MAX_SCRIPT_STATEMENTS:
            raise FstlangError(
                f"the script runs more than the limit of {limits.MAX_SCRIPT_STATEMENTS:,} commands", self.source.name
            )
        functions = [read_function(function, environment) for function in environment.functions.values()]
        environment.check_bare_words()
        check_flags(environment.symbols, self.report)
        has_flags = any(map(Flag.parse, environment.symbols))

        def exported(name: str, span: Span, node: Node) -> Definition:
            return Definition(span, name, "define", apply("live_flags", span, node) if has_flags else node)

        definitions = [exported(name, d.span, name_of(d)) for name, d in environment.definitions.items()]
        if result := self.stack[-1] if self.stack else self.files.last_saved:
            name = Path(self.source.name).name.partition(".")[0]
            definitions.append(exported(name + "'" * (name in environment.definitions), result.span, result))
        scope = {definition.name: definition for definition in (*functions, *definitions)}
        return Module(self.source, definitions=definitions, symbols=long_symbols(environment.symbols), scope=scope)

    def _expression(self, span: Span) -> Node:
        with self.report.collecting():
            return read_regex(_before_semicolon(span), self.environment)
        return syntax.Broken(span)

    def _bind(self, name: Span, body: Node) -> None:
        definitions = self.environment.definitions
        earlier = definitions.pop(name.text, None)
        # Building on the old meaning, as in `define A A .o. B`, is a common style and no slip.
        if earlier and earlier not in syntax.uses(body) and earlier.span != name:
            self.report.warn(
                f"{name.text} is defined twice",
                name,
                f"from here on this replaces the one at {earlier.span}",
                "defined twice",
            )
        if isinstance(body, syntax.Replace):
            body.name = name.text
        definitions[name.text] = Definition(name, name.text, "define", body)

    def define(self, name: Span, parameters: Span | None, expression: Span) -> None:
        if parameters is None:
            self._bind(name, self._expression(expression))
            return
        names = (part.strip() for part in parameters.text[1:-1].split(","))
        formal = tuple(syntax.Parameter(parameters.narrowed_to(part), part) for part in names)
        self.environment.functions[name.text, len(formal)] = Function(name, formal, _before_semicolon(expression))

    def name_top(self, written: Span) -> None:
        name = written.narrowed_to(written.text.rstrip("; \t"))
        self._bind(name, self._pop(name))

    def regex(self, expression: Span) -> None:
        self.stack.append(self._expression(expression))

    def _pop(self, span: Span) -> Node:
        if not self.stack:
            raise FstlangError("the stack is empty here", span, "put a network on it first, with regex or read")
        return self.stack.pop()

    def _push(self, span: Span, node: Node) -> None:
        """Each step gets a definition of its own, so that a long script makes no deep tree."""
        self.stack.append(name_of(Definition(span, span.text, "define", node)))

    def command(self, line: Span) -> None:
        command, argument = command_of(line.text)
        if command in ON_TOP:
            self._push(line, ON_TOP[command](line, self._pop(line)))
        elif command in FOLDS:
            if len(self.stack) == 1:
                self.report.warn("the stack holds one network, so this does nothing", line, "", "idle command")
                return
            first, rest = self._pop(line), [self._pop(line)]
            while self.stack and command not in ("crossproduct net", "ignore net"):
                rest.append(self.stack.pop())
            past_flags = self.environment.flag_is_epsilon
            sign = FOLDS[command]
            self._push(
                line,
                operators.joined(line, sign, first, rest, flag_is_epsilon=past_flags)
                if sign
                else apply("concat", line, first, *rest),
            )
        elif command in COMMANDS:
            action: Callable[[str, Span], None] = getattr(self, "_" + COMMANDS[command])
            action(argument, line)
        elif command not in IGNORED:
            hint = did_you_mean(
                line.text.split()[0], [*COMMANDS, *ON_TOP, *FOLDS, "define", "regex"], "remove the line"
            )
            raise FstlangError("this command is unknown or not supported", line, hint)

    def _system(self, _argument: str, line: Span) -> None:
        raise FstlangError(
            "a script may not run other programs", line, "remove the line, and run that program yourself"
        )

    def _quit(self, _argument: str, _line: Span) -> None:
        self.has_quit = True

    def _clear(self, _argument: str, _line: Span) -> None:
        self.stack.clear()

    def _drop(self, _argument: str, line: Span) -> None:
        if not self.stack:
            self.report.warn("the stack is empty, so this does nothing", line, "", "idle command")
        del self.stack[-1:]

    def _turn(self, _argument: str, _line: Span) -> None:
        self.stack.reverse()

    def _rotate(self, _argument: str, line: Span) -> None:
        top = self._pop(line)
        self.stack[:] = [top, *self.stack[1:], *self.stack[:1]]  # foma swaps the top and the bottom

    def _defined(self, name: str, line: Span) -> Node:
        definitions = self.environment.definitions
        if name not in definitions:
            raise FstlangError(
                f"{name} is not defined", line.narrowed_to(name), did_you_mean(name, definitions, "define it first")
            )
        return name_of(definitions[name], line)

    def _push_defined(self, name: str, line: Span) -> None:
        self.stack.append(self._defined(name, line))

    def _undefine(self, names: str, _line: Span) -> None:
        for name in names.split():
            self.environment.definitions.pop(name, None)

    def _set(self, setting: str, line: Span) -> None:
        variable, _, value = setting.partition(" ")
        is_on = value.strip().upper() in ("ON", "1", "TRUE", "YES")
        if variable == "flag-is-epsilon":
            self.environment.flag_is_epsilon = is_on
        elif variable == "recursive-define" and is_on:
            message = "as in foma and HFST, this does nothing: a name in its own definition is a symbol"
            self.report.warn(message, line, "repeat with * or +", "idle command")

    def _eliminate_flag(self, feature: str, line: Span) -> None:
        self._push(line, apply("eliminate_flags", line, self._pop(line), syntax.Symbols(line, (feature,))))

    def _symbol(self, written: str, line: Span) -> Node:
        symbol = written[1:-1] if len(written) > 1 and written[0] == written[-1] == '"' else unescaped(written)
        symbols = (symbol,) if symbol and written != "0" else ()
        self.environment.symbols.update(dict.fromkeys(symbols, line))
        return syntax.Symbols(line, symbols)

    def _label(self, written: str, line: Span) -> Node:
        sides = re.fullmatch(r'("[^"]*"|(?:%.|[^%:])+):(.+)', written)
        upper, lower = sides.groups() if sides else (written, written)
        return operators.crossed(line, self._symbol(upper, line), self._symbol(lower, line))

    def _substitute_symbol(self, argument: str, line: Span) -> None:
        news, old = _substitution(argument, line)
        self._push(line, apply("relabel", line, self._pop(line), *(self._symbol(one, line) for one in (old, *news))))

    def _substitute_label(self, argument: str, line: Span) -> None:
        news, old = _substitution(argument, line)
        new = apply("union", line, *(self._label(label, line) for label in news))
        self._push(line, apply("substitute_label", line, self._pop(line), self._label(old, line), new))

    def _substitute_defined(self, argument: str, line: Span) -> None:
        news, old = _substitution(argument, line)
        new = self._defined(" ".join(news), line)
        self._push(line, apply("substitute", line, self._pop(line), self._symbol(old, line), new))

    def _list(self, argument: str, line: Span) -> None:
        name, *members = _WORD.findall(argument) or [""]
        if not members:
            raise FstlangError("this list has no members", line, "write it on one line, as in: list C k t b ;")
        choices = apply("union", line, *(self._symbol(member, line) for member in members))
        self.environment.lists[name] = operators.crossed(line, self._symbol(name, line), choices)

    def _unlist(self, name: str, _line: Span) -> None:
        self.environment.lists.pop(name, None)

    def _compile_replace(self, side: str, line: Span) -> None:
        from fstlang.formats.xerox.compile_replace import compile_replace

        if side not in ("upper", "lower"):
            raise FstlangError("this names no side", line, "write: compile-replace lower, or compile-replace upper")
        top = self._pop(line)
        self.stack.append(syntax.Broken(line))
        table = compile_replace(
            top, "upper" if side == "upper" else "lower", line, self.environment, self.files.loader.files
        )
        if table is not None:
            self.stack.pop()
            self._push(line, self.files.finished(table, line))

    def _source(self, name: str, line: Span) -> None:
        source = self.files.text(name, line)
        if source.name in self.running or len(self.running) > limits.MAX_IMPORT_DEPTH:
            raise FstlangError(f"{name} sources itself", line, "remove the line")
        self.run(source)

    def _read(self, argument: str, line: Span) -> None:
        kind, _, name = argument.partition(" ")
        if kind == "cmatrix":  # it serves only `apply med`, which prints
            return
        self.stack.append(syntax.Broken(line))  # so that a file that fails causes no further errors
        self.stack[-1] = self.files.read(kind, name, line)

    def _load_stack(self, name: str, line: Span) -> None:
        self.stack += [node for _, node in self.files.load(name, line)]

    def _load_defined(self, name: str, line: Span) -> None:
        for defined, node in self.files.load(name, line):
            self.environment.definitions[defined] = Definition(line, defined, "define", node)

    def _save_stack(self, name: str, line: Span) -> None:
        self.files.save(name, [("", node) for node in self.stack], line)

    def _save_defined(self, name: str, line: Span) -> None:
        self.files.save(name, [(defined, name_of(d)) for defined, d in self.environment.definitions.items()], line)

    def _write(self, argument: str, line: Span) -> None:
        self.files.save(argument.partition(" ")[2], [("", node) for node in self.stack[-1:]], line)


def _before_semicolon(expression: Span) -> Span:
    if not expression.text.endswith(";") or expression.text.endswith("%;"):
        raise FstlangError("this expression has no ; at its end", expression, "add the ;")
    return expression.source.span(expression.start, expression.end - 1)


def _substitution(argument: str, line: Span) -> tuple[list[str], str]:
    """What comes in, and what goes out."""
    words = _WORD.findall(argument)
    if len(words) < 3 or words[-2] != "for" or words[-1] in ("0", '""'):
        raise FstlangError("this substitution is malformed", line, "write: substitute symbol NEW for OLD")
    return [] if words[:-2] == ["NOTHING"] else words[:-2], words[-1]
