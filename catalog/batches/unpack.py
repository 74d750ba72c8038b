"""Find the table and the photos in loose files, ZIPs or a folder.

A ZIP's members are read where they lie and never written out under their own names, so no name
in an archive can reach the disk.
"""

import gzip
import os
import posixpath
import re
import shutil
import tempfile
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from core.disk import is_disk_full
from core.tables.limits import check_table_size
from core.tables.problems import UnreadableFile
from core.tables.zips import MAX_FILES, TOO_MANY_FILES, open_zip

MAX_UPLOAD_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES = 10 * 10**9
UPLOAD_TOO_LARGE = "The upload is larger than 2 GB. Split it into parts."

# What reading a damaged, encrypted or oddly compressed member can raise.
READ_ERRORS = (OSError, EOFError, RuntimeError, UnicodeError, zipfile.BadZipFile, zlib.error)

_TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".xml"}
_PHOTO_SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".avif", ".heic", ".heif", ".mpo"}
_WORKBOOK_MEMBERS = {"[Content_Types].xml", "mimetype"}
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Member:
    """One file of an upload. `name` is its path within the upload, with forward slashes."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, name: str, path: Path) -> "Member":
        return cls(name, path.stat().st_size, lambda: path.open("rb"))

    @property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem


@dataclass
class Upload:
    table: Path | None
    others: list[Member]
    table_name: str = ""  # The table's path within the upload.
    disk_folder: Path | None = None  # A lone table's folder, which is searched but never listed.

    def find(self, reference: str, *, in_any_folder: bool) -> Member | None:
        """The one file that a table's cell names: by its path, its path's end, or its name."""
        path = reference.replace("\\", "/")
        if self.disk_folder:
            return _find_on_disk(self.disk_folder, path)
        exact = posixpath.normpath(posixpath.join(posixpath.dirname(self.table_name), path))
        namesakes = self._by_file_name.get(file_name(path), [])
        for fits in (
            lambda name: name == exact,
            lambda name: f"/{name}".casefold().endswith(f"/{path.lstrip('./')}".casefold()),
            lambda name: in_any_folder,
        ):
            if len(found := [member for member in namesakes if fits(member.name)]) == 1:
                return found[0]
        return None

    @cached_property
    def _by_file_name(self) -> dict[str, list[Member]]:
        members = defaultdict(list)
        for member in self.others:
            members[file_name(member.name)].append(member)
        return members


def file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].casefold()


@contextmanager
def unpack_path(path: Path) -> Iterator[Upload]:
    """A table, a ZIP, a photo or a folder on this machine."""
    try:
        members = (
            list(_walk(path.resolve())) if path.is_dir() else [Member.on_disk(path.name, path)]
        )
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be opened: {error.strerror}.") from error
    if path.is_file() and members[0].size > MAX_UPLOAD_BYTES:
        raise UnreadableFile(UPLOAD_TOO_LARGE)
    with unpack(members) as upload:
        if path.is_file() and upload.table_name in (path.name, path.stem) and not upload.others:
            upload.disk_folder = path.parent.resolve()
        yield upload


@contextmanager
def unpack(members: Iterable[Member]) -> Iterator[Upload]:
    with ExitStack() as stack:
        unpacker = _Unpacker(stack)
        files = [file for member in members for file in unpacker.expand(member)]
        table = _choose_table(files)
        others = [file for file in files if file is not table]
        if table:
            check_table_size(table.size)
            yield Upload(unpacker.copy_out(table), others, table.name)
        else:
            yield Upload(None, others)


class _Unpacker:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._unpacked_bytes = 0
        self._zipped_files = 0

    def expand(self, member: Member, depth: int = 0) -> Iterator[Member]:
        """The member, or its contents if it is a ZIP. A ZIP may hold a ZIP of photos."""
        if _is_clutter(member.name):
            return
        member = self._without_gzip(member)
        archive = self._open_archive(member, depth)
        if archive is None:
            self._count(member.size)
            yield member
            return
        for info in archive.infolist():
            if info.flag_bits & 1:
                raise UnreadableFile(f"{member.name} has a password. Zip it again without one.")
            # Only these two are unpacked piece by piece; the others can fill memory in one read.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise UnreadableFile(f"{member.name} uses unusual compression. Zip it again.")
            if not (name := info.filename.replace("\\", "/")).endswith("/"):
                name = posixpath.normpath(posixpath.join(posixpath.dirname(member.name), name))
                inner = Member(name, info.file_size, partial(archive.open, info))
                yield from self.expand(inner, depth + 1)

    def copy_out(self, member: Member) -> Path:
        suffix = member.suffix if member.suffix in _TABLE_SUFFIXES else ""
        path = self._temporary_folder() / f"table{suffix}"
        with _reading(member), member.open() as source, path.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        return path

    def _without_gzip(self, member: Member) -> Member:
        """Feeds often come gzipped, under any name."""
        if member.suffix not in ("", ".gz", ".gzip", ".txt", *_TABLE_SUFFIXES):
            return member
        with _reading(member), member.open() as file:
            if file.read(2) != b"\x1f\x8b":
                return member
        path = self._temporary_folder() / "unpacked"
        with _reading(member), member.open() as file, path.open("wb") as copy:
            source = gzip.GzipFile(fileobj=file)
            while block := source.read(1 << 20):
                copy.write(block)
                check_table_size(copy.tell())  # A gzip does not declare its true size.
        return Member.on_disk(re.sub(r"(?i)\.gz(ip)?$", "", member.name), path)

    def _temporary_folder(self) -> Path:
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="stylist-")))

    def _open_archive(self, member: Member, depth: int) -> zipfile.ZipFile | None:
        if member.suffix in _PHOTO_SUFFIXES or (depth and member.suffix != ".zip") or depth > 1:
            return None
        if depth:  # Seeking within a compressed member would unpack it again for each photo.
            self._count(member.size)
            member = Member.on_disk(member.name, self.copy_out(member))
        with _reading(member):
            with member.open() as file:
                if member.suffix != ".zip" and file.read(4) != b"PK\x03\x04":
                    return None
            archive = open_zip(self._stack.enter_context(member.open()))
        self._zipped_files += len(archive.infolist())
        if self._zipped_files > MAX_FILES:
            raise UnreadableFile(TOO_MANY_FILES)
        if _WORKBOOK_MEMBERS.isdisjoint(archive.namelist()):
            return archive
        self._count(sum(info.file_size for info in archive.infolist()))
        return None

    def _count(self, size: int) -> None:
        # A ZIP cannot understate this: zipfile never reads past the size that a member declares.
        self._unpacked_bytes += size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise UnreadableFile("The upload is larger than 10 GB unpacked. Split it into parts.")


@contextmanager
def _reading(member: Member) -> Iterator[None]:
    try:
        yield
    except (*READ_ERRORS, ValueError) as error:
        if is_disk_full(error):
            raise
        raise UnreadableFile(f"{member.name} is damaged or cannot be read.") from error


def _choose_table(files: list[Member]) -> Member | None:
    if not files:
        raise UnreadableFile("The upload holds no files.")
    tables = [file for file in files if file.suffix in _TABLE_SUFFIXES or _is_text_feed(file)]
    if len(tables) > 1:
        names = ", ".join(sorted(table.name for table in tables)[:5])
        raise UnreadableFile(
            f"The upload holds {len(tables)} tables ({names}). Give one at a time."
        )
    if tables:
        return tables[0]
    if len(files) == 1 and files[0].suffix not in _PHOTO_SUFFIXES:
        return files[0]  # The reader judges it by its content.
    return None


def _is_text_feed(member: Member) -> bool:
    """Tab-separated feeds are often saved as .txt, but so are notes left among photos."""
    if member.suffix != ".txt":
        return False
    with _reading(member), member.open() as file:
        return b"\t" in file.readline(1000)


def _is_clutter(name: str) -> bool:
    """What systems and editors leave beside people's files."""
    return any(
        part.casefold() in _CLUTTER or (part.startswith((".", "~$")) and part != "..")
        for part in name.split("/")
    )


def _walk(folder: Path) -> Iterator[Member]:
    for parent, _, names in os.walk(folder):
        for name in sorted(names):
            if member := _find_on_disk(folder, str(Path(parent, name))):
                yield member


def _find_on_disk(folder: Path, reference: str) -> Member | None:
    """A file within the folder. Neither ".." nor a symbolic link leads out of it."""
    for candidate in (folder / reference, folder / reference.lstrip("/")):
        try:
            path = candidate.resolve()
            if path.is_relative_to(folder) and path.is_file():
                return Member.on_disk(Path(os.path.relpath(candidate, folder)).as_posix(), path)
        except (OSError, RuntimeError, ValueError):  # Too long, a loop of links, or a NUL.
            continue
    return None
