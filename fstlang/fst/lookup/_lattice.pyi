from fstlang.fst.lookup._index import Index
from fstlang.fst.lookup.spellings import InputStep
from fstlang.fst.table import RawTable

def lattice(index: Index, spellings: list[bytes], word: list[InputStep]) -> RawTable: ...
