import io

import openpyxl


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for at, rows in enumerate(sheets):
        sheet = book.create_sheet() if at else book.active
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()
