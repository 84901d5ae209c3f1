"""Keeping the editor's marks up to date: after an edit, each grammar that it touches is compiled and then reviewed."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from fstlang.apps.lsp.backend import EditorBackend, EditorDiagnostic, TextPosition
from fstlang.apps.lsp.project import Project, Stages
from fstlang.apps.lsp.worker import BackendProcess, Result
from fstlang.base.workers import Interrupted, WorkerFailed

PAUSE = 0.15  # seconds without a keystroke before compiling starts
PATIENCE = 1.0  # seconds that outdated work may go on; what it finishes is used again


class DiagnosticScheduler:
    def __init__(
        self, project: Project, worker: BackendProcess, publish: Callable[[Path, list[EditorDiagnostic]], None]
    ) -> None:
        self.project = project
        self.worker = worker
        self.publish = publish
        self.is_compiled = asyncio.Event()  # since the last edit
        self._findings: dict[Stages, list[EditorDiagnostic]] = {}
        self._files: dict[Stages, set[Path]] = {}
        self._changed: set[Path] = set()
        self._last_change = 0.0
        self._task: asyncio.Task[None] | None = None

    def is_in_use(self, path: Path) -> bool:
        return any(path in files for files in self._files.values())

    def touch(self, path: Path) -> None:
        self._changed.add(path)
        self._last_change = time.monotonic()
        self.is_compiled.clear()
        if self._task is None or self._task.done():
            self._task = asyncio.ensure_future(self._catch_up())

    async def _catch_up(self) -> None:
        while self._changed:
            while (wait := self._last_change + PAUSE - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            changed, self._changed = self._changed, set()
            try:
                await self._diagnose(changed)
            except Interrupted:
                self._changed |= changed

    async def _diagnose(self, changed: set[Path]) -> None:
        grammars = {path: self.project.grammar_of(path) for path in self.project.open}
        for closed in self._findings.keys() - grammars.values():
            self._show(closed, [])
            del self._findings[closed]
            self._files.pop(closed, None)
        touched = {
            grammar: None
            for path, grammar in grammars.items()
            if path in changed or grammar not in self._files or changed & self._files[grammar]
        }
        texts = {path: source.text for path, source in self.project.open.items()}
        for grammar in list(touched):
            try:
                findings, self._files[grammar] = await self._ask(EditorBackend.compile, grammar, texts)
            except WorkerFailed as failure:
                findings = [_failure(failure)]
                del touched[grammar]
            self._show(grammar, findings)
        self.is_compiled.set()
        for grammar in touched:
            try:
                reviewed = await self._ask(EditorBackend.review, grammar, set(texts))
            except WorkerFailed as failure:
                reviewed = [*self._findings[grammar], _failure(failure)]
            if reviewed is not None:
                self._show(grammar, reviewed)

    async def _ask(self, method: Callable[..., Result], *arguments: object) -> Result:
        """Raises Interrupted if there is a newer edit, since the answer's places would be wrong."""
        answer = asyncio.ensure_future(self.worker.ask(method, *arguments))
        while not (await asyncio.wait([answer], timeout=PATIENCE))[0]:
            if self._changed or self.worker.doing is EditorBackend.describe:  # a slow hover must not hold up the marks
                self.worker.interrupt()
        if self._changed:
            answer.exception()
            raise Interrupted
        return answer.result()

    def _show(self, grammar: Stages, findings: list[EditorDiagnostic]) -> None:
        before = self._findings.get(grammar, [])
        self._findings[grammar] = findings = [
            found if found.path and self.project.source(found.path) else _without_place(found, grammar)
            for found in findings
        ]
        edited = self.project.open.keys() & {*grammar, *self._files.get(grammar, ())}
        for path in edited | {found.path for found in (*before, *findings) if found.path}:
            in_file = (found for listed in self._findings.values() for found in listed if found.path == path)
            self.publish(path, list(dict.fromkeys(in_file)))


def _failure(failure: WorkerFailed) -> EditorDiagnostic:
    return EditorDiagnostic(None, TextPosition(0, 0), TextPosition(0, 0), str(failure), "error", "")


def _without_place(found: EditorDiagnostic, grammar: Stages) -> EditorDiagnostic:
    """About no file, or one that cannot be shown: it goes to the top of the grammar's first."""
    message = f"{found.path}: {found.message}" if found.path else found.message
    return found._replace(path=grammar[0], start=TextPosition(0, 0), end=TextPosition(0, 0), message=message)
