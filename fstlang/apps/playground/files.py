"""The files that a page may open, and the names by which it asks for them.

`verbs/main.lexc` is below the folder, `shipped:nouns.fstl` comes with fstlang, and `new:untitled.fstl` is a starter,
which acts as if it lay in the folder.
"""

import codecs
import os
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from fstlang.apps.playground import limits
from fstlang.apps.playground.line_ends import with_line_ends_of
from fstlang.base.decoding import check_encoding, decode
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import digest, read_bytes, shipped_grammars, write_atomically
from fstlang.base.settings import DEFAULT_SETTINGS, CompileSettings
from fstlang.editing.modes import STARTERS
from fstlang.loading.registry import NOTATIONS

STATIC = Path(__file__).with_name("static")
SHIPPED, NEW = "shipped:", "new:"
GRAMMARS = tuple(ending for notation in NOTATIONS if notation.lexer for ending in notation.endings)
EDITABLE = (*GRAMMARS, ".tsv", ".csv", ".txt")
PASSED_OVER = {"__pycache__", "node_modules", "site-packages"}


@dataclass(frozen=True)
class ServedFiles:
    folder: Path | None  # resolved; None for a visitor without the key, who gets only what ships
    settings: CompileSettings = DEFAULT_SETTINGS

    @property
    def home(self) -> Path:
        return self.folder or _starter(f"{NEW}untitled.fstl").parent.resolve()

    def own_folder(self) -> Path:
        if self.folder is None:
            raise FstlangError(
                "this page has no key to the folder", hint="open the address that `fstlang serve` printed"
            )
        return self.folder

    def path_of(self, name: str) -> Path:
        if name.startswith(NEW):
            return _below(self.home, _starter(name).name)
        if name.startswith(SHIPPED):
            return _below(shipped_grammars(), name.removeprefix(SHIPPED))
        return _below(self.own_folder(), name)

    def name_of(self, path: Path) -> str | None:
        """None for a file that the editor cannot open."""
        path = path.resolve()
        if path.suffix.lower() in EDITABLE:
            for prefix, folder in (("", self.folder), (SHIPPED, shipped_grammars().resolve())):
                if folder and path.is_relative_to(folder):
                    return prefix + path.relative_to(folder).as_posix()
        return None

    def editable_files(self) -> tuple[list[Path], bool]:
        """Those below the folder, nearest first, and whether there may be more."""
        paths: list[Path] = []
        folders = [self.folder] if self.folder else []
        for folder in islice(folders, limits.MAX_SEARCHED_FOLDERS):
            _, inner, files = next(os.walk(folder), ("", [], []))
            inner = sorted(name for name in inner if not name.startswith(".") and name not in PASSED_OVER)
            folders += [folder / name for name in inner if not (folder / name).is_symlink()]
            paths += [folder / name for name in sorted(files) if name.lower().endswith(EDITABLE) and name[0] != "."]
        return paths, len(folders) > limits.MAX_SEARCHED_FOLDERS

    def grammars(self) -> tuple[list[str], bool]:
        paths, has_more = self.editable_files()
        found = (self.name_of(path) for path in paths if path.suffix.lower() in GRAMMARS)
        names = list(dict.fromkeys(name for name in found if name and not name.startswith(SHIPPED)))
        return names[: limits.MAX_LISTED_FILES], has_more or len(names) > limits.MAX_LISTED_FILES

    def read(self, name: str) -> tuple[str, str]:
        """Its text, and a version by which `save` can tell that someone else has changed it."""
        path = _starter(name) if name.startswith(NEW) else self.path_of(name)
        data = _contents(path, name)
        encoding = "utf-8" if name.startswith((SHIPPED, NEW)) else self.settings.encoding
        return decode(name, data, encoding).text, digest(data)

    def save(self, name: str, text: str, version: str | None) -> str:
        """Keeps the file's encoding, byte-order mark and line ends. Without a version, the file must be new.

        A file that holds the text already is left alone, so that saving twice is no conflict.
        """
        if name.startswith((SHIPPED, NEW)):
            raise FstlangError(f"{name} comes with fstlang", hint="save it under a name of your own")
        path = self.path_of(name)
        old = _contents(path, name) if os.path.lexists(path) else None
        data = self._encoded(text, old or b"")
        if data == old:
            return digest(data)
        if old is not None and digest(old) != version:
            cause = "has changed on disk since it was opened here" if version else "exists already"
            raise FstlangError(f"{name} {cause}", hint="save under another name")
        if old is not None and not os.access(path, os.W_OK):
            raise FstlangError(f"{name} is read-only", hint="save under another name")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FstlangError(f"cannot make the folder {Path(name).parent}: {error.strerror}") from None
        write_atomically(path, [data])
        return digest(data)

    def _encoded(self, text: str, old: bytes) -> bytes:
        codec = codecs.lookup(check_encoding(self.settings.encoding)).name
        if codec == "utf-8-sig":
            codec = "utf-8"
        elif codec in ("utf-16", "utf-32") and old.startswith("\ufeff".encode(f"{codec}-be")):
            codec += "-be"
        # These codecs leave a byte-order mark in the text; the others write their own.
        before = old.decode(codec, "replace")
        text = ("\ufeff" if before.startswith("\ufeff") else "") + with_line_ends_of(
            before.removeprefix("\ufeff"), text
        )
        try:
            return text.encode(codec)
        except UnicodeEncodeError as error:
            raise FstlangError(f"{self.settings.encoding} cannot hold the character {text[error.start]!a}") from None


def _starter(name: str) -> Path:
    name = name.removeprefix(NEW)
    return _below(STARTERS.get(name, STARTERS["untitled.fstl"]).path.parent, name)


def _below(folder: Path, name: str) -> Path:
    try:
        path = (folder / name).resolve()
    except (OSError, ValueError, RuntimeError):
        raise FstlangError(f"{name} is no name for a file") from None
    if not path.is_relative_to(folder.resolve()):
        raise FstlangError(
            f"{name} is outside the folder that is served", hint="start `fstlang serve` in a folder above it"
        )
    if path.suffix.lower() not in EDITABLE:
        raise FstlangError(
            f"{name} is no source of a grammar", hint=f"its name must end in one of {' '.join(EDITABLE)}"
        )
    return path


def _contents(path: Path, name: str) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on an overlong name
        raise FstlangError(f"there is no file {name}")
    if path.stat().st_size > limits.MAX_DOCUMENT_BYTES:
        raise FstlangError(
            f"{name} is larger than the editor's limit of {limits.MAX_DOCUMENT_BYTES:,} bytes",
            hint="import it from a smaller file",
        )
    return read_bytes(path)
