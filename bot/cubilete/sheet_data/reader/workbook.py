"""An xlsx workbook to rows of cells."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from cubilete.model import limits
from cubilete.model.errors import UserError
from cubilete.sheet_data.lines import Line
from cubilete.sheet_data.reader.rows import MAX_CELLS, Row, tidy_cell


def workbook_rows(data: bytes) -> list[Row]:
    """The rows of every visible worksheet, with formulas as Excel last worked them out."""
    try:
        _refuse_oversized(data)
        with warnings.catch_warnings(action="ignore"):  # of features that openpyxl leaves out
            pairs = zip(_cells(data, results=True), _cells(data, results=False), strict=True)
            rows = [_row(number, results, written) for (number, results), (_, written) in pairs]
    except UserError:
        raise
    except Exception:  # openpyxl has no error of its own: it raises whatever its parsers met
        raise UserError("reader.damaged_workbook") from None
    return [row for row in rows if row]


def _refuse_oversized(data: bytes) -> None:
    # zipfile never unpacks more than a member declares, so the declared sizes can be trusted.
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise UserError("reader.too_large_unpacked", limit=limits.UNPACKED_BYTES >> 20)


def _cells(data: bytes, *, results: bool) -> Iterator[tuple[int, tuple[Any, ...]]]:
    import openpyxl  # megabytes of memory that most days never need

    book: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
    count = 0
    with closing(book):
        for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs record a wrong size, which would hide rows
            for number, cells in enumerate(sheet.iter_rows(), start=1):
                count += len(cells) or 1
                if count > MAX_CELLS:
                    raise UserError("reader.too_many_cells")
                yield number, cells


def _row(number: int, results: tuple[Any, ...], written: tuple[Any, ...]) -> Row | None:
    cells = tuple(map(_text, results))
    line = Line(number, " | ".join(filter(None, cells)))
    for result, source in zip(results, written, strict=True):
        if source.data_type == "f" and result.value is None and result.data_type == "n":
            raise line.error(UserError("reader.uncalculated"))
    return Row(line, cells) if line.text else None


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, float | int) and not isinstance(value, bool):
        percent = "%" in (cell.number_format or "")
        return f"{value:.0%}" if percent else f"{value:.10f}".rstrip("0").rstrip(".")
    return "" if value is None else tidy_cell(str(value))
