"""Text that is not saved yet. The server keeps it, because a browser's storage is tied to one port.

Each draft is a file of two lines of JSON: its header, and its text. They cannot be made again, so they are not cached.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from fstlang.apps.playground.files import NEW, SHIPPED, ServedFiles
from fstlang.apps.playground.messages import Reply
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import digest, is_unchanged, write_atomically


class DraftHeader(NamedTuple):
    id: str
    tab: str  # the browser tab that writes it
    folder: str  # which was served
    name: str  # as `ServedFiles` names it
    version: str | None  # of the file, when the draft began
    time: int  # in milliseconds since 1970
    inode: int | None  # of the file, by which it is found after a renaming


def drafts_folder() -> Path:
    return Path(os.environ.get("FSTLANG_DRAFTS") or user_state_path("fstlang", appauthor=False) / "drafts")


class Drafts:
    """The drafts of the served files, for one request."""

    def __init__(self, served: ServedFiles) -> None:
        self.served = served
        self.folder = served.own_folder()

    def listed(self) -> list[Reply]:
        """`name` is the file's name now, and `was` the one under which the draft was written."""
        found: list[Reply] = []
        for header in _headers():
            was = name = header.name if header.folder == str(self.folder) else None
            if not header.name.startswith((SHIPPED, NEW)):
                path = Path(header.folder, header.name)
                was = self.served.name_of(path)
                name = was if os.path.lexists(path) else self._renamed(header) or was
            if name:
                fields = {"id": header.id, "tab": header.tab, "version": header.version, "time": header.time}
                found.append({**fields, "name": name, "was": was})
        return found

    def _renamed(self, header: DraftHeader) -> str | None:
        """The contents must agree too, because a new file often gets the inode of one that was deleted."""
        path = self._by_inode.get(header.inode) if header.inode else None
        return self.served.name_of(path) if path and is_unchanged(path, header.version) else None

    @cached_property
    def _by_inode(self) -> dict[int | None, Path]:
        return {_inode_of(path): path for path in self.served.editable_files()[0]}

    def text_of(self, draft_id: str) -> str:
        with suppress(OSError, ValueError, IndexError):
            if any(draft["id"] == draft_id for draft in self.listed()):
                return str(json.loads(_path_of(draft_id).read_bytes().splitlines()[1]))
        raise FstlangError("that draft is gone", hint="it was saved or discarded in another tab")

    def keep(self, draft_id: str, tab: str, name: str, version: str | None, time: int, text: str) -> None:
        inode = _inode_of(self.served.path_of(name))
        if inode is None and (before := _header_in(_path_of(draft_id))):
            inode = before.inode  # the file was renamed, and the page does not know yet
        header = DraftHeader(draft_id, tab, str(self.folder), name, version, time, inode)
        with suppress(OSError):  # writing says why
            drafts_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(_path_of(draft_id), [f"{json.dumps(part)}\n".encode() for part in (header._asdict(), text)])

    def drop(self, draft_id: str) -> None:
        with suppress(OSError):
            _path_of(draft_id).unlink()


def _path_of(draft_id: str) -> Path:
    return drafts_folder() / f"{digest(draft_id.encode(errors='replace'))[:32]}.jsonl"


def _inode_of(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_ino
    return None


def _header_in(path: Path) -> DraftHeader | None:
    with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
        return DraftHeader(**json.loads(file.readline()))
    return None


def _headers() -> Iterator[DraftHeader]:
    return filter(None, map(_header_in, drafts_folder().glob("*.jsonl")))
