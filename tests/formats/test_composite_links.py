"""Links over several columns."""

import sqlite3
from contextlib import closing
from itertools import permutations

import pytest

SHOP = {
    "orders": "order_id,customer\n7,Ada\n8,Bo\n",
    "order_lines": "order_id,line_no,product\n7,1,Saw\n7,2,Awl\n8,1,Axe\n",
    "returns": "return_id,order_id,line_no,reason\n1,7,2,bent\n2,8,1,blunt\n",
}


def follow(kb, start, *relations):
    for relation in relations:
        [(_, _, start)] = kb.facts((start, relation, None))
    return start


@pytest.mark.parametrize("order", list(permutations(SHOP))[::2])
def test_an_order_and_a_line_number_lead_to_that_line(kb, folder, order):
    folder(**{name: SHOP[name] for name in order})
    assert [follow(kb, f"return {id}", "line_no", "product") for id in (1, 2)] == ["Awl", "Axe"]
    assert follow(kb, "return 2", "order_id", "customer") == "Bo"


def test_the_number_is_plain_again_once_its_table_goes(kb, folder, tmp_path):
    folder(**SHOP)
    kb.forget(source=tmp_path / "order_lines.csv")
    assert [follow(kb, f"return {id}", "line_no") for id in (1, 2)] == ["2", "1"]


def test_a_room_is_known_by_its_building_too(kb, folder):
    folder(
        rooms="building,room_number,seats\nMill,101,30\nMill,102,12\nKiln,101,80\n",
        courses="title,building,room_number\nGlazing,Kiln,101\nWeaving,Mill,101\n",
    )
    assert [follow(kb, course, "room_number", "seats") for course in ("Glazing", "Weaving")] == ["80", "30"]


def test_tables_that_only_share_columns_are_not_linked(kb, folder):
    folder(
        output="region_id,year,tonnes\n1,2020,5\n1,2021,6\n2,2020,7\n",
        prices="region_id,year,price\n1,2020,50\n1,2021,60\n",
        enrolments="student_id,course_id,fee\n1,C1,5\n1,C2,6\n2,C1,7\n",
        marks="student_id,course_id,mark\n1,C1,A\n1,C2,A\n2,C1,B\n",
    )
    assert not [column for type in kb.schema().types for column in type.columns if column.target]


def test_a_database_or_the_user_may_declare_one(kb, file, tmp_path):
    with closing(sqlite3.connect(tmp_path / "ferry.db")) as database:
        database.executescript("""
            CREATE TABLE berth (deck, place, price, PRIMARY KEY (deck, place));
            CREATE TABLE guest (name, d, p, FOREIGN KEY (d, p) REFERENCES berth (deck, place));
            INSERT INTO berth VALUES ('A', 1, 90), ('B', 1, 60), ('B', 2, 65);
            INSERT INTO guest VALUES ('Ada', 'B', 1), ('Bo', 'A', 1), ('Cy', 'A', 9);
        """)
    kb.load(tmp_path / "ferry.db")
    assert (follow(kb, "Ada", "p", "price"), follow(kb, "Bo", "p", "price"), follow(kb, "Cy", "p")) == ("60", "90", "9")
    kb.load(file("crew.csv", "name,level,bunk\nDi,B,2\n"), tables={"crew": {"links": {"level + bunk": "berth"}}})
    assert follow(kb, "Di", "bunk", "price") == "65"
