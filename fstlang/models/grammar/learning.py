"""A PCFG from a treebank, after Klein and Manning's "Accurate unlexicalized parsing" (2003), in linear time.

Labels are annotated and rules markovised, and then counted. A rare word's tags are smoothed toward its signature's.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple, cast

from fstlang.io.treebanks import TOP
from fstlang.models.grammar.parsing.vocabulary import ANY_SIGNATURE, signatures_of
from fstlang.models.grammar.rules.ruleset import OWN_CARET, Category, GrammarRule, RuleItem, RuleSet, Terminal
from fstlang.models.grammar.trees import Tree

# These were chosen on the development part of a treebank of English.
RARE = 10  # a word seen no more often than this may also have the tags of words that look like it
SIGNATURE_WEIGHT = 0.4  # how many occurrences a signature's tags count as, beside a word's own
PARENT_WEIGHT = 2.0
COARSER_SIGNATURE_WEIGHT = 3.0
LEAST_WORDS = 4  # for a signature to be kept
LEAST_SHARE = 0.01  # of a word's count, for a tag that it was never seen with
FREQUENT = 250  # a function word seen this often gets a tag of its own

Distribution = dict[str, float]


class TreebankOptions(NamedTuple):
    vertical: int = 2  # 1 is the plain grammar; 2 marks each label with its parent, 3 with its grandparent too
    horizontal: int | None = 1  # how many earlier children a child depends on; None for all
    refine: bool = True
    smooth: bool = True


class _Annotated(NamedTuple):
    label: str
    marks: str
    children: Sequence["_Annotated | str"]
    has_verb: bool = False


def _is_tag(node: _Annotated) -> bool:
    return len(node.children) == 1 and isinstance(node.children[0], str)


def _annotated(tree: Tree, frequent: set[str], *, refine: bool) -> _Annotated:
    """With `refine`, labels are split by marks. Those that name Penn's labels do nothing in other treebanks."""

    def marked(node: Tree, children: list[_Annotated | str], _start: int, _end: int) -> _Annotated | str:
        phrases, label = [child for child in children if isinstance(child, _Annotated)], node.label
        if not refine:
            return _Annotated(label, "", children)
        if not phrases:
            word = str(children[0]).lower()
            is_split = word in frequent and (label in ("IN", "CC", "TO", "DT", "RB", ":") or label.startswith("VB"))
            return _Annotated(label, f"^={word}" if is_split else "", children, label[:2] in ("VB", "MD"))
        labels, has_verb = [phrase.label for phrase in phrases], any(phrase.has_verb for phrase in phrases)
        marks = {}
        if label == "VP":
            head = next((name for name in labels if name[:2] in ("VB", "MD", "TO")), "")
            head = head or next((phrase.marks[1:] for phrase in phrases if phrase.label == "VP"), "")
            marks = {"fin" if head in ("VBZ", "VBP", "VBD", "MD") else head: bool(head)}
        elif label == "NP":
            marks = {"poss": labels[-1] == "POS", "base": all(map(_is_tag, phrases)), "verb": has_verb}
        elif label == "S":
            marks = {"bare": "NP" not in labels and "VP" in labels}
        return _Annotated(label, "".join(f"^{mark}" for mark, holds in marks.items() if holds), children, has_verb)

    return cast(_Annotated, tree.fold(marked, lambda word, _: word))._replace(marks="")


def _distribution(counts: Mapping[str, float], prior: Distribution | None = None, weight: float = 0) -> Distribution:
    """Relative frequencies, as if `prior` had been seen `weight` times as well."""
    prior = prior or {}
    total = sum(counts.values()) + (weight if prior else 0)
    return {key: (counts.get(key, 0) + weight * prior.get(key, 0)) / total for key in {**counts, **prior}}


class _RuleCounts:
    def __init__(self, options: TreebankOptions) -> None:
        self.options = options
        self.rules: dict[str, Counter[tuple[str | Terminal, ...]]] = defaultdict(Counter)
        self.words: dict[str, Counter[str]] = defaultdict(Counter)
        self.label_of: dict[str, str] = {}
        self.first_words: set[str] = set()

    def _name(self, node: _Annotated, above: tuple[str, ...]) -> str:
        labels = node.label, *(above[:1] if _is_tag(node) else above)
        own, *parents = (label.replace("^", OWN_CARET) for label in labels)
        name = "^".join([own + node.marks, *parents])
        self.label_of[name] = own
        return name

    def add(self, root: _Annotated) -> None:
        pending: list[tuple[_Annotated, tuple[str, ...]]] = [(root, ())]
        while pending:
            node, above = pending.pop()
            name = self._name(node, above)
            if _is_tag(node):
                self.words[str(node.children[0])][name] += 1
                continue
            inner = (node.label, *above)[: self.options.vertical - 1]
            pending += [(child, inner) for child in node.children if isinstance(child, _Annotated)]
            right = [Terminal("text", c) if isinstance(c, str) else self._name(c, inner) for c in node.children]
            self._add_rule(name, right, [c if isinstance(c, str) else c.label for c in node.children])

    def _add_rule(self, name: str, right: Sequence[str | Terminal], labels: list[str]) -> None:
        """Horizontal markovisation, from the right: each child depends on the labels of only the last few."""
        parent, remembered = name, self.options.horizontal
        while remembered is not None and len(right) > 2:
            rest = f"@{name}|" + "|".join(labels[len(right) - 1 :][:remembered])
            self.rules[parent][rest, right[-1]] += 1
            parent, right = rest, right[:-1]
        self.rules[parent][tuple(right)] += 1

    def lexical_rules(self) -> Iterator[tuple[str, Terminal, float]]:
        """Each tag with a word or a signature, and how often the two are expected together."""
        if not self.options.smooth:
            yield from ((tag, Terminal("text", w), n) for w, tags in self.words.items() for tag, n in tags.items())
            return
        variants: dict[str, Counter[str]] = defaultdict(Counter)
        for tags in self.words.values():
            for tag, times in tags.items():
                variants[self._family(tag)][tag] += times
        priors = {family: _distribution(tags) for family, tags in variants.items()}
        signatures, sizes = self._signatures()

        def with_parents(families: Distribution, seen: Mapping[str, int]) -> Iterator[tuple[str, float]]:
            for family, share in families.items():
                own = {tag: times for tag, times in seen.items() if self._family(tag) == family}
                if share < LEAST_SHARE and not own:
                    continue
                for tag, within in _distribution(own, priors[family], PARENT_WEIGHT).items():
                    if tag in seen or share * within > LEAST_SHARE / 4:
                        yield tag, share * within

        for word, tags in self.words.items():
            prior = [signatures[signature] for signature in self._signatures_of(word) if signature in signatures][-1]
            families = _distribution(self._families(tags), prior if tags.total() <= RARE else None, SIGNATURE_WEIGHT)
            for tag, share in with_parents(families, tags):
                yield tag, Terminal("text", word), share * tags.total()
        for signature, families in signatures.items():
            for tag, share in with_parents(families, {}):
                yield tag, Terminal("unknown", signature), share * sizes[signature]

    def _family(self, tag: str) -> str:
        """A tag without its parent annotation."""
        return tag.rpartition("^")[0] if self.options.vertical > 1 and tag != self.label_of[tag] else tag

    def _families(self, tags: Counter[str]) -> Counter[str]:
        families: Counter[str] = Counter()
        for tag, times in tags.items():
            families[self._family(tag)] += times
        return families

    def _signatures_of(self, word: str) -> list[str]:
        return signatures_of(word, self.words, is_first=word in self.first_words)

    def _signatures(self) -> tuple[dict[str, Distribution], Counter[str]]:
        """The rarest words stand for those never seen: each signature's tags, and how many words it gets."""
        fewest = min(tags.total() for tags in self.words.values())
        rare = {word: self._signatures_of(word) for word, tags in self.words.items() if tags.total() <= fewest + 1}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for word, signatures in rare.items():
            for signature in signatures:
                counts[signature].update(self._families(self.words[word]).keys())
        shares: dict[str, Distribution] = {}
        sizes: Counter[str] = Counter()
        for signatures in rare.values():
            kept = [name for name in signatures if name == ANY_SIGNATURE or counts[name].total() >= LEAST_WORDS]
            for coarser, signature in zip(["", *kept], kept, strict=False):
                if signature not in shares:
                    shares[signature] = _distribution(counts[signature], shares.get(coarser), COARSER_SIGNATURE_WEIGHT)
                    sizes[signature] += 1
            sizes[kept[-1]] += 1
        return shares, sizes


def learn(trees: Iterable[Tree], options: TreebankOptions) -> RuleSet:
    """There must be a tree. Unless all have one label at the top, they get ROOT above them."""
    trees = list(trees)
    if len({tree.label for tree in trees}) > 1:
        trees = [tree if tree.label == TOP else Tree(TOP, [tree]) for tree in trees]
    times = Counter(word.lower() for tree in trees for word in tree.words())
    frequent = {word for word, seen in times.items() if seen >= FREQUENT}
    counts = _RuleCounts(options)
    for tree in trees:
        counts.add(_annotated(tree, frequent, refine=options.refine))
        counts.first_words.update(tree.words()[:1])
    expected: dict[str, dict[tuple[str | Terminal, ...], float]] = defaultdict(dict)
    for name, rights in counts.rules.items():
        expected[name].update(rights)
    for tag, terminal, count in counts.lexical_rules() if counts.words else ():
        expected[tag][terminal,] = count
    item_of = cache(lambda symbol: RuleItem(Category(symbol) if isinstance(symbol, str) else symbol))
    rules: list[GrammarRule] = []
    for name, seen in expected.items():
        left, total = Category(name), sum(seen.values())
        rules += (GrammarRule(left, tuple(map(item_of, right)), count / total) for right, count in seen.items())
    return RuleSet(Category(trees[0].label.replace("^", OWN_CARET)), tuple(rules), is_learned=True)
