"""The table from a tagger's method to its class."""

from fstlang.models.tagger.hmm.model import HiddenMarkovModel
from fstlang.models.tagger.linear.model import LinearTagger
from fstlang.models.tagger.ngram import NgramTagger
from fstlang.models.tagger.rules.model import RuleTagger
from fstlang.models.tagger.tagger import Tagger

METHODS: dict[str, type[Tagger]] = {
    **dict.fromkeys(("rules", "default", "patterns", "brill"), RuleTagger),
    **dict.fromkeys(("unigram", "bigram", "trigram"), NgramTagger),
    **dict.fromkeys(("hmm", "markov"), HiddenMarkovModel),
    **dict.fromkeys(("naive_bayes", "maxent", "svm", "memm", "crf"), LinearTagger),
}
