"""NLTK's grammars and treebanks as sources."""

from collections.abc import Sequence
from pathlib import Path

from fstlang.language.lexer import Lexer, Match
from fstlang.language.loader import Loader, Notation
from fstlang.language.syntax import Module


class NltkLexer(Lexer):
    comment = "#"
    colours = {
        "root": [
            Match("#.*", "comment"),
            Match(r""""[^"\n]*"?|'[^'\n]*'?""", "text"),
            Match(r"\[[^\]\n]*\]", "number"),
            Match(r"->|\|", "operator"),
            Match(r"\w+", "name"),
        ]
    }


class NltkGrammar(Notation):
    name = "cfg"
    endings = (".cfg", ".pcfg")
    lexer = NltkLexer()

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.models.grammar.sources.nltk_grammars import read_grammar

        return read_grammar(loader.text_of(paths[0]), loader.report)


class NltkFeatureGrammar(Notation):
    name = "fcfg"
    endings = (".fcfg",)
    lexer = NltkLexer()

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.models.grammar.sources.nltk_features import read_featured

        return read_featured(loader.text_of(paths[0]), loader.report)


class Treebank(Notation):
    name = "treebank"
    endings = (".ptb", ".mrg")

    def read(self, paths: Sequence[Path], loader: Loader) -> Module:
        from fstlang.models.grammar.sources.declaration import read_treebank

        return read_treebank(loader.text_of(paths[0]))
