"""Reading the tables that a definition names."""

from fstlang.base.diagnostics import Report
from fstlang.base.files import Files
from fstlang.language import syntax
from fstlang.language.lexicon_table import read_lexicon_table
from fstlang.language.morphology.attributes import check_values
from fstlang.language.morphology.nodes import Paradigm


def read_data(definition: syntax.Definition, files: Files, report: Report) -> None:
    body, folder = definition.body, definition.span.source.folder
    definition.body = syntax.Broken(body.span)
    with report.collecting():
        if isinstance(body, syntax.TableFile):
            body = read_lexicon_table(files.read(folder / body.path, body.span, body.encoding), report, body)
        elif isinstance(body, Paradigm) and (named := body.grid_file):
            body.grid = files.read(folder / named.text, named.span, body.encoding)
        if isinstance(body, syntax.Entries):
            check_values(body, report)
        definition.body = body
