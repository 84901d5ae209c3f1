"""A speller as a .zhfst file, which hfst-ospell opens: a zip of its words, its error model and an index."""

import io
import re
import zipfile
from xml.sax.saxutils import escape

from fstlang.base.limits import LimitError
from fstlang.fst.alphabet import used_symbols
from fstlang.models.speller.error_machine import error_machine
from fstlang.models.speller.limits import MAX_EXPORTED_LETTERS
from fstlang.models.speller.speller import MISSED_CAPITAL, NEAR, Speller
from fstlang.notations.machines.hfst_binary import optimized_lookup_of
from fstlang.notations.machines.runtimes import notice

_LANGUAGE_CODE = re.compile("[a-z]{2,3}(_[A-Z][A-Za-z]+)*")
_INDEX = """<?xml version="1.0" encoding="UTF-8"?>
<hfstspeller dtdversion="1.0" hfstversion="3">
  <info>
    <locale>{locale}</locale>
    <title>{name}</title>
    <description>A noisy-channel speller.</description>
    <producer>fstlang</producer>
  </info>
  <acceptor type="general" id="acceptor.default.hfst">
    <title>Words</title>
    <description>Each with the negative natural logarithm of its prior.</description>
  </acceptor>
  <errmodel id="errmodel.default.hfst">
    <title>Edits</title>
    <description>Up to {edits} in a word.</description>
    <type type="default"/>
    <model>errmodel.default.hfst</model>
  </errmodel>
</hfstspeller>
"""


def as_zhfst(speller: Speller) -> bytes:
    if len(speller.errors.letters) > MAX_EXPORTED_LETTERS:
        raise LimitError(f"an exported error model has a limit of {MAX_EXPORTED_LETTERS} letters")
    edits = min(speller.most_edits, NEAR)
    if edits < speller.most_edits:
        reach = f"the archive suggests words up to {edits} edits away, since hfst-ospell tries every alignment"
        notice(f"{reach}; with `most_edits = {edits}` the speller does the same")
    if speller.language_model:
        notice("the archive holds no language model: it ranks each word on its own")
    if speller.words and speller.words.is_open:
        notice("the archive knows only the words whose letters the grammar names")
    errors = error_machine(speller.errors, used_symbols(speller.priors), edits, MISSED_CAPITAL)
    locale = speller.name.replace("_", "-") if _LANGUAGE_CODE.fullmatch(speller.name) else "und"
    members = {
        "acceptor.default.hfst": optimized_lookup_of(speller.priors, "words"),
        "errmodel.default.hfst": optimized_lookup_of(errors, "edits"),
        "index.xml": _INDEX.format(locale=locale, name=escape(speller.name), edits=edits).encode(),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members.items():  # stored, not packed, for the runtimes that map the file into memory
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100644 << 16  # the same bytes on every system
            archive.writestr(member, data)
    return packed.getvalue()
