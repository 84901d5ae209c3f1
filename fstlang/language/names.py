"""Checking the names in a .fstl module, and tying each to what it names."""

import re
from graphlib import CycleError, TopologicalSorter

from fstlang.base.diagnostics import FstlangError, Report, did_you_mean
from fstlang.base.files import Files
from fstlang.base.symbols import GUESS_TAG
from fstlang.language import syntax
from fstlang.language.morphology.nodes import BASE_STEM, Paradigm
from fstlang.language.operators import FUNCTIONS, GUESS
from fstlang.language.phonology.nodes import Variable
from fstlang.language.slips import hint_for_name
from fstlang.language.syntax import Broken, Definition, Module, Name, Node, Parameter
from fstlang.language.tokens import NOT_IN_A_NAME

_XEROX_EDGE = re.compile(r"(?<=\.)#\.(?! *[*?{])")
_HYPHENATED = re.compile(r"[\w.]+(?:-\w+)+")


def typable(name: str) -> str:
    """Another tool's name, or a file's, as .fstl can write it: `drop-marks` is `drop_marks`, and `2sg` is `n2sg`."""
    name = re.sub(r"\.(?![^\W\d_])", "_", re.sub(rf"(?!\.)[{NOT_IN_A_NAME}]", "_", name))
    return name if re.match(r"[^\W\d_]", name) else f"n{name}"


def resolve_names(module: Module, report: Report, files: Files) -> None:
    """Its imports must be resolved already. A definition with a faulty name gets a Broken body."""
    resolver = _Resolver(module, report, files)
    for definition in module.definitions:
        if not resolver.resolve(definition):
            definition.body = Broken(definition.span)
    for test in module.tests:
        resolver.resolve_name(test.subject, {})
    _break_cycles(module, report)


def _break_cycles(module: Module, report: Report) -> None:
    needs = {definition: syntax.uses(definition.body) for definition in module.definitions}
    while True:
        try:
            TopologicalSorter(needs).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            is_family = all(isinstance(step.body, Paradigm) for step in cycle)
            report.error(
                f"{cycle[0].name} is defined in terms of itself: {' -> '.join(step.name for step in cycle[:12])}",
                cycle[0].span,
                "a paradigm cannot be its own ancestor"
                if is_family
                else "a machine cannot be recursive; repeat with * or +",
            )
            cycle[0].body, needs[cycle[0]] = Broken(cycle[0].span), []
        else:
            return


def _with_typable_names(scope: dict[str, Definition]) -> dict[str, Definition]:
    """The names as they were are kept, for `--use`."""
    return {typable(name): definition for name, definition in scope.items()} | scope


class _Resolver:
    def __init__(self, module: Module, report: Report, files: Files) -> None:
        self.report = report
        self.files = files
        self.module = module
        self.scope = module.scope
        self.rivals: dict[str, Definition] = {}
        # After an import that failed, an unknown name is probably that file's.
        self.is_complete = all(line.module for line in module.imports)
        self.flags = {flag.feature: flag for part in module.with_imports()[::-1] for flag in part.flags}
        for line in module.imports:
            for name, definition in _with_typable_names(line.module.scope).items() if line.module else ():
                qualified = f"{line.prefix}.{name}" if line.prefix else name
                if self.scope.setdefault(qualified, definition) is not definition:
                    self.rivals[qualified] = definition
        own: dict[str, Definition] = {}
        for definition in module.definitions:
            if (first := own.setdefault(definition.name, definition)) is not definition:
                report.error(f"{definition.name} is defined twice", definition.span, f"the first is at {first.span}")
            self.rivals.pop(definition.name, None)
        self.scope.update(own)
        features: dict[str, syntax.FlagDeclaration] = {}
        for flag in module.flags:
            if (declared := features.setdefault(flag.feature, flag)) is not flag:
                report.error(
                    f"the flag {flag.feature} is declared twice", flag.span, f"the first is at {declared.span}"
                )

    def resolve(self, definition: Definition) -> bool:
        parameters = {parameter.name: parameter for parameter in definition.parameters}
        is_sound = len(parameters) == len(definition.parameters)
        if not is_sound:
            self.report.error(f"two parameters of {definition.name} have one name", definition.span, "rename one")
        called: set[Node] = set()
        rule_names: dict[str, Node] = {}
        in_cells: set[Node] = set()
        if isinstance(paradigm := definition.body, Paradigm):
            if (stems := self._stems_of(paradigm)) is None:
                return False
            parameters = stems
            in_cells = {node for line in (*paradigm.stems, *paradigm.cells) for node in line.walk()}
            called.update(filter(None, [paradigm.parent]))
        for node in definition.body.walk():
            if isinstance(node, syntax.Call):
                called.add(node.function)
                is_sound &= self._resolve_call(node)
            elif isinstance(node, Name) and node not in called and not isinstance(node.target, Variable):
                visible = {} if isinstance(paradigm, Paradigm) and node not in in_cells else parameters
                is_sound &= self.resolve_name(node, visible)
            elif isinstance(node, syntax.LetterClass) and self._is_name(
                inside := node.span.text[1 + node.negated : -1], parameters
            ):
                meant = f"(. - {inside})" if node.negated else inside
                self.report.error(
                    f"a class lists letters, but {inside} is a name",
                    node.span,
                    f"write {meant}; for the letters, quote each",
                )
            elif isinstance(node, syntax.Edge) and _XEROX_EDGE.match(node.span.source.text, node.span.start):
                message = ".#. has a symbol on each side of the edge of the word, so it never matches"
                self.report.error(message, node.span, "the edge is written # here")
            elif isinstance(node, syntax.FlagUse):
                is_sound &= self._check_flag(node)
            elif (
                isinstance(node, syntax.Replace | syntax.PairRule)
                and rule_names.setdefault(node.name, node) is not node
            ):
                first = rule_names[node.name].span
                self.report.error(
                    f"two rules are named {node.name}", node.span.narrowed_to(node.name), f"the first is at {first}"
                )
        return is_sound

    def _stems_of(self, paradigm: Paradigm) -> dict[str, Parameter] | None:
        """Its own and its ancestors'. None if one of those is faulty."""
        family = [paradigm]
        for member in family:
            if not (parent := member.parent):
                continue
            target = parent.target or self.scope.get(parent.name)
            if not (isinstance(target, Definition) and isinstance(target.body, Paradigm)):
                paradigms = [name for name, found in self.scope.items() if isinstance(found.body, Paradigm)]
                if member is paradigm and not target:
                    self._report_unknown(parent, did_you_mean(parent.name, paradigms, "`like` names a paradigm"))
                elif member is paradigm and isinstance(target, Definition) and not isinstance(target.body, Broken):
                    self.report.error(f"{parent.name} is not a paradigm", parent.span, "entries come after `for`")
                return None
            if member is paradigm and self._is_unambiguous(parent, target):
                parent.target = target
            family += [] if target.body in family else [target.body]
        names = [BASE_STEM, *(stem.name for member in family for stem in member.stems)]
        is_sound = not paradigm.parent or paradigm.parent.target
        return {name: Parameter(paradigm.span, name) for name in names} if is_sound else None

    def _is_name(self, text: str, parameters: dict[str, Parameter]) -> bool:
        """Of one-letter names only a class's counts, since `define A = [A]` is plain enough."""
        target = self.scope.get(text)
        if len(text) > 1:
            return target is not None or text in parameters
        return target is not None and isinstance(target.body, syntax.LetterClass) and target.body.letters != (text,)

    def resolve_name(self, node: Name, parameters: dict[str, Parameter]) -> bool:
        target = parameters.get(node.name) or self.scope.get(node.name)
        if (isinstance(target, Definition) and target.parameters) or (target is None and node.name in FUNCTIONS):
            self.report.error(
                f"{node.name} is a function", node.span, f"call it, with no space before the bracket: {node.name}(...)"
            )
        elif target is None:
            self._report_unknown(node, self._hint_for(node, parameters))
        elif isinstance(target, Definition) and not target.is_model:
            hint = f"name its entries, as in: paradigm {node.name} for Noun"
            self.report.error(f"{node.name} has no `for`, so it is only a parent", node.span, hint)
        elif isinstance(target, Parameter) or self._is_unambiguous(node, target):
            node.target = target
        return node.target is not None

    def _hint_for(self, node: Name, parameters: dict[str, Parameter]) -> str:
        known = [name for name in (*self.scope, *parameters) if name == typable(name)]
        line = node.span.source.line_span(node.span.line_index)
        for word in _HYPHENATED.finditer(line.source.text, line.start, line.end):
            if word.start() <= node.span.start < word.end() and typable(word[0]) in known:
                return f"a hyphen subtracts; the name is written {typable(word[0])}"
        otherwise = f'a bare word is a name; for text, write "{node.name}"'
        if BASE_STEM in parameters:
            otherwise = f"the stems are {', '.join(parameters)}; {otherwise}"
            known = [name for name in known if name[0].isupper() == node.name[0].isupper()]
        return hint_for_name(node.span) or did_you_mean(node.name, known, otherwise)

    def _resolve_call(self, call: syntax.Call) -> bool:
        name, given = call.function, len(call.operands)
        target = self.scope.get(name.name)
        if target and isinstance(target.body, Broken):
            return False
        if target and target.parameters:
            name.target = target
            names = [parameter.name for parameter in target.parameters]
            signature = syntax.Signature(len(names), len(names), f"{name.name}({', '.join(names)})")
        elif (operator := FUNCTIONS.get(name.name)) and operator.signature:
            call.operator, signature = operator, operator.signature
            if operator is GUESS:
                self._prepare_guess(call)
        else:
            if target:
                self.report.error(
                    f"{name.name} is not a function",
                    name.span,
                    "to join it to what follows, put a space before the bracket",
                )
            elif name.name == "output":
                self.report.error(
                    "output(...) must be the whole of one side of a rule's context",
                    name.span,
                    "as in / output(Back Cons*) _",
                )
            else:
                functions = [*FUNCTIONS, *(typable(known) for known, found in self.scope.items() if found.parameters)]
                self._report_unknown(
                    name, did_you_mean(name.name, functions, f"the built-in functions are {', '.join(FUNCTIONS)}")
                )
            return False
        hint = f"call it as {signature.form}"
        if not signature.least <= given <= signature.most:
            self.report.error(f"{name.name} does not take {given} argument{'' if given == 1 else 's'}", call.span, hint)
            return False
        with self.report.collecting():
            for at, text in ((at, call.operands[at]) for at in signature.texts if at < given):
                if not isinstance(text, syntax.Text):
                    raise FstlangError(f"{name.name} takes quoted text here", text.span, hint)
                text.is_plain = True
                if at in signature.files:
                    call.files += (self.files.read(text.span.source.folder / text.text, text.span),)
            return not (target and name.target) or self._is_unambiguous(name, target)
        return False

    def _prepare_guess(self, call: syntax.Call) -> None:
        """The lexicons of other notations are no definitions, so their names stay text."""
        self.module.needs_expansion = True
        self.module.symbols.append(GUESS_TAG)
        foreign = {part.source for part in self.module.with_imports() if not part.is_native}
        lexicons = list(call.operands[1:])
        for at, node in enumerate(lexicons):
            if isinstance(node, syntax.Text):
                node.is_plain = True
            elif isinstance(node, Name) and foreign:
                target = self.scope.get(node.name)
                if not target or target.span.source in foreign:
                    lexicons[at] = syntax.Text(node.span, node.name, is_plain=True)
        call.operands = (call.operands[0], *lexicons)

    def _report_unknown(self, node: Name, hint: str) -> None:
        if self.is_complete:
            self.report.error(f"{node.name} is not defined", node.span, hint)

    def _is_unambiguous(self, node: Name, target: Definition) -> bool:
        if rival := self.rivals.get(node.name):
            message = f"{node.name} is defined both at {target.span} and at {rival.span}"
            self.report.error(message, node.span, 'import one of the files under a prefix: import "file" as prefix')
        return rival is None

    def _check_flag(self, node: syntax.FlagUse) -> bool:
        _, feature, value = node.flag
        if (declared := self.flags.get(feature)) is None:
            hint = did_you_mean(feature, self.flags, f"declare it: flag {feature} = {value or 'yes'}")
            self.report.error(f"there is no flag {feature}", node.span.narrowed_to(feature), hint)
            return False
        if value and declared.values and value not in declared.values:
            hint = did_you_mean(value, declared.values, f"its values are {', '.join(declared.values)}")
            self.report.error(f"the flag {feature} has no value {value}", node.span, hint)
            return False
        return True
