import unicodedata

import pytest

from fstlang.base.decoding import source_of
from fstlang.base.diagnostics import FstlangError
from fstlang.models.tagger.tagged_files import CorpusLayout, read_corpus

EXPECTED = [(["Zoé", '"', "1/2"], ["NNP", "Q", "CD"]), (["#", ","], ["SYM", ","])]
TABS = 'Zoé\tNNP\n"\tQ\n1/2\tCD\n\n#\tSYM\n,\t,\n'


def read(text, name="x.txt", ignored=(), **layout):
    return [
        sentence[:2] for sentence in read_corpus([source_of(name, text)], CorpusLayout(**layout), ignored).sentences
    ]


@pytest.mark.parametrize(
    "text",
    [
        TABS,
        "\ufeff" + TABS.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", TABS),
        TABS.replace("\t", "   "),
        TABS.replace("\n", "\t\t\n"),
        TABS.replace('"', '""""'),
        "-DOCSTART-\t-X-\n\n# sent_id = 1\n# a remark\n" + TABS.replace("\n\n", "\n\n\n"),
        "My corpus\n\nWord\tTag\n" + TABS,
        'token,label\nZoé,NNP\n"""",Q\n1/2,CD\n,\n#,SYM\n",",","\n',
        'Zoé;NNP\n"""";Q\n1/2;CD\n;\n#;SYM\n,;,\n',
        '1\tZoé\tNNP\n2\t"\tQ\n3\t1/2\tCD\n\n1\t#\tSYM\n2\t,\t,\n',
        'Zoé/NNP "/Q 1/2/CD\n\n#/SYM ,/,',
        'Zoé_NNP "_Q 1/2_CD\n#_SYM ,_,',
        'Sentence #,Word,Tag\nSentence: 1,Zoé,NNP\n,"""",Q\n,1/2,CD\nSentence: 2,#,SYM\n,",",","\n',
        'sentence_id\twords\tlabels\n0\tZoé\tNNP\n0\t"\tQ\n0\t1/2\tCD\n1\t#\tSYM\n1\t,\t,\n',
        '1\tZoé\tNNP\n2\t"\tQ\n3\t1/2\tCD\n1\t#\tSYM\n2\t,\t,\n',
    ],
)
def test_each_way_of_saving_reads_the_same(text):
    assert read(text) == EXPECTED


def test_columns_by_number_and_by_name():
    text = "EU NNP B-NP I-ORG\nrejects VBZ B-VP O\n"
    assert read(text, columns=("4",)) == [(["EU", "rejects"], ["B-ORG", "O"])]
    assert read("pos word ner\nNN cat O\n", columns=("POS",)) == [(["cat"], ["NN"])]
    with pytest.raises(FstlangError, match=r"(?s)cannot tell which column.*2 \(NNP\), 3 \(B-NP\), 4"):
        read(text)


def test_columns_of_notes_may_come_and_go():
    assert read("1\tAl\tB-ORG\t-\tnote\n2\tis\tO\n3\there\tO\n") == [(["Al", "is", "here"], ["B-ORG", "O", "O"])]


def test_conllu_gives_words_and_joint_tags():
    text = "1-2\tal" + "\t_" * 8 + "\n1\ta\ta\tADP\t_\t_\t0\troot\t_\t_\n2\tel\tel\tDET\t_\tNumber=Sing\t1\tdet\t_\t_\n"
    assert read(text) == [(["a", "el"], ["ADP", "DET"])]
    assert read(text, columns=("upos", "FEATS"))[0][1] == ["ADP _", "DET Number=Sing"]
    with pytest.raises(FstlangError, match="the column xpos is empty throughout"):
        read(text, columns=("xpos",))


def test_spans_are_brought_to_bio():
    text = "a\tB-O\nb\tS-X\nc\tI-X\nd\tE-X\ne\tI-X\nf\tB-OTH\ng\tI-OTH\n"
    assert read(text, ignored=["OTH"])[0][1] == ["O", "B-X", "B-X", "I-X", "B-X", "O", "O"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tX\nb\nc\tX\n", "x.txt:2:1: error: this line has 1 column, and should have 2"),
        ("a\tX\nb\tX\tY\nc\tX\n", "x.txt:2:1: error: this line has 3 columns"),
        ("a\tX\n\tX\nc\tX\n", "x.txt:2:1: error: this line has no word"),
        ("a/X b/X\nc/X d e/X\n", "x.txt:2:5: error: `d` is not word/TAG"),
        ("a/X b/X c/\n", "x.txt:1:9: error: `c/` is not word/TAG"),
        ("a\tB-X\nb\tO\nc\t0\nd\tO\ne\tO\n", "x.txt:3:1: error: `0` is no BIO label"),
        ("\n\n", "holds no tagged sentence"),
    ],
)
def test_a_malformed_line_is_an_error_with_its_place(text, message):
    with pytest.raises(FstlangError) as error:
        read(text)
    assert message in str(error.value)


def test_tags_with_underscores_are_still_columns():
    assert read("a N_NN B_NP\nb V_VM B_VP\n", columns=("2",)) == [(["a", "b"], ["N_NN", "V_VM"])]
    assert read("a,N_NN\nb,V_VM\n") == [(["a", "b"], ["N_NN", "V_VM"])]


def test_tags_before_words_are_not_taken_for_words():
    text = "".join(f"T{n % 3}\tword{n}\n" for n in range(30))
    with pytest.raises(FstlangError, match="the tags seem to come first"):
        read(text)
    assert read(text, word_column="2")[0][1][:2] == read(text, word_column="1")[0][0][:2] == ["T0", "T1"]


def test_a_treebank_cannot_bring_a_second_tag_set():
    sources = [source_of("a.txt", "cats/NNS"), source_of("b.conllu", "1\tcats\tcat\tNOUN\tNNS\t_\t0\troot\t_\t_\n")]
    with pytest.raises(FstlangError, match=r"such as NOUN, have none in common with those of a\.txt"):
        read_corpus(sources, CorpusLayout())
