"""The prompt: history, completion, colours, and a watch on the sources while it waits."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import DynamicLexer, PygmentsLexer
from prompt_toolkit.styles import Style

from fstlang.apps.repl.interpreter import Interpreter
from fstlang.base.diagnostics import FstlangError, Source, printable
from fstlang.editing import attributes
from fstlang.editing.highlighting import PYGMENTS_LEXERS
from fstlang.editing.outline import Outline
from fstlang.fst.table import Side
from fstlang.fst.transducer import Transducer
from fstlang.language.fstl_lexer import STEM
from fstlang.language.syntax import Entries
from fstlang.language.tokens import CONDITION_WORDS
from fstlang.loading.models import shipped_names
from fstlang.loading.registry import FSTL
from fstlang.workbench.samples import completions

SECONDS_BETWEEN_LOOKS = 0.4
MOST_WORDS_OFFERED = 30
INDENT = "    "
# The terminal's own colours, which suit its background.
STYLE = Style.from_dict(
    {
        "prompt": "bold",
        "pygments.keyword": "ansimagenta nobold",
        "pygments.name.class": "ansiblue bold",
        "pygments.name.attribute": "ansiblue",
        "pygments.name.builtin": "ansiblue",
        "pygments.name.constant": "ansicyan",
        "pygments.literal": "ansigreen",
        "pygments.comment": "ansibrightblack",
    }
)


class SourceChanged(Exception):
    pass


class ReplCompleter(Completer):
    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor.lstrip()
        word = re.split(r"\s", text)[-1]
        command = text.split()[0] if text.startswith(":") else ""
        if command == text != "":
            for name, summary in self.interpreter.summaries.items():
                if name.startswith(text[1:]):
                    yield Completion(f":{name}", -len(text), display_meta=summary)
        elif command in (":use", ":forget"):
            yield from _fitting(word, self.interpreter.model_names())
        elif command in (":load", ":save", ":draw", ":export", ":coverage", ":evaluate"):
            yield from _fitting(word, shipped_names() if command == ":load" else ())
            yield from PathCompleter(expanduser=True).get_completions(Document(word), complete_event)
        elif FSTL.lexer.declaration_at(text):
            yield from self._in_declaration(text)
        else:
            yield from _fitting(word, self._words(word))
            yield from _fitting(word, FSTL.lexer.keywords if word == text else ())

    def _in_declaration(self, text: str) -> Iterator[Completion]:
        build = self.interpreter.pad.last_build
        parts = build.module.with_imports() if build else []
        if asked := attributes.asked_at_the_end(text):
            lexicons = [d.body for part in parts for d in part.definitions if isinstance(d.body, Entries)]
            yield from _fitting(asked.begun, attributes.offers_for(asked, lexicons))
        elif tag := re.search(r"[+<{][^\s+<{\"]*$", text):
            yield from _fitting(tag[0], sorted({s for part in parts for s in (*part.tags, *part.symbols)}))
        else:
            name = re.split(r"[^\w.]", text)[-1]
            typed = Outline(Source("", f"{self.interpreter.pad.text()}{text}"), FSTL).declarations
            stems = [m.name for found in typed for m in found.members if m.kind == STEM and text.startswith("paradigm")]
            words = [*FSTL.lexer.functions, *FSTL.lexer.block_words, *FSTL.lexer.header_words, *CONDITION_WORDS]
            yield from _fitting(name, [*stems, *(build.module.scope if build else ()), *words])

    def _words(self, typed: str) -> list[str]:
        pad = self.interpreter.pad
        sides: tuple[Side, ...] = ("lower", "upper")
        with suppress(FstlangError):
            if typed and isinstance(model := pad.model, Transducer):
                return [word for side in sides for word in completions(model, typed, side, MOST_WORDS_OFFERED)]
        return []


def _fitting(typed: str, choices: Iterable[str]) -> Iterator[Completion]:
    for choice in dict.fromkeys(choices):
        if choice.startswith(typed) and choice == printable(choice):
            yield Completion(choice, -len(typed))


def history_file() -> Path:
    return user_state_path("fstlang", appauthor=False) / "history"


def _history() -> History:
    try:
        history_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        history_file().open("a").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(history_file())


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter")
    def _enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if FSTL.lexer.is_unfinished(buffer.text):
            buffer.insert_text("\n" + INDENT)
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def _new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n" + INDENT)

    @keys.add("}")
    def _close(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.current_line_before_cursor.isspace():
            buffer.delete_before_cursor(min(len(INDENT), buffer.document.cursor_position_col))
        buffer.insert_text("}")

    return keys


def converse(interpreter: Interpreter) -> None:
    colours = PygmentsLexer(PYGMENTS_LEXERS[FSTL.name])
    session: PromptSession[str] = PromptSession(
        history=_history(),
        completer=ReplCompleter(interpreter),
        complete_while_typing=False,
        lexer=DynamicLexer(lambda: colours if FSTL.lexer.declaration_at(session.default_buffer.text) else None),
        key_bindings=_keys(),
        multiline=True,
        style=STYLE,
        include_default_pygments_style=False,
    )

    async def watch() -> None:
        await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        while not interpreter.pad.session.is_stale():
            await asyncio.sleep(SECONDS_BETWEEN_LOOKS)
        if not session.app.is_done:
            session.app.erase_when_done = True
            session.app.exit(exception=SourceChanged())

    def start_watching() -> None:
        session.app.erase_when_done = False
        session.app.create_background_task(watch())

    half_typed = Document()
    while not interpreter.has_quit:
        try:
            line = session.prompt(interpreter.prompt, default=half_typed, pre_run=start_watching)
        except SourceChanged:
            half_typed = session.default_buffer.document
            interpreter.refresh()
            continue
        except KeyboardInterrupt:
            line = ""
        except EOFError:
            return
        half_typed = Document()
        interpreter.execute(line)
