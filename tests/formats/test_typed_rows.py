"""Wide tables: types, keys, names, kinds and links."""

import sqlite3
from contextlib import closing
from datetime import date
from itertools import permutations

import pytest

import askback
from askback.english.literals import Quantity

SCHOOL = {
    "pupils": "pupil_id,name\n1,Ada\n2,Bo\n3,Cy\n",
    "clubs": "club_id,name,room\n1,Chess,4\n2,Choir,5\n",
    "memberships": "pupil_id,club_id,fee\n1,1,10\n1,2,25\n2,2,20\n",
}


def types(kb):
    return {type.type: type.count for type in kb.schema().types}


def columns(kb, name):
    return {c.heading: c.target or c.kind for type in kb.schema().types if type.type == name for c in type.columns}


def objects(kb, subject, relation, **options):
    return sorted(fact.object for fact in kb.facts((subject, relation, None), **options))


def meanings(kb, heading):
    with kb.parts() as parts:
        schema, view = parts.schema, parts.view(None)
        [type] = schema.tables(view)
        [column] = [column for column in schema.columns(view, type) if column.heading == heading]
        cells = [cell for row in schema.members(view, type) for cell in schema.cells(view, column, row)]
        return [schema.meaning(column, cell) for cell in cells]


@pytest.mark.parametrize("order", list(permutations(SCHOOL)))
def test_tables_link_up_in_any_order(kb, folder, order):
    folder(**{name: SCHOOL[name] for name in order})
    assert types(kb) == {"pupils": 3, "clubs": 2, "memberships": 3}
    assert columns(kb, "memberships") == {"pupil_id": "pupils", "club_id": "clubs", "fee": "number"}
    assert objects(kb, "Ada", "memberships") == ["Chess", "Choir"]
    assert (objects(kb, "membership 1 2", "club_id"), objects(kb, "membership 1 2", "fee")) == (["Choir"], ["25"])


def test_every_cell_can_be_read_back_as_it_was_written(kb, folder):
    folder(**SCHOOL)
    with kb.parts() as parts:
        schema, view = parts.schema, parts.view(None)
        for type, content in SCHOOL.items():
            own = schema.columns(view, type)
            rows = [[schema.cells(view, column, row)[0] for column in own] for row in schema.members(view, type)]
            assert [[column.heading for column in own], *rows] == [line.split(",") for line in content.splitlines()]


def test_a_table_links_to_itself(kb, folder):
    folder(staff="staffNo,name,reportsTo,desks\n1,Ines,2,1\n2,Rui,,2\n3,Uma,2,1\n")
    assert (objects(kb, "Ines", "reportsTo"), objects(kb, "Ines", "desks")) == (["Rui"], ["1"])


def test_small_numbers_alone_make_no_link(kb, folder):
    folder(teams="id,name,floor\n1,Red,1\n2,Blue,2\n", orders="id,depot_id,quantity,no_of_teams\n1,1,2,1\n2,2,1,2\n")
    assert set(columns(kb, "orders").values()) == {"number"}


def test_numbers_that_only_fall_within_a_run_of_ids_make_no_link(kb, folder):
    routes = "".join(f"{id},{id % 7}\n" for id in range(1, 3000) if id % 20)
    folder(routes="id,stops\n" + routes, hills="name,height\n" + "".join(f"hill {n},{7 * n}\n" for n in range(1, 400)))
    assert columns(kb, "hills")["height"] == "number"


def test_a_key_belongs_to_its_table(kb, folder):
    folder(depots="id,name,city\nX1,North,Cork\nX2,South,Oslo\n", tools="id,name,price\nX1,Saw,20\nX2,Awl,3\n")
    assert (objects(kb, "Saw", "city"), objects(kb, "Saw", "price"), objects(kb, "North", "city")) == (
        [],
        ["20"],
        ["Cork"],
    )


def test_a_customer_and_a_supplier_may_share_a_name(kb, folder):
    folder(customers="id,name,country\n1,Acme,Peru\n2,Bolt,Peru\n", suppliers="id,name,country\n7,Acme,Mali\n")
    assert len({fact.subject for fact in kb.facts((None, "country", None))}) == 3


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("pay", ["name,salary\nAda,5\nBo,6\n", "id,salary\nE1,5\nE2,6\n"])
def test_two_tables_about_the_same_people_meet(kb, folder, pay, order):
    staff = "id,name,city\nE1,Ada,Cork\nE2,Bo,Oslo\n" if "id" in pay else "name,city\nAda,Cork\nBo,Oslo\n"
    folder(**dict([("staff", staff), ("pay", pay)][::order]))
    assert (objects(kb, "Ada", "salary"), objects(kb, "Ada", "city")) == (["5"], ["Cork"])


@pytest.mark.parametrize(
    "content",
    [
        "Start date,Employee name,Team\n2020-01-01,Ada King,IT\n2021-05-03,Bo Lind,Sales\n",
        "Employee #,Employee Name,Team\n101,Ada King,IT\n102,Bo Lind,Sales\n",
        "StuID,LName,Fname,Team\n101,King,Ada,IT\n102,Lind,Bo,Sales\n",
        "id,Individual,Team\n101,Ada King,IT\n102,Bo Lind,Sales\n103,Cy Roy,IT\n",
        "No,Title,Name,Team\n1,Dr,Ada King,IT\n2,Dr,Bo Lind,Sales\n",
    ],
)
def test_the_name_is_found_wherever_it_stands(kb, folder, content):
    folder(roster=content)
    assert objects(kb, "Ada King", "Team") == ["IT"]


def test_every_row_is_a_thing(kb, folder):
    folder(
        sales="customer,amount\nAda,5\nAda,5\nAda,7\n",
        guests="name\nAda\nBo\n",
        visits="visit_id\n1\n2\n",
        returns="return_id,reason\n",
    )
    assert types(kb) == {"sales": 3, "guests": 2, "visits": 2, "returns": 0}


def test_rows_that_only_list_values_are_one_thing(kb, folder):
    folder(speakers="name,city,speaks\nAda,Cork,Thai\nAda,Cork,Urdu\nBo,Oslo,Thai\n")
    assert (types(kb), objects(kb, "Ada", "speaks"), kb.inbox(kind="conflict")) == (
        {"speakers": 2},
        ["Thai", "Urdu"],
        [],
    )


@pytest.mark.parametrize(
    ("cells", "meant"),
    [
        ("950;1.250;89,50", [Quantity(950), Quantity(1250), Quantity(89.5)]),
        ("1.2M;950K;(500);#DIV/0!;NA", [Quantity(1.2e6), Quantity(950e3), Quantity(-500)]),
        ("5 kg;850 g;2", [Quantity(5, "kg"), Quantity(850, "g"), Quantity(2, "kg")]),
        ("03/04/2021;25/01/2021", [date(2021, 4, 3), date(2021, 1, 25)]),
        ("03/04/2021;01/25/2021", [date(2021, 3, 4), date(2021, 1, 25)]),
        ("Y;N;NULL", [True, False]),
    ],
)
def test_a_column_is_read_in_one_way(kb, folder, cells, meant):
    folder(
        things="name;detail\n" + "".join(f"thing {'abcde'[at]};{cell}\n" for at, cell in enumerate(cells.split(";")))
    )
    assert meanings(kb, "detail") == meant


def test_codes_are_text_and_namibia_stays(kb, folder):
    folder(places="name,zip,seat,code,boss\nOne,01234,12A,NA,NULL\nTwo,00501,14C,NO,N/A\n")
    assert [columns(kb, "places")[heading] for heading in ("zip", "seat", "code")] == ["text"] * 3
    assert (objects(kb, "One", "code"), kb.facts((None, "boss", None))) == (["NA"], [])


def test_a_second_row_of_units(kb, folder):
    folder(tools="name,weight,price\n,g,EUR\nAwl,40,12\n")
    assert (meanings(kb, "weight"), meanings(kb, "price")) == ([Quantity(40, "g")], [Quantity(12, "EUR")])


def test_ambiguous_dates_are_not_guessed_and_the_answer_is_kept(kb, file):
    path = file("tasks.csv", "name,due\nAudit,03/04/2021\n")
    assert "`day_first`" in kb.load(path).tables[0].remarks[0]
    assert meanings(kb, "due") == [None]
    kb.load(path, tables={"tasks": {"day_first": True}})
    assert kb.load(file("tasks.csv", "name,due\nAudit,03/04/2021\nCensus,05/06/2021\n")).tables[0].remarks == []
    assert meanings(kb, "due") == [date(2021, 4, 3), date(2021, 6, 5)]


def test_a_value_keeps_its_letter_case(kb, folder):
    folder(
        matter="name,formula,power,team\nCobalt,Co,5 mW,Sales\nFumes,CO,5 MW,sales\n",
        flats="id,rooms\nPARIS,2\nROME,3\n",
        guests="name,city,floor\nAda,Paris,cork\nBo,Cork,oak\n",
    )
    assert [fact.object for fact in kb.facts(("Fumes", None, None))] == ["CO", "5 MW", "Sales"]
    assert (objects(kb, "Ada", "city"), objects(kb, "Ada", "floor"), objects(kb, "Bo", "city")) == (
        ["Paris"],
        ["cork"],
        ["Cork"],
    )


def test_a_column_has_one_value_however_small_the_table_and_however_many_conflicts(kb, folder):
    folder(staff="name,manager\nAda,Zed\nBo,Zed\n")
    assert [len(kb.tell((name, "manager", "Yan")).conflicts) for name in ("Ada", "Bo")] == [1, 1]


def test_a_type_may_come_from_a_column_or_a_fact_and_subclasses_count(kb, folder):
    folder(fleet="name,type\nBetsy,van\nDuke,bus\n")
    kb.tell([("van", "subclass of", "vehicle"), ("bus", "subclass of", "vehicle"), ("Cart", "is a", "vehicle")])
    assert types(kb) == {"fleet": 2, "van": 1, "bus": 1, "vehicle": 3}


def test_the_report_and_a_dry_run_say_how_a_table_is_read(kb, file, tmp_path):
    for name, content in SCHOOL.items():
        file(f"school/{name}.csv", content)
    foreseen = kb.load(tmp_path / "school", dry_run=True)
    assert (kb.facts(), kb.sources()) == ([], [])
    report = kb.load(tmp_path / "school")
    assert (foreseen.added, foreseen.tables) == (report.added, report.tables)
    assert str(report.tables[0]) == "clubs (2): club_id (key, number), name (name, text), room (number)"


def test_settings_override_what_was_found(kb, file):
    file("t/people.csv", "badge,who,room\n1,Ada,2\n2,Bo,1\n")
    rooms = file("t/rooms.csv", "id,label,floor\n1,Attic,3\n2,Cellar,0\n")
    settings = {"type": "guest", "key": "badge", "name": "who", "links": {"room": None}, "kinds": {"room": "text"}}
    kb.load(rooms.parent, tables={"people": settings})
    assert (objects(kb, "Ada", "room"), columns(kb, "guest")["room"]) == (["2"], "text")
    kb.load(rooms.parent, tables={"guest": {"links": {"room": "rooms"}}})
    assert objects(kb, "Ada", "room") == ["Cellar"]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"stuff": {}}, "No table is called 'stuff'"),
        ({"staff": {"colour": 1}}, "no setting 'colour'"),
        ({"staff": {"name": "nom"}}, "no column 'nom'"),
        ({"staff": {"key": "team"}}, "two rows have the same team"),
        ({"staff": {"kinds": {"team": "big"}}}, "`kinds` is a mapping"),
        ({"staff": {"links": {"team": "teams"}}}, "no table 'teams'"),
        (["staff"], "settings for each table"),
    ],
)
def test_a_mistaken_setting_is_refused(kb, file, tables, message):
    with pytest.raises(askback.InputError, match=message):
        kb.load(file("staff.csv", "name,team\nAda,red\nBo,red\n"), tables=tables)


def test_a_database_loads_with_its_declared_keys(kb, tmp_path):
    with closing(sqlite3.connect(tmp_path / "clinic.db")) as database:
        database.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE doctor (badge INTEGER PRIMARY KEY, name TEXT, photo BLOB);
            CREATE TABLE patient (name TEXT, gp REFERENCES doctor, weight REAL);
            INSERT INTO doctor VALUES (1, 'Ines', x'00'), (2, 'Rui', NULL);
            INSERT INTO patient VALUES ('Ada', 2, 61.0), ('Bo', NULL, 70.5);
        """)
        report = kb.load(tmp_path)
    assert [objects(kb, "Ada", relation) for relation in ("gp", "weight")] == [["Rui"], ["61"]]
    assert "photo" in report.tables[0].remarks[0]


def test_a_knowledge_base_in_a_folder_is_passed_over(file, tmp_path):
    file("a.csv", "Ada,knows,Bo\n")
    with askback.KnowledgeBase(tmp_path / "own.db") as kb:
        assert kb.load(tmp_path).added == 1
        with pytest.raises(askback.InputError, match="It is a knowledge base"):
            kb.load(tmp_path / "own.db")


@pytest.mark.parametrize(
    ("heading", "true", "false"),
    [("label", "1", "0"), ("y", "1", "-1"), ("is_deleted", "no", "yes"), ("rank", "normal", "deprecated")],
)
def test_a_column_may_make_a_triple_false(kb, folder, heading, true, false):
    report = folder(links=f"head,relation,tail,{heading},weight\nAda,pays,Bo,{true},2\nBo,pays,Cy,{false},3\n")
    assert (kb.facts(), kb.ask(("Bo", "pays", "Cy")).value) == ([("Ada", "pays", "Bo")], False)
    assert report.remarks == ["These columns are not read: weight."]


@pytest.mark.parametrize(
    "content",
    [
        "subject,relation,object,from,to\nAda,employer,Volta,2015,2019\nAda,employer,Orbit,2019,present\n",
        "subject,relation,object,status\nAda,employer,Volta,former\nAda,employer,Orbit,current\n",
        "name,employer,start date,end date\nAda,Volta,25/01/2015,30/06/2019\nAda,Orbit,01/07/2019,\n",
        "id,name,employer,valid_from,valid_to\n1,Ada,Volta,2015-01-01,2019-07-01\n1,Ada,Orbit,2019-07-01,9999-12-31\n",
    ],
)
def test_a_row_may_have_ended(kb, folder, content):
    folder(posts=content)
    assert (folder(posts=content).added, objects(kb, "Ada", "employer")) == (0, ["Orbit"])
    with kb.view() as view:
        assert [view.graph.fact(ids).object for ids, _ in view.ended(None, None, None)] == ["Volta"]


def test_a_finished_project_keeps_its_budget_and_a_deleted_row_is_left_out(kb, folder):
    folder(projects="name,budget,start date,end date,deleted\nDam,5,2015-01-01,2016-01-01,0\nPier,7,2015-01-01,,1\n")
    assert kb.facts((None, "budget", None)) == [("Dam", "budget", "5")]


def test_a_header_of_two_rows(kb, folder):
    folder(sales=",2023,,2024,\nshop,Q1,Q2,Q1,Q2\nNorth,1,2,3,4\nSouth,5,6,7,8\n")
    assert objects(kb, "North", "2024 Q1") == ["3"]


def test_dates_that_a_spreadsheet_left_as_numbers(kb, folder):
    folder(tasks="name,due date\nAudit,43549\n")
    assert meanings(kb, "due date") == [date(2019, 3, 25)]


def test_an_error_lists_every_bad_row_and_names_the_option(kb, file):
    with pytest.raises(askback.FileError, match="line 3") as raised:
        kb.load(file("a.csv", "name,city,team\nAda,Cork,red\nBo,Oslo\nCy,Rome,red\nDi,Bern,red,old\n"))
    assert (raised.value.option, [bad.line for bad in raised.value.rejected]) == ("skip_bad_rows", [3, 5])


def test_a_link_leads_to_the_home_of_its_things_by_name_or_by_email(kb, folder):
    folder(
        laptops="Owner,Model\nAda King,X1\nCy Roy,X2\n",
        staff="Name,Email,Office\nAda King,ada@example.org,Cork\nBo Lind,bo@example.org,Cork\n"
        "Cy Roy,cy@example.org,Oslo\n",
        tickets="Ticket,Owner,Assignee\nT-1,Ada King,cy@example.org\nT-2,Cy Roy,bo@example.org\n",
    )
    assert columns(kb, "tickets") == {"Ticket": "text", "Owner": "staff", "Assignee": "staff"}
    assert objects(kb, "T-1", "Assignee") == ["Cy Roy"]


def test_a_first_column_of_codes_is_a_key_under_any_heading(kb, folder):
    ports = "".join(f"P{n:02},Port {n},Peru\n" for n in range(12))
    folder(ports=f"locode,name,country\n{ports}", sailings="origin,tonnes\nP03,5\nP07,9\nP03,2\n")
    assert {fact.object for fact in kb.facts((None, "origin", None))} == {"Port 3", "Port 7"}


def test_a_code_keeps_its_case_beside_a_name_or_a_value_that_is_spelt_alike(kb, folder):
    rows = "ELY,Ely,Cork\nRYE,North Quay,Ely\nBAY,South Quay,Rye\nOBN,Pier,Oban\nWCK,Dock,Wick\n"
    folder(ports=f"port_code,name,city\n{rows}")
    assert {fact.object for fact in kb.facts((None, "port_code", None))} == {"ELY", "RYE", "BAY", "OBN", "WCK"}
    assert kb.facts(("South Quay", "city", None)) == [("South Quay", "city", "Rye")]


def test_a_name_s_parts_may_follow_the_word(kb, folder):
    folder(players="id,nameFirst,nameLast,city\n1,Ada,Lind,Cork\n2,Bo,Roy,Oslo\n")
    assert kb.facts((None, "city", "Cork")) == [("Ada Lind", "city", "Cork")]


def test_a_first_column_that_is_nearly_empty_names_no_row(folder):
    [table] = folder(readings="remark,year,level\nestimated,2001,4\n,2002,5\n,2003,7\n").tables
    assert "name" not in [column.role for column in table.columns]


def test_counts_with_a_stray_note_among_them_make_no_link(folder):
    counts = ["2", "3", "4", "5", "6", "1", "4 (6)", "about 2"]
    rows = "".join(f"{id},{count}\n" for id, count in enumerate(counts, 1))
    [table] = folder(injuries=f"id,matches_missed\n{rows}").tables
    assert [column.target for column in table.columns] == [None, None]
