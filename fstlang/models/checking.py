"""`check`, for any kind of model."""

from functools import cache
from pathlib import Path

from fstlang.base.diagnostics import Diagnostic, Report, Span
from fstlang.base.files import is_shipped
from fstlang.language.build import Build
from fstlang.models.registry import kind_of


def check(build: Build) -> list[Diagnostic]:
    """The compiler's warnings, and the findings of every check, in reading order."""
    report, own = Report(), Path(build.module.source.name)
    report.extend(build.compiler.report)

    @cache
    def is_borrowed(name: str) -> bool:
        """A shipped part that a grammar borrows may well hold more than that grammar needs."""
        file = Path(name)
        return is_shipped(file) and not file.resolve().with_suffix("").is_relative_to(own.resolve().with_suffix(""))

    model = build.compiler.model(build.chosen)
    for finding in kind_of(model).check(model, build):
        if not (isinstance(finding.place, Span) and is_borrowed(finding.place.source.name)):
            report.warn(finding.message, finding.place, finding.hint, finding.kind)
    return report.diagnostics
