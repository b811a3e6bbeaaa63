import io

import openpyxl
import pytest


@pytest.fixture
def saved(tmp_path):
    """Write text or bytes to a file, with its line ends untouched, and return the path."""

    def save(content, name="file.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def workbook(saved):
    """Write ``title=rows`` sheets to an .xlsx file, and return the path."""

    def save(merge=(), **sheets):
        book, buffer = openpyxl.Workbook(), io.BytesIO()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
            for cells in merge:
                sheet.merge_cells(cells)
        book.save(buffer)
        return saved(buffer.getvalue(), "BOOK.XLSX")

    return save
