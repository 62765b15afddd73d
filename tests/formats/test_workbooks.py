import io
import zipfile
from datetime import date, datetime, time, timedelta

import openpyxl
import pytest

from askback import AskbackError


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (42.0, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (0.125, "0%", "13%"),
        (2.5, "0.00", "2.50"),
        (-1234.5, '"$"#,##0.00', "-$1,234.50"),
        (9, "#,##0.00\\ [$€-407]", "9.00 €"),
        (date(2024, 1, 31), "mm-dd-yy", "2024-01-31"),
        (datetime(2024, 1, 31, 9, 30), "yyyy-mm-dd h:mm", "2024-01-31 09:30"),
        (time(9, 30), "h:mm", "09:30"),
        (13, '0"%"', "13%"),
        (-50, '0" CR";0" DR"', "50 DR"),
        (-50, "0;[Red](0)", "-50"),
        (12345678, "000-00-0000", "012-34-5678"),
        (timedelta(hours=-1.5), "[h]:mm:ss", "-1:30:00"),
        ("one_x000D_\ntwo", "General", "one\ntwo"),
        (True, "General", "TRUE"),
        ("007", "@", "007"),
    ],
)
def test_a_value_is_read_as_it_was_shown(loaded, value, number_format, shown):
    book = workbook(Team=[["name", "detail"], ["Ada", value]])
    book["Team"]["B2"].number_format = number_format
    assert loaded("a.xlsx", saved(book)) == {("Ada", "detail", shown)}


def test_every_visible_table_is_read(kb, file):
    book = workbook(
        Notes=[["Ask Ada before editing."]],
        People=[["Our people"], [], [None, "name", "city", "phone"], [None, "Ada", "Cork"], [None, "Bo", "#N/A", 5]],
        Links=[["from", "to", "type"], ["Ada", "Bo", "knows"]],
        Old=[["name", "city"], ["Ada", "Lima"]],
    )
    book["Old"].sheet_state = "hidden"
    report = kb.load(file("a.xlsx", saved(book)))
    assert set(kb.facts()) == {("Ada", "city", "Cork"), ("Bo", "phone", "5"), ("Ada", "knows", "Bo")}
    assert "Notes" in report.rejected[0].reason


def test_merged_cells_reach_every_row_and_lost_values_are_reported(kb, file):
    rows = [["name", "team", "pay"], ["Ada", "red", "=1+1"], ["Bo", None, "#DIV/0!"], ["Cy", None, 3], ["Di", None, 4]]
    book = workbook(Staff=rows)
    book["Staff"].merge_cells("B2:B4")
    report = kb.load(file("a.xlsx", saved(book)))
    assert [fact.subject for fact in kb.facts((None, "team", "red"))] == ["Ada", "Bo", "Cy"]
    assert [remark[-3:] for remark in report.remarks] == ["C2.", "C3."]
    assert report.tables[0].type == "Staff"


def test_a_bad_row_is_named_by_sheet_and_number(kb, file):
    book = workbook(Links=[["subject", "relation", "object"], [], ["Ada", "knows"]])
    with pytest.raises(AskbackError, match="sheet Links, row 3: The object is blank"):
        kb.load(file("a.xlsx", saved(book)))


def test_open_document(loaded):
    cells = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        for text in ("Ada", "age")
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="Team"><table:table-row>{cells}'
            '<table:table-cell office:value-type="float" office:value="31"/>'
            "</table:table-row></table:table></office:document-content>",
        )
    assert loaded("a.ods", stream.getvalue()) == {("Ada", "age", "31")}
