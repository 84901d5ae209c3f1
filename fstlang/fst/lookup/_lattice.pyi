from fstlang.fst._shapes import InputStep, RawTable
from fstlang.fst.lookup._index import Index

def lattice(index: Index, spellings: list[bytes], word: list[InputStep]) -> RawTable: ...
