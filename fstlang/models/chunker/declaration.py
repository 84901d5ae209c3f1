"""The `chunker` declaration."""

from dataclasses import dataclass

from fstlang.base.diagnostics import FstlangError, Report, Span
from fstlang.language.block_settings import Settings
from fstlang.language.blocks import body_of
from fstlang.language.compiler import Compiler, ModelNode
from fstlang.language.syntax import Block, Name
from fstlang.models.chunker.chunker import Chunker
from fstlang.models.tagger.sources.checks import check_sets, check_tests, gazetteers_of, tagger_named
from fstlang.models.tagger.sources.lines import Uses, read_lines
from fstlang.text.token_patterns import SpanRule


@dataclass(eq=False)
class ChunkerNode(ModelNode):
    settings: Settings
    chunks: list[tuple[SpanRule, Span]]
    relations: list[tuple[SpanRule, Span]]
    uses: Uses
    tagger: Name | None
    entities: Name | None
    gazetteers: tuple[Name, ...]

    def compile(self, compiler: Compiler, name: str) -> Chunker:
        tagger, entities = tagger_named(self.tagger, compiler), tagger_named(self.entities, compiler)
        if entities and not entities.marks_spans:
            hint = "name a tagger that was trained on labels such as B-PER"
            raise FstlangError(f"the tags of {entities.name} do not mark spans", self.settings.place("entities"), hint)
        known = [*(tagger.tags if tagger else ()), *(tag.text for tag in self.settings.words("tags"))]
        is_open = not known
        known += [tag[2:] for tag in (entities.tags if entities else ()) if tag[2:]]
        report = Report()
        for rule, line in (*self.chunks, *self.relations):
            with report.collecting():
                tests = [(test, span) for test, span in self.uses.tests if line.start <= span.start < line.end]
                check_tests(tests, known, None, is_open=is_open)
            if (rule, line) in self.chunks:
                known.append(rule.label)
        report.raise_errors()
        check_tests(self.uses.tests, known, None, is_open=is_open)  # now also those in sets
        chunks, relations = ([rule for rule, _ in lines] for lines in (self.chunks, self.relations))
        return Chunker(name, chunks, relations, gazetteers_of(self.uses, compiler), tagger, entities)


def read_chunker(block: Block) -> ChunkerNode:
    body = body_of(block, "chunks { NP: <DT>? <JJ>* <NN> }")
    settings = Settings(body, ("tagger", "entities", "tags"), block.span, ("sets", "chunks", "relations"))
    uses, report = Uses(), Report()
    sets = list(read_lines(settings.sections.get("sets"), "named_set", uses, report))
    chunks, relations = (
        list(read_lines(settings.sections.get(s), "chunk", uses, report)) for s in ("chunks", "relations")
    )
    for rule, line in chunks:
        if rule.roles:
            report.error("only a relation has roles", line.narrowed_to(rule.roles[0]), "move it to relations { ... }")
        if rule.label == "O":
            report.error("O is the label of words outside every chunk", line.narrowed_to("O"), "choose another name")
    with report.collecting():
        check_sets({"sets": sets}, [rule.label for rule, _ in chunks])
    for rule, line in relations:
        if not rule.roles:
            report.error(f"{rule.label} has no roles", line, 'name its parts, as in: person=PER "in" place=LOC')
    for test, span in uses.tests:
        if test.operator == "unknown":
            report.error("a chunker knows no words, so none is unknown", span, "write ~in(Name)")
    report.raise_errors()
    if not chunks and not relations:
        raise FstlangError(f"{block.name} has no rules", block.span, "add a section: chunks { NP: <DT>? <JJ>* <NN> }")
    tagger, entities = (settings.name(setting) for setting in ("tagger", "entities"))
    return ChunkerNode(block.span, settings, chunks, relations, uses, tagger, entities, tuple(uses.names.values()))
