import unicodedata

import pytest

from fstlang.base.decoding import source_of
from fstlang.base.diagnostics import FstlangError
from fstlang.io import conllu

TEXT = """\
# newpar
# sent_id = a
# text = Vámonos al mar.
1-2	Vámonos	_	_	_	_	_	_	_	_
1	Vamos	ir	VERB	_	Mood=Imp	0	root	_	_
2	nos	nosotros	PRON	_	_	1	obj	_	_
2.1	ya	ya	ADV	_	_	_	_	1:advmod	_
3-4	al	_	_	_	_	_	_	_	_
3	a	a	ADP	_	_	5	case	_	_
4	el	el	DET	_	_	5	det	_	_
5	mar	mar	NOUN	_	_	1	obl	_	SpaceAfter=No
6	.	.	PUNCT	_	_	1	punct	_	_

# sent_id = b
# text = #
1	#	#	SYM	_	_	0	root	_	_

"""


def read(text):
    return list(conllu.read(source_of("x.conllu", text)))


def test_words_tokens_and_text():
    first, second = read(TEXT)
    assert [row.form for row in first.words] == ["Vamos", "nos", "a", "el", "mar", "."]
    assert [row.form for row in first.tokens] == ["Vámonos", "al", "mar", "."]
    assert first.metadata == {"newpar": "", "sent_id": "a", "text": "Vámonos al mar."}
    assert conllu.ConlluSentence(first.rows).text == first.text
    assert (second.text, second.line) == ("#", 15)


def test_what_is_read_is_written_back():
    assert "".join(conllu.write(read(TEXT))) == TEXT


def test_written_text_stays_in_its_cell():
    sentence = conllu.ConlluSentence([conllu.ConlluRow("1", "a\tb\nc", "")], ["text = a\nb"])
    [back] = read("".join(conllu.write([sentence])))
    assert (back.rows, back.text) == ([conllu.ConlluRow("1", "a b c")], "a b")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.rstrip(),
        TEXT.replace("\n", "\t \n"),
        unicodedata.normalize("NFD", TEXT),
    ],
)
def test_files_as_people_save_them(saved):
    assert read(saved) == read(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4\tel\tel", "4\tel", "10:1: error: a line of CoNLL-U has 10 columns between tabs, and this one has 9"),
        ("4\tel\tel", "4\tel\t", "10:6: error: the column LEMMA is empty"),
        ("4\tel", "7\tel", "10:1: error: expected word 4, found the ID `7`"),
        ("2.1", "4.1", "7:1: error: expected word 3"),
        ("3-4", "3-9", "8:1: error: the token 3-9 reaches past"),
        ("5\tcase", "9\tcase", "9:15: error: the HEAD `9` is no word"),
        ("\n\n# sent_id = b\n# text = #\n", "\n", "an empty line must stand between two sentences"),
        ("\n5\t", "\n# note\n5\t", "11:1: error: this comment is inside a sentence"),
    ],
)
def test_a_malformed_line_is_an_error_with_its_place(old, new, message):
    with pytest.raises(FstlangError) as error:
        read(TEXT.replace(old, new))
    assert message in str(error.value)
