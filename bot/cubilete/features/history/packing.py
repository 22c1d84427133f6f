"""Fitting a long export into the upload limit: as it is, or zipped, or as several zips."""

import io
import zipfile
from pathlib import PurePath

from cubilete.model.reply import File

_LARGEST_PLAIN = 4 << 20
_ZIP_OVERHEAD = 1024


class _Part:
    """One zip, written as it grows, so that the whole text is never in memory."""

    def __init__(self, name: str) -> None:
        self.empty = True
        self._buffer = io.BytesIO()
        self._archive = zipfile.ZipFile(self._buffer, "w", zipfile.ZIP_DEFLATED)
        self._member = self._archive.open(name, "w")
        self._unflushed = 0

    @property
    def size_at_most(self) -> int:
        return self._buffer.tell() + self._unflushed + _ZIP_OVERHEAD

    def write(self, data: bytes) -> None:
        before = self._buffer.tell()
        self._member.write(data)
        self._unflushed = len(data) + (self._unflushed if self._buffer.tell() == before else 0)

    def close(self) -> bytes:
        self._member.close()
        self._archive.close()
        return self._buffer.getvalue()


class Packer:
    """Every part gets the `head` and the `tail`, so each is a whole document."""

    def __init__(
        self, name: str, limit: int, *, head: str, between: str = "", tail: str = ""
    ) -> None:
        self._name, self._limit = PurePath(name), limit
        self._head, self._between, self._tail = head.encode(), between.encode(), tail.encode()
        self._zips: list[bytes] = []
        self._begin_part()

    def add(self, text: str) -> None:
        data = text.encode()
        if not self._part.empty and self._part.size_at_most + len(data) > self._limit:
            self._end_part()
            self._begin_part()
        self._part.write(data if self._part.empty else self._between + data)
        self._part.empty = False

    def finish(self) -> list[File]:
        self._end_part()
        if len(self._zips) == 1:
            return [self._plain_if_small(self._zips[0])]
        count = len(self._zips)
        numbered = enumerate(self._zips, start=1)
        return [File(f"{self._name.stem}-{n}-{count}.zip", data) for n, data in numbered]

    def _plain_if_small(self, zipped: bytes) -> File:
        with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
            [member] = archive.infolist()
            if member.file_size <= min(self._limit, _LARGEST_PLAIN):
                return File(self._name.name, archive.read(member))
        return File(f"{self._name.stem}.zip", zipped)

    def _begin_part(self) -> None:
        number = f"-{len(self._zips) + 1}" if self._zips else ""
        self._part = _Part(f"{self._name.stem}{number}{self._name.suffix}")
        self._part.write(self._head)

    def _end_part(self) -> None:
        self._part.write(self._tail)
        self._zips.append(self._part.close())
