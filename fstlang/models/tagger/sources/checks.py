"""Checking and compiling what the lines of a `tagger` or `chunker` declaration mention."""

from collections.abc import Collection

from fstlang.base.diagnostics import FstlangError, Report, did_you_mean, placed
from fstlang.base.symbols import Inventory
from fstlang.fst.transducer import Transducer
from fstlang.language.blocks import model_named
from fstlang.language.compiler import Compiler
from fstlang.language.syntax import Name
from fstlang.models.tagger.sources.lines import Lines, Tests, Uses
from fstlang.models.tagger.tagger import Tagger
from fstlang.text.analysis import Morphology
from fstlang.text.multiwords import Gazetteer
from fstlang.text.token_patterns import TokenPattern, fits, written_tag


def tagger_named(name: Name | None, compiler: Compiler) -> Tagger | None:
    return model_named(compiler, name, Tagger) if name else None  # type: ignore[type-abstract]


def gazetteers_of(uses: Uses, compiler: Compiler) -> dict[str, Gazetteer]:
    from fstlang.language.patterns import compile_pattern

    machines = {text: model_named(compiler, name, Transducer) for text, name in uses.names.items()}
    for text, span in uses.regexes.items():
        with placed(span):
            machines[text] = Transducer(compile_pattern(text[3:-1], Inventory()))
    return {text: Gazetteer(machine) for text, machine in machines.items()}


def check_sets(lines: Lines, tags: Collection[str]) -> None:
    for (name, span), _ in lines.get("sets", []):
        if name in tags:
            raise FstlangError(f"{name} is a tag, and cannot also name a set", span, "choose another name")


def _is_whole_tag(test: TokenPattern, morphology: Morphology | None) -> bool:
    """As in `<+V>`, which holds of a reading with that tag and no other."""
    return bool(morphology and "".join(morphology.tag_set.tags_in(test.text)) == test.text)


def check_tests(tests: Tests, tags: Collection[str], morphology: Morphology | None, *, is_open: bool = False) -> None:
    """Every tag that is tested must exist. With `is_open`, there may be others, which stand in angle brackets."""
    report = Report()
    for test, span in tests:
        if test.operator in ("parts", "lemma", "rarer") and not morphology:
            hint = "only a tagger with method = rules and a morphology can test its tags and lemmas"
            report.error(f"`{test}` tests an analysis, and there is none here", span, hint)
        elif test.operator == "parts" and morphology:
            if not _is_whole_tag(test, morphology):
                hint = did_you_mean(test.text, sorted(morphology.tag_set.declared), "see the tags that it declares")
                report.error(f"{morphology.transducer.name} has no tag {test.text}", span, hint)
        elif test.operator == "tag" and not (
            any(fits(tag, test.text) for tag in tags) or _is_whole_tag(test, morphology)
        ):
            if is_open and not span.text.startswith("<"):
                hint = f"write a tag of the input as <{test.text}>, or name a tagger, whose tags can be checked"
                report.error(f"no earlier rule makes a chunk {test.text}", span, hint)
            elif not is_open:
                known = [*map(written_tag, tags), *(sorted(morphology.tag_set.declared) if morphology else ())]
                declaring = f"a new tag is declared with: tags = {span.text}"
                hint = did_you_mean(span.text, known, "a word stands in quotes;") + f" {declaring}"
                report.error(f"there is no tag {span.text}", span, hint, "unknown tag")
    report.raise_errors()
