"""Running the test blocks of a source. What their lines mean is said in one module for each kind of model."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import NamedTuple

from fstlang.base.diagnostics import Diagnostic, FstlangError, placed
from fstlang.base.model import Model
from fstlang.fst.transducer import Transducer
from fstlang.language.build import Build
from fstlang.language.syntax import Assertion, Definition, Module
from fstlang.models.registry import kind_of


class Outcome(NamedTuple):
    subject: str
    assertion: Assertion
    failure: Diagnostic | None
    explain: Callable[[], str]


class ReportedTest(NamedTuple):
    outcome: Outcome
    is_explained: bool = False  # if it failed
    is_verbose: bool = False  # a pass gets a line too


class Tally(NamedTuple):
    passed: int
    failed: int


def modules_under_test(build: Build, *, imported_too: bool) -> list[Module]:
    """The files that were named, and if asked, those that they import."""
    module = build.module
    named = [module] if module.is_native else [module, *(line.module for line in module.imports if line.module)]
    return module.with_imports() if imported_too else named


def run_tests(build: Build, only: str | None = None, *, imported_too: bool = False) -> Iterator[Outcome]:
    for block in (block for part in modules_under_test(build, imported_too=imported_too) for block in part.tests):
        subject = block.subject.target
        if isinstance(subject, Definition) and only in (None, block.subject.name):
            if build.compiler.build(subject):
                build.compiler.finish(subject)
            build.compiler.report.raise_errors()
            yield from (outcome_of(assertion, build, subject) for assertion in block.assertions)


def outcome_of(assertion: Assertion, build: Build, subject: Definition) -> Outcome:
    fault = fault_in(assertion, build.compiler.model(subject))
    failure = Diagnostic(f"test failed: {fault}", assertion.span) if fault else None
    return Outcome(subject.name, assertion, failure, partial(_explanation, assertion, build, subject))


def _explanation(assertion: Assertion, build: Build, subject: Definition) -> str:
    """For the first thing that was expected and is missing; or else for what was found instead."""
    from fstlang.models.explaining import explain

    model = build.compiler.model(subject)
    with suppress(FstlangError):
        if not isinstance(model, Transducer):
            return str(explain(build, assertion.lowers[0], definition=subject))
        for upper, lower in product(assertion.uppers, assertion.lowers):
            if not model.holds(upper, lower):
                return str(explain(build, upper, lower, side="upper", definition=subject))
        if assertion.kind in ("->", "-/>"):
            return str(explain(build, assertion.uppers[0], side="upper", definition=subject))
        return str(explain(build, assertion.lowers[0], side="lower", definition=subject))
    return ""


def fault_in(assertion: Assertion, model: Model) -> str:
    """What is wrong, or nothing."""
    with placed(assertion.span):
        return kind_of(model).test(model, assertion)
