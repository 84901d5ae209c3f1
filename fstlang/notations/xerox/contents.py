"""What can be told of an expression without compiling it.

These are synthesised attributes (Knuth 1968), found by a memoised post-order walk. Definitions must be acyclic. Each
node is evaluated once.
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from fstlang.base.symbols import RESERVED, Flag, Inventory
from fstlang.fst.transducer import Transducer
from fstlang.language import syntax
from fstlang.language.operators import CALL, CROSS
from fstlang.language.syntax import Definition, Node
from fstlang.notations.xerox.operators import EXCLUDING, RELABEL


class Changes(IntEnum):
    NEVER = 0
    MAYBE = 1
    SURELY = 2


class Contents(NamedTuple):
    flags: frozenset[str] = frozenset()
    has_edge: bool = False  # outside the contexts of rules
    is_open: bool = False  # it may have arcs for any other symbol
    changes: Changes = Changes.NEVER


def followed(node: Node) -> Node:
    """What a name stands for; any other node itself."""
    while isinstance(node, syntax.Name) and isinstance(node.target, Definition):
        node = node.target.body
    return node


class Survey:
    def __init__(self) -> None:
        self._known: dict[Node, Contents] = {}

    def of(self, root: Node) -> Contents:
        pending = [root]
        while pending:
            node = pending[-1]
            if node in self._known:
                pending.pop()
            elif unknown := [part for part in _parts(node) if part not in self._known]:
                pending += unknown
            else:
                self._known[node] = _contents(node, [self._known[part] for part in _parts(node)])
        return self._known[root]

    def without_flags_as_any(self, node: Node, flags: frozenset[str]) -> Node:
        """The node, in which `?` does not stand for those flags."""
        contents = self.of(node)
        if not (contents.is_open and (others := flags - contents.flags)):
            return node
        return EXCLUDING(node.span, node, syntax.Symbols(node.span, tuple(sorted(others))))

    def keep_flags_from_any(self, root: Node, *, in_compositions: bool) -> None:
        """HFST does not widen one operand's `?` to the flags of the others, except where it composes them."""
        for node in list(root.walk()):
            if not isinstance(node, syntax.Operation) or node.operator is CALL or node.operator.names_symbols:
                continue
            is_composed = node.operator.role in ("cascade", "pair", "preference")
            if (in_compositions or not is_composed) and (flags := self.of(node).flags):
                node.operands = tuple(self.without_flags_as_any(operand, flags) for operand in node.operands)


def _parts(node: Node) -> list[Node]:
    if isinstance(node, syntax.Name):
        return [node.target.body] if isinstance(node.target, Definition) else []
    return list(node.children())


@lru_cache(1)  # the thousands of groups of entries in a lexc file share one inventory
def _declared_flags(inventory: Inventory | None) -> frozenset[str]:
    return frozenset(filter(Flag.parse, inventory.symbols if inventory else ()))


def _contents(node: Node, parts: list[Contents]) -> Contents:
    match node:
        case syntax.Symbols():
            return Contents(frozenset(filter(Flag.parse, node.symbols)))
        case syntax.AnySymbol():
            return Contents(is_open=True)
        case syntax.Edge():
            return Contents(has_edge=True)
        case syntax.Entries():
            changes = Changes.NEVER if node.lowers is None else Changes.MAYBE
            return Contents(_declared_flags(node.inventory), changes=changes)
        case syntax.Finished(model=Transducer(table=table)):
            flags = frozenset(symbol.removeprefix(RESERVED) for symbol in table.alphabet if Flag.parse(symbol))
            return Contents(flags, False, table.is_open, Changes.NEVER if table.is_acceptor else Changes.SURELY)
        case syntax.Name(target=syntax.Parameter()):
            return Contents(is_open=True, changes=Changes.MAYBE)
    whole = Contents(
        frozenset().union(*{part.flags for part in parts}),
        any(part.has_edge for part in parts),
        any(part.is_open for part in parts),
        max((part.changes for part in parts), default=Changes.NEVER),
    )
    match node:
        case syntax.Replace():
            return Contents(whole.flags, False, True, Changes.SURELY)
        case syntax.Restriction():
            return Contents(whole.flags, False, True)
        case syntax.Operation(operands=(syntax.Symbols() as up, syntax.Symbols() as down)) if node.operator is CROSS:
            return whole._replace(changes=Changes.NEVER if up.symbols == down.symbols else Changes.SURELY)
        case syntax.Operation(operands=(_, syntax.Edge(), *_)) if node.operator is RELABEL:
            return whole._replace(has_edge=False)
        case syntax.Operation() if node.operator.role == "difference":
            return whole._replace(has_edge=parts[0].has_edge, changes=min(parts[0].changes, Changes.MAYBE))
        case syntax.Operation() if node.operator.changes != "all":
            left = {"some": min(whole.changes, Changes.MAYBE), "none": Changes.NEVER, "new": Changes.MAYBE}
            return whole._replace(changes=left[node.operator.changes])
    return whole
