import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, data

import fstlang
from fstlang.base.diagnostics import Report, Source
from fstlang.editing.outline import Outline, notation_of
from fstlang.language.parser import parse_fstl
from fstlang.loading.building import build_files, build_text
from fstlang.loading.registry import EXTENSIONS, FSTL
from fstlang.workbench.samples import completions
from fstlang.workbench.uses import WordSampler

texts = st.lists(st.sampled_from(["!", ".", "+N", "+Nom"]), min_size=1, max_size=4).map("".join)


@given(st.sets(texts, min_size=1, max_size=8), texts, st.integers(1, 6))
def test_completions_are_the_words_with_that_beginning(words, text, cut):
    machine = fstlang.compile("tags +N +Nom\ndefine A = " + " | ".join(f'"{word}":"x"' for word in words))
    found = completions(machine.transducer, text[:cut], "upper", 100)
    assert sorted(found) == sorted(word for word in words if word.startswith(text[:cut]))


def test_words_through_a_part_obey_flags():
    source = """
        flag Prefixed = yes
        define Prefix = "ge" set(Prefixed = yes)
        define Verbs = Prefix? ("mach" | "sag") ("t" require(Prefixed) | "en" forbid(Prefixed))
    """
    build = build_text(Source("verbs.fstl", source))
    assert {pair.lower for pair in WordSampler(build).through([build.module.scope["Prefix"]])} == {"gemacht", "gesagt"}


def test_the_outline_of_our_sources_is_the_parsers():
    for path in [*ROOT.glob("grammars/**/*.fstl"), *ROOT.glob("examples/**/*.fstl")]:
        module = parse_fstl(Source(str(path), path.read_text("utf-8")), Report(), EXTENSIONS.declarations)
        outlined = [d.place for d in Outline(module.source, FSTL).declarations if d.is_definition and d.kind != "flag"]
        assert outlined == [definition.span for definition in module.definitions], path


STATEMENTS = [
    "symbols { ( [ -",
    'define N = "a" |\n\n  "{" // {',
    'define N = ([{(]\n"b")\n- "c"',
    "define N(x) =\nx{2}",
    "lexicon N\n{\ndefine{A} : [\n( }",
    'lexicon N from "a.tsv"',
    'rules N {\nr: "a" -> "b" /\n_ [}]\n}',
    "test N {\n( <-> [\n}",
    'fst N {\nstart a\nfinal a\na -> a on "x" }',
    'grammar N {\nS -> "a" { 1 }\n}',
]


@given(st.lists(st.tuples(st.sampled_from(["", "  ", "// }\n"]), st.sampled_from(STATEMENTS)), max_size=5))
def test_the_parser_and_the_editors_agree_on_where_statements_end(parts):
    written = [statement.replace("N", f"N{at}") for at, (_, statement) in enumerate(parts)]
    source = Source("a.fstl", "".join(f"{part[0]}{text}\n" for part, text in zip(parts, written, strict=True)))
    parse_fstl(source, report := Report(), EXTENSIONS.declarations)
    assert report.diagnostics == []
    assert [source.text[d.whole.start : d.end] for d in Outline(source, FSTL).declarations] == [
        text.removesuffix(" // {") for text in written
    ]
    assert not FSTL.lexer.is_unfinished(source.text)


@pytest.mark.parametrize("name", ["hebrew/apertium-hbo.hbo.lexd", "greenlandic-ipa/txt2ipa.xfscript"])
def test_the_outline_of_real_grammars_has_what_the_reader_defines(name):
    path = data("morphologies", name)
    module = build_files([path]).module
    outlined = {declared.name for declared in Outline(module.source, notation_of(path)).declarations}
    assert len(module.scope) > 3
    assert module.scope.keys() - outlined <= {module.default.name}
