"""Sheets as people lay them out: with notes, subtotals and more than one table."""

import csv
import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font

from askback import AskbackError

STAFF = [["Name", "Team", "Salary"], ["Ada", "Sales", 50], ["Bo", "Sales", 40], ["Cy", "Legal", 70], ["Di", "Legal", 5]]


def as_csv(rows):
    stream = io.StringIO()
    csv.writer(stream).writerows(rows)
    return stream.getvalue().encode()


def as_xlsx(rows, bold=(), **others):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for sheet, own in [(book.active, rows), *((book.create_sheet(title), own) for title, own in others.items())]:
        for row in own:
            sheet.append([cell if cell != "" else None for cell in row])
    for line in bold:
        for cell in book.active[line]:
            cell.font = Font(bold=True)
    book.save(stream)
    return stream.getvalue()


@pytest.fixture(params=["csv", "xlsx"])
def load(request, kb, file):
    return lambda rows: kb.load(file(f"staff.{request.param}", (as_csv if request.param == "csv" else as_xlsx)(rows)))


def sizes(report):
    return {table.type: table.count for table in report.tables}


@pytest.mark.parametrize(
    "foot",
    [
        [["Source: the payroll office"]],
        [[], ["* Before tax", "", ""]],
        [[], ["Notes", "", ""], ["Leavers excluded", "", ""]],
        [["Total", "", 165], [], ["", "as of March", ""]],
    ],
)
def test_notes_under_a_table_are_no_rows(load, foot):
    report = load(STAFF + foot)
    assert (sizes(report), len(report.rejected)) == ({"staff": 4}, sum(map(bool, foot)))


def test_a_lone_word_under_numbers_is_a_note(load):
    report = load([["Id", "Name", "Team"], [1, "Ada", "Ops"], [2, "Bo", "Ops"], [], ["Confidential"]])
    assert (sizes(report), len(report.rejected)) == ({"staff": 2}, 1)


def test_a_last_row_with_only_a_name_is_a_row(load):
    assert sizes(load([*STAFF, ["Ed", "", ""], [], ["Dr. Flo van der Berg", "", ""]])) == {"staff": 6}


def test_subtotals_are_left_out(kb, load):
    rows = [*STAFF[:3], ["", "Sales Total", 90], *STAFF[3:], ["Subtotal", "", 75], ["Total for all teams", "", 165]]
    report = load(rows)
    assert (sizes(report), [rejection.line for rejection in report.rejected]) == ({"staff": 4}, [4, 7, 8])


def test_a_thing_may_be_called_total(load):
    assert sizes(load([["Name", "Sales"], ["Shell", 30], ["Eni", 9], ["Total", 20], ["Repsol", 6]])) == {"staff": 4}


def test_a_table_under_another(kb, load):
    report = load([*STAFF, [], ["Teams"], ["Team", "Floor"], ["Sales", 2], ["Legal", 3]])
    assert sizes(report) == {"staff": 4, "Teams": 2}
    assert kb.facts((None, "Floor", "3")) == [("Legal", "Floor", "3")]


def test_an_empty_row_within_a_table_does_not_end_it(load):
    assert sizes(load([*STAFF[:3], [], ["Ed", "Stores", "tbd"], *STAFF[3:], [], STAFF[0], ["Flo", "IT", 1]])) == {
        "staff": 6
    }


def test_a_table_beside_another(kb, load):
    beside = [["Office", "Desks"], ["Cork", 12], ["Oslo", 8], ["", ""], ["", ""]]
    report = load([[*row, "", *more] for row, more in zip(STAFF, beside, strict=True)])
    assert [table.count for table in report.tables] == [4, 2]
    assert {fact.subject for fact in kb.facts((None, "Desks", None))} == {"Cork", "Oslo"}


def test_an_empty_column_within_a_table_does_not_end_it(kb, load):
    beside = [["Office", "Desk"], ["Cork", 12], ["Oslo", 8], ["Cork", 3], ["", ""]]
    load([[*row, "", *more] for row, more in zip(STAFF, beside, strict=True)])
    assert kb.facts((None, "Desk", "8")) == [("Bo", "Desk", "8")]


def test_a_second_header_row_in_brackets(kb, load):
    report = load([["Name", "Weight"], ["(in full)", "(in grams)"], ["Awl", 40], ["Saw", 900]])
    assert (sizes(report), report.tables[0].columns[1].kind) == ({"staff": 2}, "amount")


def test_a_remark_typed_beside_a_row_of_a_workbook_is_kept(kb, file):
    kb.load(file("staff.xlsx", as_xlsx([*STAFF[:2], [*STAFF[2], "on leave"], *STAFF[3:]])))
    assert ("Bo", "column 4", "on leave") in kb.facts()


WORDS = [["Short", "Long"], ["Ops", "Operations"], ["Eng", "Engineering"]]


def test_bold_type_shows_a_header_that_its_words_do_not(kb, file):
    with pytest.raises(AskbackError, match="not clear what the columns are"):
        kb.load(file("words.xlsx", as_xlsx(WORDS)))
    kb.load(file("words.xlsx", as_xlsx(WORDS, bold=[1])))
    assert set(kb.facts()) == {("Ops", "Long", "Operations"), ("Eng", "Long", "Engineering")}


def test_unclear_cells_hold_up_neither_a_workbook_nor_a_folder(kb, file):
    file("team/words.csv", as_csv(WORDS))
    report = kb.load(file("team/staff.xlsx", as_xlsx(STAFF, Scratch=WORDS)).parent)
    assert sizes(report) == {"staff": 4}
    assert "The sheet Scratch has no clear row of headings" in report.rejected[0].reason
    assert report.remarks[0].startswith("words.csv: Left out")


def test_a_pivot_table_is_left_out(kb, file):
    stream = io.BytesIO(as_xlsx(STAFF, Summary=[["Team", "Sum of Salary"], ["Sales", 90], ["Legal", 75]]))
    schemas = "http://schemas.openxmlformats.org"
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr(
            "xl/worksheets/_rels/sheet2.xml.rels",
            f'<Relationships xmlns="{schemas}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{schemas}/officeDocument/2006/relationships/pivotTable" Target="../pivotTables/one.xml"/>'
            "</Relationships>",
        )
        archive.writestr(
            "xl/pivotTables/one.xml", '<pivotTableDefinition><location ref="A1:B3"/></pivotTableDefinition>'
        )
    report = kb.load(file("staff.xlsx", stream.getvalue()))
    assert sizes(report) == {"staff": 4}
    assert "pivot tables" in report.remarks[0]


def test_a_stray_value_is_reported_and_full_width_digits_are_read(kb, load):
    wide = "\uff16\uff10\uff0e\uff15"
    [table] = load([*STAFF, ["Ed", "Legal", "about 80"], ["Flo", "Legal", wide]]).tables
    assert table.remarks == ["In Salary, values such as about 80 are kept, but cannot be compared."]
    assert kb.query({"type": "staff", "where": [{"path": ["Salary"], "op": ">", "value": 60}]}).values == ["Cy", "Flo"]


def test_a_table_in_a_document_may_have_its_title_in_a_row(loaded):
    rows = "<tr><th colspan=2>Fees</th></tr><tr><th>Club</th><th>Fee</th></tr><tr><td>Chess</td><td>4</td></tr>"
    assert loaded("fees.html", f"<table>{rows}</table>") == {("Chess", "Fee", "4")}


@pytest.mark.parametrize("periods", [[2022, 2023], [2023, 2022, 2021], ["2024-01-01", "2024-02-01", "Total"]])
def test_years_and_months_may_be_headings(kb, load, periods):
    load([["Area", *periods], ["North", *range(5, 5 + len(periods))], ["South", *[9] * len(periods)]])
    assert kb.facts((None, str(periods[1]), "6")) == [("North", str(periods[1]), "6")]


def test_a_form_is_one_row(kb, load):
    report = load([["Company name", "Kiln & Co"], ["VAT number", "GB 123"], ["Auditor", "Lane Ltd"]])
    assert sizes(report) == {"staff": 1}
    assert set(kb.facts()) == {("Kiln & Co", "VAT number", "GB 123"), ("Kiln & Co", "Auditor", "Lane Ltd")}


def test_a_repeated_column_lists_values(kb, load):
    load([["Key", "Labels", "Labels"], ["IT-1", "printer", "urgent"], ["IT-2", "network", ""]])
    assert [fact.object for fact in kb.facts(("IT-1", "Labels", None))] == ["printer", "urgent"]
    assert kb.inbox(kind="conflict") == []


def test_a_sheet_of_notes_can_be_found_and_a_list_is_a_table(kb, file):
    note = "Salaries are reviewed by the pay committee every April."
    report = kb.load(file("staff.xlsx", as_xlsx(STAFF, About=[[note]], Offices=[["Office"], ["Cork"], ["Oslo"]])))
    assert sizes(report) == {"staff": 4, "Offices": 2}
    [hit] = kb.search("pay review", kinds=["passage"])
    assert (hit.text, hit.heading, hit.place) == (note, "About", "row 1")
