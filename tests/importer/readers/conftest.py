import io
from datetime import date

import openpyxl
import pytest

from tracker.errors import InputError
from tracker.importer.readers import files
from tracker.importer.records import Options


@pytest.fixture(scope="session")
def read():
    """Read text or bytes from a file whose name gives no hint of its format."""

    def read(content, **options):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return files.read(file, "results.dat", Options(**options), date(2026, 6, 30))

    return read


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(content, **options):
        with pytest.raises(InputError) as caught:
            read(content, **options)
        assert len(str(caught.value).splitlines()) == 1
        return str(caught.value)

    return refusal


@pytest.fixture(scope="session")
def xlsx():
    """Build a workbook from rows by sheet name. A (value, format) pair is a formatted cell."""

    def xlsx(**sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for r, row in enumerate(rows, 1):
                for c, cell in enumerate(row, 1):
                    value, style = cell if isinstance(cell, tuple) else (cell, None)
                    written = sheet.cell(r, c, value)
                    written.number_format = style or written.number_format
        book.save(buffer := io.BytesIO())
        return buffer.getvalue()

    return xlsx
