"""The Language Server Protocol: what each message does."""

import asyncio
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from fstlang import __version__
from fstlang.apps.lsp import hovers
from fstlang.apps.lsp.backend import BUNDLE, EditorBackend, EditorDiagnostic, HoverSection, HoverTarget
from fstlang.apps.lsp.lexicons import summary
from fstlang.apps.lsp.names import Cursor
from fstlang.apps.lsp.positions import offset_of, offset_of_point, range_of
from fstlang.apps.lsp.project import Project
from fstlang.apps.lsp.scheduling import DiagnosticScheduler
from fstlang.apps.lsp.worker import BackendProcess
from fstlang.base.diagnostics import Span
from fstlang.base.settings import CompileSettings
from fstlang.base.symbols import nfc
from fstlang.base.workers import Interrupted, WorkerFailed
from fstlang.editing.outline import Declared, notation_of
from fstlang.language.conditions import attribute_name
from fstlang.language.fstl_lexer import CELL, STEM
from fstlang.language.lexer import RULE, SYMBOL
from fstlang.language.operators import FUNCTIONS

SECONDS_FOR_SAMPLES = 4.0
MOST_MARKS = 1000  # in one file
_COMPLETION_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "function": types.CompletionItemKind.Function,
    "file": types.CompletionItemKind.File,
    SYMBOL: types.CompletionItemKind.Constant,
}
_MEMBER_KINDS = {RULE: types.SymbolKind.Function, STEM: types.SymbolKind.Variable, CELL: types.SymbolKind.Field}
_AtAPlace = types.DefinitionParams | types.ReferenceParams | types.HoverParams | types.CompletionParams

server = LanguageServer("fstlang", __version__, types.TextDocumentSyncKind.Full)


class Editor:
    """What the server knows of the one editor that it serves."""

    def __init__(self, settings: CompileSettings) -> None:
        self.project = Project(settings.encoding)
        self.worker = BackendProcess(settings)
        self.scheduler = DiagnosticScheduler(self.project, self.worker, self.publish)
        self.uris: dict[Path, str] = {}  # as the editor spells them, which may be through a symbolic link

    def uri_of(self, path: Path) -> str:
        return self.uris.get(path) or path.as_uri()

    def range_of(self, span: Span) -> types.Range:
        return range_of(server.workspace.position_codec, span)

    def initialize(self, params: types.InitializeParams) -> None:
        options = params.initialization_options
        root = Path(server.workspace.root_path or ".")
        try:
            listed = (options or {}).get("grammars") or []
            if not all(isinstance(names, list) and names for names in listed):
                raise TypeError
            self.project.configured = [tuple((root / name).resolve() for name in names) for names in listed]
        except (AttributeError, TypeError, ValueError):
            message = 'fstlang: the option grammars must be a list of lists, as in [["stems.lexc", "rules.twol"]]'
            server.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    def edited(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        if (path := _path_of(uri)) and notation_of(path):
            self.uris[path] = uri
            self.project.edit(path, server.workspace.get_text_document(uri).source)
            self.scheduler.touch(path)

    def saved(self, params: types.DidSaveTextDocumentParams) -> None:
        if path := _path_of(params.text_document.uri):
            self.scheduler.touch(path)

    def closed(self, params: types.DidCloseTextDocumentParams) -> None:
        if (path := _path_of(params.text_document.uri)) and self.project.open.pop(path, None):
            self.scheduler.touch(path)

    def changed_on_disk(self, params: types.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            if (path := _path_of(change.uri)) and path not in self.project.open and self.scheduler.is_in_use(path):
                self.scheduler.touch(path)

    def publish(self, path: Path, findings: list[EditorDiagnostic]) -> None:
        source = self.project.source(path)
        findings = sorted(findings, key=lambda found: (found.severity != "error", found.start))
        if len(findings) > MOST_MARKS:
            message = f"{len(findings) - MOST_MARKS:,} more are not marked; fstlang check lists them"
            findings[MOST_MARKS:] = [findings[MOST_MARKS]._replace(message=message, kind="")]
        marks = [
            types.Diagnostic(
                self.range_of(source.span(offset_of_point(source, found.start), offset_of_point(source, found.end))),
                found.message,
                types.DiagnosticSeverity.Error if found.severity == "error" else types.DiagnosticSeverity.Warning,
                code=found.kind or None,
                source="fstlang",
            )
            for found in findings
            if source
        ]
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.uri_of(path), marks))

    def cursor(self, params: _AtAPlace) -> Cursor | None:
        if not ((path := _path_of(params.text_document.uri)) and (outline := self.project.outline(path))):
            return None
        return Cursor(
            self.project, outline, offset_of(server.workspace.position_codec, outline.source, params.position)
        )

    def definition(self, params: types.DefinitionParams) -> types.Location | None:
        if not (cursor := self.cursor(params)):
            return None
        if (link := cursor.link) and os.path.isfile(link.path):  # noqa: PTH113 - Path.is_file raises on a long name
            return types.Location(self.uri_of(link.path), types.Range(types.Position(0, 0), types.Position(0, 0)))
        if target := cursor.target():
            return types.Location(self.uri_of(Path(target.place.source.name)), self.range_of(target.place))
        return None

    def references(self, params: types.ReferenceParams) -> list[types.Location]:
        if not ((cursor := self.cursor(params)) and (target := cursor.target())):
            return []
        places = [place for place in cursor.references() if params.context.include_declaration or place != target.place]
        return [types.Location(self.uri_of(Path(place.source.name)), self.range_of(place)) for place in places]

    async def hover(self, params: types.HoverParams) -> types.Hover | None:
        if not (cursor := self.cursor(params)) or cursor.piece == "comment":
            return None
        parts, question = [], None
        if asked := cursor.attribute:
            attribute, value = (asked.attribute, asked.begun) if asked.attribute else (attribute_name(asked.begun), "")
            lines_shown = summary(attribute, nfc(value), [lexicon.entries for lexicon in cursor.lexicons()])
            parts += [hovers.markdown(HoverSection("Entries", lines_shown))] if lines_shown else []
        elif cursor.inside and cursor.is_in_entry:
            line = cursor.line.line_index
            question = HoverTarget(cursor.path, cursor.inside.kind, "", range(line, line + 1))
        elif target := cursor.target():
            parts.append(hovers.excerpt(target))
            lines = range(target.whole.line_index, target.whole.line + target.whole.text.rstrip().count("\n"))
            if target.whole != target.place and target.kind != "category":
                question = HoverTarget(Path(target.place.source.name), target.kind, nfc(target.name), lines)
        elif cursor.outline.is_native and (operator := FUNCTIONS.get(cursor.word.text)) and operator.signature:
            parts.append(hovers.fenced([operator.signature.form]))
        if cursor.is_on_brackets:
            line = cursor.line.line_index
            question = HoverTarget(cursor.path, BUNDLE, nfc(cursor.word.text), range(line, line + 1))
        if question:
            parts += map(hovers.markdown, await self._samples(cursor.path, question))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(parts))) if parts else None

    async def _samples(self, path: Path, question: HoverTarget) -> list[HoverSection]:
        sections: list[HoverSection] = [HoverSection("Still compiling; sample words come later.", [])]
        with suppress(TimeoutError, Interrupted, WorkerFailed):
            async with asyncio.timeout(SECONDS_FOR_SAMPLES):
                await self.scheduler.is_compiled.wait()
                sections = await self.worker.ask(EditorBackend.describe, self.project.grammar_of(path), question)
        return sections

    def completion(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        if not (cursor := self.cursor(params)):
            return []
        return [
            types.CompletionItem(
                proposal.text,
                kind=_COMPLETION_KINDS.get(proposal.kind, types.CompletionItemKind.Variable),
                detail=proposal.kind,
                text_edit=types.TextEdit(
                    self.range_of(cursor.outline.source.span(cursor.offset - proposal.typed, cursor.offset)),
                    proposal.text,
                ),
            )
            for proposal in cursor.completions()
        ]

    def symbols(self, params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
        def symbol(declared: Declared) -> types.DocumentSymbol:
            return types.DocumentSymbol(
                declared.name,
                _MEMBER_KINDS.get(declared.kind, types.SymbolKind.Class),
                self.range_of(declared.whole),
                self.range_of(declared.place),
                detail=declared.kind,
                children=[symbol(member) for member in declared.members if member.kind in _MEMBER_KINDS],
            )

        outline = self.project.outline(path) if (path := _path_of(params.text_document.uri)) else None
        declared = outline.declarations if outline else []
        return [
            symbol(found) for found in declared if found.name.strip() and (found.is_definition or found.kind == "test")
        ]


def _path_of(uri: str) -> Path | None:
    with suppress(ValueError, OSError, RuntimeError):  # no file can have that name, or links loop
        if uri.startswith("file:") and (name := to_fs_path(uri)):
            return Path(name).resolve()
    return None


def serve(settings: CompileSettings) -> None:
    editor = Editor(settings)
    features: dict[str, Callable[..., object]] = {
        types.INITIALIZE: editor.initialize,
        types.TEXT_DOCUMENT_DID_OPEN: editor.edited,
        types.TEXT_DOCUMENT_DID_CHANGE: editor.edited,
        types.TEXT_DOCUMENT_DID_SAVE: editor.saved,
        types.TEXT_DOCUMENT_DID_CLOSE: editor.closed,
        types.WORKSPACE_DID_CHANGE_WATCHED_FILES: editor.changed_on_disk,
        types.TEXT_DOCUMENT_DEFINITION: editor.definition,
        types.TEXT_DOCUMENT_REFERENCES: editor.references,
        types.TEXT_DOCUMENT_HOVER: editor.hover,
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: editor.symbols,
    }
    for name, method in features.items():
        server.feature(name)(partial(method))  # pygls sets attributes on a handler, which a bound method refuses
    triggers = types.CompletionOptions(trigger_characters=["+", "<"])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, triggers)(partial(editor.completion))
    try:
        # pygls closes what it writes to, and the command has yet to flush its own standard output.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    finally:
        editor.worker.stop()
