import io
import zipfile

import openpyxl


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def repacked(data, changes, method=zipfile.ZIP_DEFLATED):
    """`changes` has, for a part, its new bytes, a function of its old ones, or None to drop it."""
    with zipfile.ZipFile(io.BytesIO(data)) as old:
        parts = {path: old.read(path) for path in old.namelist()}
    with zipfile.ZipFile(saved := io.BytesIO(), "w", method) as new:
        for path, part in (parts | changes).items():
            if part is not None:
                new.writestr(path, part(parts[path]) if callable(part) else part)
    return saved.getvalue()
