"""Excel and OpenDocument workbooks."""

import io
import random
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from algorithms import InputError
from tests.files.samples import HEADER, ROWS, cells, damaged


def as_xlsx(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_xls(sheets):
    book = xlwt.Workbook()
    for title, rows in sheets.items():
        sheet = book.add_sheet(title)
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                sheet.write(r, c, cell)
    book.save(data := io.BytesIO())
    return data.getvalue()


def as_ods(sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for title, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=title))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row:
                kind = (
                    {"valuetype": "string"}
                    if isinstance(value, str)
                    else {"valuetype": "float", "value": value}
                )
                line.addElement(cell := table.TableCell(**({} if value is None else kind)))
                cell.addElement(text.P(text="" if value is None else value))
    book.write(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("make", [as_xlsx, as_xls, as_ods])
def test_a_workbook_gives_its_first_table_or_the_sheet_asked_for(read, make):
    other = [["x", "y"], [1.234, "1,5"], [5.678, "2,5"]]
    data = make({"About": [["Melons"]], "数据": [["A title"], HEADER, *ROWS], "More": other})
    assert cells(read(data, "book.XLSX")) == ROWS
    assert cells(read(data, "book", sheet="More")) == [[1.234, 1.5], [5.678, 2.5]]
    with pytest.raises(InputError, match="About, 数据, More"):
        read(data, sheet="Less")


def test_a_workbook_that_expands_hugely_is_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(data := io.BytesIO())
    with pytest.raises(InputError, match=r"too large|limit"):
        read(data.getvalue())
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", "")
        archive.filelist[0].file_size = 2 * 10**9
    with pytest.raises(InputError, match="unpacks to more than"):
        read(data.getvalue())


@pytest.mark.parametrize("make", [as_xlsx, as_xls, as_ods])
def test_a_damaged_workbook_gives_a_table_or_a_message(read, make):
    dice, data, refused = random.Random(0), make({"A": [HEADER, *ROWS]}), 0
    for _ in range(5):
        try:
            assert len(read(damaged(data, dice))) > 0
        except InputError:
            refused += 1
    assert refused
