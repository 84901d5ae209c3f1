"""What earlier compilations made, found again by the shape of the syntax that it came from."""

from __future__ import annotations

import os
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from fstlang.base.diagnostics import Diagnostic, Source
from fstlang.base.files import Files, is_unchanged
from fstlang.base.model import Model
from fstlang.base.symbols import Inventory
from fstlang.fst.algebra.cascade import Relation
from fstlang.language import syntax
from fstlang.language.syntax import Definition, Node

# Places do not count, so a definition that has only moved is not compiled again.
_PLACES = {"span", "nodes", "needs", "written", "written_nodes", "places", "inflects", "mentions", "part"}


# By the file and the lexicon that reads it: all that the entries depend on, and the entries.
ReadTables = dict[tuple[str, str], tuple[object, syntax.Entries]]


class Trained(NamedTuple):
    model: Model
    files: dict[str, str | None]
    warnings: list[Diagnostic]


class Memory:
    def __init__(self) -> None:
        self.relations: dict[bytes, Relation] = {}
        self._models: dict[bytes, Trained] = {}
        self._prints: dict[Node | Inventory, bytes] = {}
        self._inventory = b""
        self.tables: ReadTables = {}

    def begin(self, inventory: Inventory) -> None:
        """Start a compilation. What the last one had no use for is forgotten."""
        in_use = set(self._prints.values())
        self.relations = {key: value for key, value in self.relations.items() if key in in_use}
        self._models = {key: value for key, value in self._models.items() if key in in_use}
        self._prints = {}
        self._inventory = self._digest(inventory)

    def fingerprint(self, root: Node) -> bytes:
        pending = [root]
        while pending:
            node = pending[-1]
            target = [node.target] if isinstance(node, syntax.Name) and node.target else []
            if node in self._prints:
                pending.pop()
            elif unknown := [part for part in (*node.children(), *target) if part not in self._prints]:
                pending += unknown
            else:
                self._prints[node] = _hashed(type(node).__name__.encode(), self._inventory, *self._fields(node))
        return self._prints[root]

    def _fields(self, node: Node) -> list[bytes]:
        if isinstance(node, syntax.ModelBody):
            return []
        if isinstance(node, Definition) and isinstance(node.body, syntax.ModelBody):
            # A model may keep places in its source, so here the place does count.
            source = node.span.source
            written = node.written or source.span(0, len(source.text))
            return [self._digest(tuple(node.needs)), f"{source.folder.absolute()} {written} {written.text}".encode()]
        if isinstance(node, syntax.Entries):  # its other attributes have done their work in choosing it
            fields = node.uppers, node.lowers, node.weights, node.inventory, node.attributes.get("only")
            return list(map(self._digest, fields))
        return [self._digest(value) for name, value in vars(node).items() if name not in _PLACES]

    def _digest(self, value: object) -> bytes:
        if isinstance(value, Node):
            return self._prints[value]
        if isinstance(value, Inventory):
            if value not in self._prints:
                self._prints[value] = _hashed(repr((type(value), sorted(value.symbols), value.attach_marks)).encode())
            return self._prints[value]
        if isinstance(value, Source):
            return self._digest(value.text)
        if isinstance(value, tuple) and value and isinstance(value[0], Node | Source):
            return _hashed(*map(self._digest, value))
        if isinstance(value, Model):
            return os.urandom(16)  # one read from a file is taken as it is, so there is nothing to save
        return repr(sorted(value) if isinstance(value, frozenset) else value).encode(errors="surrogatepass")

    def model(self, definition: Definition, files: Files) -> Trained | None:
        trained = self._models.get(self.fingerprint(definition))
        if trained and all(is_unchanged(Path(path), seen) for path, seen in trained.files.items()):
            files.seen.update(trained.files)
            return trained
        return None

    def keep_model(self, definition: Definition, trained: Trained) -> None:
        self._models[self.fingerprint(definition)] = trained


def _hashed(*parts: bytes) -> bytes:
    return blake2b(b"".join(len(part).to_bytes(8) + part for part in parts), digest_size=16).digest()
