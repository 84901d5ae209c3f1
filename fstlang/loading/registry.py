"""Every notation and every kind of model, as the compiler is given them."""

from fstlang.language.loader import NATIVE_SUFFIX, Extensions, Notation
from fstlang.language.notation import Fstl
from fstlang.language.tokens import Declaration
from fstlang.models.grammar.sources.notation import NltkFeatureGrammar, NltkGrammar, Treebank
from fstlang.models.ngram.notation import Arpa
from fstlang.models.registry import KINDS, model_class
from fstlang.notations.dix.notation import Acx, Dix
from fstlang.notations.lexc.notation import Lexc
from fstlang.notations.lexd.notation import Lexd
from fstlang.notations.machines.notation import AttText, Binary
from fstlang.notations.twolc.notation import Twolc
from fstlang.notations.xerox.notation import XeroxRegex, XeroxScript

FSTL = Fstl([Declaration(k.keyword, "", "settings", k.members, k.words, k.header_words) for k in KINDS.values()])
NOTATIONS: tuple[Notation, ...] = (
    FSTL,
    Lexc(),
    Lexd(),
    Twolc(),
    Dix(),
    Acx(),
    XeroxScript(),
    XeroxRegex(),
    AttText(),
    Binary(),
    NltkGrammar(),
    NltkFeatureGrammar(),
    Treebank(),
    Arpa(),
)
EXTENSIONS = Extensions(
    {kind.keyword: kind.read_declaration for kind in KINDS.values()},
    {ending: notation for notation in NOTATIONS if notation is not FSTL for ending in notation.endings},
    model_class,
)
SOURCE_ENDINGS = (NATIVE_SUFFIX, *EXTENSIONS.notations)
