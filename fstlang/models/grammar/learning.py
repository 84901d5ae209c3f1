"""A probabilistic grammar from a treebank, after Klein and Manning's "Accurate unlexicalized parsing" (2003)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from fstlang.models.grammar.parsing.signatures import ANY_SIGNATURE, signatures_of
from fstlang.models.grammar.rules.ruleset import OWN_CARET, Category, GrammarRule, RuleItem, RuleSet, Terminal
from fstlang.models.grammar.trees import Tree

TOP = "ROOT"
# These were chosen on the development part of a treebank of English.
RARE = 10  # a word seen no more often than this may also have the tags of words that look like it
SIGNATURE_WEIGHT = 0.4  # as so many sightings
PLACE_WEIGHT = 2.0
COARSER_SIGNATURE_WEIGHT = 3.0
LEAST_WORDS_OF_A_SIGNATURE = 4
LEAST_SHARE = 0.01  # of a word's sightings, for a tag that it was never seen with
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


def _refined(tree: Tree, frequent: set[str]) -> _Annotated:
    """Marks for what a label hides. Those that name Penn's labels do nothing in other treebanks."""

    def marked(node: Tree, children: list[_Annotated | str], _start: int, _end: int) -> _Annotated | str:
        phrases, label, marks = [child for child in children if isinstance(child, _Annotated)], node.label, []
        if not phrases:
            word = str(children[0]).lower()
            is_function_word = label in ("IN", "CC", "TO", "DT", "RB", ":") or label.startswith("VB")
            return _Annotated(
                label, f"^={word}" * (is_function_word and word in frequent), children, label[:2] in ("VB", "MD")
            )
        labels = [phrase.label for phrase in phrases]
        has_verb = any(phrase.has_verb for phrase in phrases)
        if label == "VP":
            head = next((name for name in labels if name[:2] in ("VB", "MD", "TO")), "")
            head = head or next((phrase.marks[1:] for phrase in phrases if phrase.label == "VP"), "")
            marks.append("fin" if head in ("VBZ", "VBP", "VBD", "MD") else head)
        elif label == "NP":
            marks += ["poss"] * (labels[-1] == "POS") + ["base"] * all(map(_is_tag, phrases)) + ["verb"] * has_verb
        elif label == "S":
            marks += ["bare"] * ("NP" not in labels and "VP" in labels)
        return _Annotated(label, "".join(f"^{mark}" for mark in marks if mark), children, has_verb)

    root = tree.fold(marked, lambda word, _: word)
    assert isinstance(root, _Annotated)
    return root._replace(marks="")


def _plain(tree: Tree) -> _Annotated:
    def unmarked(node: Tree, children: list[_Annotated | str], _start: int, _end: int) -> _Annotated | str:
        return _Annotated(node.label, "", children)

    root = tree.fold(unmarked, lambda word, _: word)
    assert isinstance(root, _Annotated)
    return root


def _distribution(
    counts: Mapping[str, float], prior: Mapping[str, float] | None = None, weight: float = 0
) -> Distribution:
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
        own, *parents = (
            label.replace("^", OWN_CARET) for label in (node.label, *above[: 1 if _is_tag(node) else None])
        )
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
        """Children are taken off from the right, each knowing only the labels of the last few."""
        parent, remembered = name, self.options.horizontal
        while remembered is not None and len(right) > 2:
            rest = f"@{name}|" + "|".join(labels[len(right) - 1 :][:remembered])
            self.rules[parent][rest, right[-1]] += 1
            parent, right = rest, right[:-1]
        self.rules[parent][tuple(right)] += 1

    def lexical_rules(self) -> Iterator[tuple[str, Terminal, float]]:
        """Each tag with a word or a shape, and how often the two are expected together."""
        if not self.options.smooth:
            yield from ((tag, Terminal("text", w), n) for w, tags in self.words.items() for tag, n in tags.items())
            return
        places: dict[str, Counter[str]] = defaultdict(Counter)
        for tags in self.words.values():
            for tag, times in tags.items():
                places[self._family(tag)][tag] += times
        place_shares = {family: _distribution(tags) for family, tags in places.items()}
        signatures, sizes = self._signatures()

        def placed(families: Distribution, seen: Mapping[str, int]) -> Iterator[tuple[str, float]]:
            for family, share in families.items():
                own = {tag: times for tag, times in seen.items() if self._family(tag) == family}
                if share < LEAST_SHARE and not own:
                    continue
                for tag, within in _distribution(own, place_shares[family], PLACE_WEIGHT).items():
                    if tag in seen or share * within > LEAST_SHARE / 4:
                        yield tag, share * within

        for word, tags in self.words.items():
            prior = [signatures[signature] for signature in self._signatures_of(word) if signature in signatures][-1]
            families = _distribution(self._families(tags), prior if tags.total() <= RARE else None, SIGNATURE_WEIGHT)
            yield from ((tag, Terminal("text", word), share * tags.total()) for tag, share in placed(families, tags))
        for signature, families in signatures.items():
            yield from (
                (tag, Terminal("unknown", signature), share * sizes[signature]) for tag, share in placed(families, {})
            )

    def _family(self, tag: str) -> str:
        """A tag without the marks of its place."""
        return tag.rpartition("^")[0] if self.options.vertical > 1 and tag != self.label_of[tag] else tag

    def _families(self, tags: Counter[str]) -> Counter[str]:
        families: Counter[str] = Counter()
        for tag, times in tags.items():
            families[self._family(tag)] += times
        return families

    def _signatures_of(self, word: str) -> list[str]:
        return signatures_of(word, self.words, is_first=word in self.first_words)

    def _signatures(self) -> tuple[dict[str, Distribution], Counter[str]]:
        """The rarest words stand for those never seen: the tags of each shape, and how many words end up with it."""
        fewest = min(tags.total() for tags in self.words.values())
        rare = {word: self._signatures_of(word) for word, tags in self.words.items() if tags.total() <= fewest + 1}
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for word, signatures in rare.items():
            for signature in signatures:
                counts[signature].update(self._families(self.words[word]).keys())
        shares: dict[str, Distribution] = {}
        sizes: Counter[str] = Counter()
        for signatures in rare.values():
            kept = [
                signature
                for signature in signatures
                if signature == ANY_SIGNATURE or counts[signature].total() >= LEAST_WORDS_OF_A_SIGNATURE
            ]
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
        counts.add(_refined(tree, frequent) if options.refine else _plain(tree))
        counts.first_words.update(tree.words()[:1])
    expected: dict[str, dict[tuple[str | Terminal, ...], float]] = defaultdict(dict)
    for name, rights in counts.rules.items():
        expected[name].update(rights)
    for tag, terminal, count in counts.lexical_rules() if counts.words else ():
        expected[tag][terminal,] = count
    items: dict[str | Terminal, RuleItem] = {}
    rules = []
    for name, seen in expected.items():
        left, total = Category(name), sum(seen.values())
        for right, count in seen.items():
            parts = tuple(
                items.get(s) or items.setdefault(s, RuleItem(Category(s) if isinstance(s, str) else s)) for s in right
            )
            rules.append(GrammarRule(left, parts, count / total))
    return RuleSet(Category(trees[0].label.replace("^", OWN_CARET)), tuple(rules), is_learned=True)
