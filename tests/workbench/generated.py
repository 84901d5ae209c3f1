"""Random grammars with one definition a line, so that whatever a message names by its line can be mended."""

from dataclasses import dataclass, field
from typing import ClassVar

from fstlang.base.diagnostics import Source
from fstlang.loading.building import build_text

HEADER = ["tags +A +B +C", "symbols {1}", "flag F = u | v", "flag G = u | v"]
STEMS = ["ka", "kat", "ta", "tak", "ok", "ko", "koa"]
ENDINGS = [("+A", ""), ("+A", "s"), ("+B", "s"), ("+B", "at"), ("+C", "o"), ("+C", "")]
FLAGS = ["set(F = u)", "set(F = v)", "require(F = u)", "require(F)", "forbid(F)", "unify(G = u)", "unify(G = v)"]
CHANGES = [("a", "o"), ("k", "t"), ("", "e"), ("s", ""), ("t", "dd")]
CONTEXTS = ['"k" _', '_ "s"', "_ #", '"a" _ "s"', '"t" _']
PIECES = ["ks", "at", "oa", "ta", "so"]


@dataclass
class Line:
    kind: str
    name: str
    text: str
    relaxed: str = ""  # the line with its demand taken away
    entries: list = field(default_factory=list)


class Grammar:
    """A tree: nothing is used twice, so a mend in one place changes no other."""

    def __init__(self, random, depth=3):
        self.random, self.lines = random, []
        self.root = self._words(depth)

    def build(self, mended=None):
        """`mended` has new texts by line number."""
        texts = [(mended or {}).get(number, line.text) for number, line in self.numbered.items()]
        return build_text(Source("g.fstl", "\n".join([*HEADER, *texts, f"define Main = {self.root}"])))

    @property
    def numbered(self):
        return dict(enumerate(self.lines, len(HEADER) + 1))

    def __str__(self):
        return "\n".join(f"{number} {line.text}" for number, line in self.numbered.items())

    def _define(self, kind, body, relaxed=None):
        name = f"N{len(self.lines)}"
        self.lines.append(Line(kind, name, f"define {name} = {body}", f"define {name} = {relaxed or body}"))
        return name

    def _stems(self, mark=""):
        name, stems = f"N{len(self.lines)}", self.random.sample(STEMS, self.random.randint(1, 3))
        body = " | ".join(f'"{stem}":"{stem}{mark}"' for stem in stems)
        self.lines.append(Line("stems", name, f"define {name} = {body}", entries=stems))
        return self._define("plain", f'{name} @ (.* "{mark}":"")') if mark else name

    def _endings(self):
        pairs = self.random.sample(ENDINGS, self.random.randint(1, 2))
        return self._define("endings", " | ".join(f'"{upper}":"{lower}"' for upper, lower in pairs))

    def _flag(self):
        return self._define("flag", self.random.choice(FLAGS), '""')

    def _rule(self):
        name, (old, new) = f"N{len(self.lines)}", self.random.choice(CHANGES)
        text = f'rules {name} {{ r{name}: "{old}" -> "{new}" / {self.random.choice(CONTEXTS)} }}'
        if old and self.random.random() < 0.4:
            text = f'twolevel {name} {{ r{name}: "{old}":"{new[:1]}" <=> {self.random.choice(CONTEXTS)} }}'
            new = new[:1]
        self.lines.append(Line("rule", name, text, f'define {name} = (. | "{old}":"{new}")*'))
        return name

    def _concat(self, *parts):
        return self._define("concat", " ".join(parts), f"({' | '.join(parts)})*")

    def _morphotactics(self):
        parts = [self._stems("{1}" if self.random.random() < 0.2 else "")]
        for _ in range(self.random.randint(1, 2)):
            parts += [self._flag() + "?" * self.random.randint(0, 1)] if self.random.random() < 0.4 else []
            parts.append(self._endings())
        return self._concat(*parts)

    def _words(self, depth):
        kinds = ["words", "rules", "rules", "filter", "prefer", "union", "subtract", "intersect", "by lower", "ending"]
        kind = self.random.choice(kinds) if depth else "words"
        if kind == "words":
            return self._morphotactics()
        first = self._words(depth - 1)
        if kind == "rules":
            return self._define("plain", " @ ".join([first, *(self._rule() for _ in range(self.random.randint(1, 2)))]))
        if kind == "filter":
            sieve = self._define("filter", f'~(.* "{self.random.choice([*PIECES, "+B"])}" .*)', ".*")
            return self._define("plain", self.random.choice([f"{first} @ {sieve}", f"{sieve} @ {first}"]))
        if kind == "ending":
            return self._concat(first, self._endings())
        second = self._words(depth - 1)
        if kind == "union":
            return self._define("concat", f"{first} | {second}", f"({first} | {second})*")
        if kind == "prefer":
            return self._define("prefer", f"prefer({first}, {second})", f"{first} | {second}")
        if kind == "by lower":
            return self._define("prefer", f"invert(prefer(invert({first}), invert({second})))", f"{first} | {second}")
        if kind == "subtract":
            return self._define("sets", f"{first} - {second}", first)
        return self._define("sets", f"{first} & {second}", f"{first} | {second}")


def tied_by_flags(count):
    """Each of so many optional prefixes demands its own suffix."""
    return "\n".join(
        [
            *(f"flag F{at} = y" for at in range(count)),
            "lexicon Stem {\n cat\n ox\n}",
            "define Prefixes = " + " ".join(f'("p{at}-" set(F{at} = y))?' for at in range(count)),
            "define Suffixes = " + " ".join(f'("-s{at}" require(F{at}) | forbid(F{at}))' for at in range(count)),
            "define Words = Prefixes Stem Suffixes",
        ]
    )


class Inflecting:
    """Random paradigms over a lexicon with one entry a line, whose attributes can be changed."""

    VALUES: ClassVar = {
        "class": ["1", "2", "3"],  # no paradigm takes the third
        "grade": ["", "", "A"],
        "weak": ["", "", "", "zu", "-"],
        "+B": ["", "", "", "zzz", "-"],
        "only": ["", "", "", "", "parse", "generate"],
    }
    FIRST_ROW = 3
    RULE = 'rules Weaken {{ weaken: {}"k" -> "g" {} }}'

    def __init__(self, random):
        stems = random.sample(STEMS, random.randint(2, 4))
        self.rows = {stem: {name: random.choice(values) for name, values in self.VALUES.items()} for stem in stems}
        self.rows |= {"mi": {"class": "1", "weak": "me", "+B": "mo", "grade": "A"}, "ni": {"class": "2"}}
        self.limit, is_inside = random.choice(["if grade = A", "unless grade"]), random.random() < 0.5

        def ending():
            return f'{random.choice(["stem", "weak", "long"])} "{random.choice(["", "s", "at", "o"])}"'

        self.lines = [
            "paradigm One for Noun where class = 1 {",
            f"stem weak = stem{' @ Weaken' * is_inside}",
            f'stem long = {random.choice(["weak", "stem"])} "i"',
            '+A : weak "n"',
            f"+B : {ending()}",
            f"+C : {ending()}",
            "}",
            "paradigm Two like One for Noun where class = 2 {",
            f"+C : {random.choice([ending(), '-'])}",
            "}",
            f"define Main = (One | Two){' @ Weaken' * (not is_inside)}",
        ]

    def text(self, changes=None, rule=None):
        """`changes` has new attributes by stem."""
        rows = {stem: self.rows.get(stem, {}) | (changes or {}).get(stem, {}) for stem in self.rows | (changes or {})}
        listed = [f"{stem} [{', '.join(f'{k} = {v}' for k, v in row.items() if v)}]" for stem, row in rows.items()]
        rule = rule or self.RULE.format("", self.limit)
        return "\n".join(["tags +A +B +C", "lexicon Noun {", *listed, "}", rule, *self.lines])

    def build(self, changes=None, rule=None):
        return build_text(Source("g.fstl", self.text(changes, rule)))

    def stem_at(self, line):
        return list(self.rows)[int(line) - self.FIRST_ROW]
