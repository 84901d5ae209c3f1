from fstlang.fst._shapes import RawTable, Step
from fstlang.fst.lookup._index import Index

def lattice(index: Index, spellings: list[bytes], word: list[Step]) -> RawTable: ...
