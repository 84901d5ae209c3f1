from fstlang._kernels.index import Index
from fstlang._kernels.shapes import RawTable, Step

def lattice(index: Index, spellings: list[bytes], word: list[Step]) -> RawTable: ...
