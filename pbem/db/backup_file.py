"""A backup's format: gzipped lines of JSON. A header, each table with its rows, then an end."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from pbem.i18n import _
from pbem.record.json_size import has_more_values_than

FORMAT = 1
_MAX_HEADER_BYTES = 10_000
# Several times the largest mail. A small file can unpack to far more.
MAX_ROW_BYTES = 64_000_000
_MAX_COLUMNS = 1000
# The fastest level keeps the snapshot short, and mail still shrinks several times.
_COMPRESSION = 1

Row = list[Any]
_Line = TypeVar("_Line", bound=BaseModel)


class BackupError(Exception):
    """Reports that a file cannot be restored. `str()` is the cause."""


class Header(BaseModel):
    """Opens a backup, with its format, the schema's revision and the site's secret key."""

    pbem_backup: int
    release: str
    revision: str
    made_at: datetime
    secret_key: str = Field(min_length=32, repr=False)


class TableHeader(BaseModel):
    """Introduces the rows of one table in a backup."""

    table: str
    columns: list[str]
    # The highest id ever given out, which may be an erased row's.
    last_id: int | None


class _End(BaseModel):
    rows: int


def write(
    file: IO[bytes], header: Header, tables: Iterable[tuple[TableHeader, Iterable[Row]]]
) -> int:
    """Writes a whole backup to the file, and returns the number of rows."""
    count = 0
    with gzip.GzipFile("", "wb", _COMPRESSION, file) as packed:
        packed.write(_line(header.model_dump(mode="json")))
        for section, rows in tables:
            packed.write(_line(section.model_dump()))
            for row in rows:
                packed.write(_line(row))
                count += 1
        packed.write(_line(_End(rows=count).model_dump()))
    return count


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


class BackupReader:
    """Reads a backup as a stream, and raises BackupError where it is damaged."""

    def __init__(self, file: IO[bytes]) -> None:
        self._lines = gzip.GzipFile(mode="rb", fileobj=file)
        self.rows = 0
        try:
            first = self._next(_MAX_HEADER_BYTES)
        except _Damaged as error:
            raise BackupError(_("it is not a pbem backup, or its start is damaged")) from error
        if not isinstance(first, dict) or "pbem_backup" not in first:
            raise BackupError(_("it is not a pbem backup"))
        if first["pbem_backup"] != FORMAT:
            raise BackupError(_("its format is that of a newer pbem; upgrade, then restore"))
        self.header = _checked(Header, first)

    def tables(self) -> Iterator[tuple[TableHeader, Iterator[Row]]]:
        """Yields each table's header with its rows, which must be used up before the next.

        Only a whole file ends without an error.
        """
        self._ahead = self._next()
        while isinstance(self._ahead, dict) and "table" in self._ahead:
            section = _checked(TableHeader, self._ahead)
            yield section, self._rows_of(section)
        if _checked(_End, self._ahead).rows != self.rows:
            raise _Damaged(_("rows are missing"))
        # Reading on to the end is what checks gzip's checksum.
        with _unpacking():
            if self._lines.read(1):
                raise _Damaged(_("it goes on after its end"))

    def _rows_of(self, section: TableHeader) -> Iterator[Row]:
        while isinstance(row := self._next(), list):
            if len(row) != len(section.columns):
                raise _Damaged(_("a row of %(table)s has the wrong length", table=section.table))
            self.rows += 1
            yield row
        self._ahead = row

    def _next(self, limit: int = MAX_ROW_BYTES) -> Any:
        with _unpacking():
            if not (line := self._lines.readline(limit)):
                raise EOFError
            if len(line) == limit or has_more_values_than(_MAX_COLUMNS, line):
                raise _Damaged(_("a line is longer than any row"))
            return json.loads(line)


class _Damaged(BackupError):
    def __init__(self, cause: str) -> None:
        super().__init__(_("it is damaged: %(cause)s", cause=cause))


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except EOFError as error:
        raise BackupError(_("it is cut short")) from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise _Damaged(str(error)) from error
    except (ValueError, RecursionError) as error:
        raise _Damaged(_("a line is not JSON")) from error


def _checked(model: type[_Line], line: object) -> _Line:
    try:
        return model.model_validate(line)
    except ValidationError:
        # Its own message would quote the line, which may hold the key.
        raise _Damaged(_("a line is not what belongs in its place")) from None
