import pytest

NOUNS = """\
tags +N +SG +PL

// Things that can be counted.
lexicon Noun {
    cat
    fox
}
lexicon Number {
    +N+SG :
    +N+PL : ^s
}
define Sibilant = [sxz]
rules Spelling {
    e_insertion: "" -> "e" / Sibilant "^" _ "s" #
    boundary: "^" -> ""
}
define Nouns = Noun Number @ Spelling
test Nouns {
    fox+N+PL <-> foxes
}
"""
LEXC = """\
Multichar_Symbols %<n%> %<pl%> %{A%}

LEXICON Root
Nouns ;

LEXICON Nouns
ev Plural ; ! house
at Plural ;

LEXICON Plural
%<n%>: # ;
%<n%>%<pl%>:l%{A%}r # ;
"""
TWOL = """\
Alphabet a e l r t v %{A%}:a %{A%}:e ;
Sets
Cons = l r t v ;
Rules
"Harmony"
%{A%}:e <=> e Cons* _ ;
"""
FOMA = """\
define Stem {cat} | {fox} ;
define Insert [..] -> e || x _ s .#. ; # foxes
regex Stem "+PL":s .o. Insert ;
"""
LEXD = """\
PATTERNS
Verb Tense

LEXICON Verb
walk
jump # regular

LEXICON Tense
<past>:ed
"""


@pytest.fixture
def grammars(here):
    """A small grammar in each notation, in the working folder."""
    files = {"nouns.fstl": NOUNS, "tr.lexc": LEXC, "tr.twol": TWOL, "en.foma": FOMA, "verbs.lexd": LEXD}
    for name, text in files.items():
        here(name, text)
    return files
