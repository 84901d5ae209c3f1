"""Tokens, sentences, stems and searching, by the rules that ship with fstlang."""

from functools import cache, lru_cache
from typing import TYPE_CHECKING

from fstlang.base.arguments import check_type, kernel_best
from fstlang.base.files import shipped_grammars
from fstlang.base.host import host
from fstlang.fst.transducer import Transducer
from fstlang.text.by_morphology import MorphologyTokenizer
from fstlang.text.tokenizer import Tokenizer
from fstlang.text.units import Token, Unit

if TYPE_CHECKING:
    from fstlang.fst.machine import Machine


@cache
def shipped_machine(name: str) -> Transducer:
    """A grammar of the package, whatever files the working folder holds."""
    machine = host().open_model(shipped_grammars() / f"{name}.fstl")
    assert isinstance(machine, Transducer)
    return machine


@cache
def default_tokenizer() -> Tokenizer:
    return Tokenizer.load(shipped_grammars() / "tokens.fstl")


def tokenize(text: str, *, fold_case: bool = False, punctuation: bool = True, stop_words: bool = True) -> list[Token]:
    """The tokens of a text by the shipped rules. See `Tokenizer.tokenize`."""
    return default_tokenizer().tokenize(text, fold_case=fold_case, punctuation=punctuation, stop_words=stop_words)


def sentences(text: str, *, wrapped: bool = False) -> list[list[Token]]:
    """The sentences of a text by the shipped rules. See `Tokenizer.sentences`."""
    return default_tokenizer().sentences(text, wrapped=wrapped)


def transducer_of(machine: "Machine") -> Transducer:
    from fstlang.fst.machine import Machine

    check_type("the morphology", machine, Machine, "a machine, as from fstlang.load('english')")
    return machine.transducer


@lru_cache(4)
def tokenizer_for(morphology: Transducer) -> MorphologyTokenizer:
    return MorphologyTokenizer(morphology, default_tokenizer())


def parse_text(machine: "Machine", text: str, best: int | None = None, *, wrapped: bool = False) -> list[list[Unit]]:
    """The sentences of a text, cut into the machine's own entries, each with its offsets and its analyses."""
    best = kernel_best(best)
    tokenizer = tokenizer_for(transducer_of(machine))
    analyses = cache(lambda word: tuple([analysis for analysis, _ in tokenizer.entries.weighted(word, best)]))
    return [[Unit(*t, analyses(t.text)) for t in tokens] for tokens in tokenizer.sentences(text, wrapped=wrapped)]


def stem(word: str) -> str:
    """By the shipped rules for Porter's algorithm."""
    stems = shipped_machine("porter").generator.texts(word, 1)
    return stems[0] if stems else word


def search(pattern: "Machine", text: str, *, tokens: bool = False) -> list[Token]:
    """The matches of a machine's lower side. With `tokens`, over each sentence's tokens with spaces between them."""
    from fstlang.fst.machine import Machine
    from fstlang.text.search import text_search

    check_type("the pattern", pattern, Machine, "a machine, as from fstlang.compile('define P = \"cat\"')")
    found = text_search(pattern.table)
    return (
        [match for words in sentences(text) for match in found.in_tokens(words)] if tokens else found.in_letters(text)
    )
