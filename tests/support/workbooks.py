"""Workbooks, as bytes."""

from io import BytesIO

from openpyxl import Workbook


def workbook(**sheets):
    """Each sheet is a list of rows. One whose name starts with _ is hidden."""
    book, file = Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name.startswith("_") else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()
