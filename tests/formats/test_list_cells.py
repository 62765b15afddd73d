"""A cell that lists several values, and one that only has a comma in it."""

import csv

import pytest


@pytest.fixture
def load(kb, tmp_path):
    def values(heading, cells, **settings):
        with (tmp_path / "things.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["name", heading], *([f"Thing {n}", cell] for n, cell in enumerate(cells))])
        kb.load(tmp_path / "things.csv", tables={"things": settings})
        return {fact.object for fact in kb.facts(("Thing 0", heading, None))}

    return values


@pytest.mark.parametrize(
    ("heading", "cells", "first"),
    [
        ("genre", ["Action,Comedy", "Comedy,Drama", "Drama"], {"Action", "Comedy"}),
        ("tags", ["bug; auth", "design", "ops"], {"bug", "auth"}),
        ("Authors", ["Lee, Ann; Lind, Bo", "Park, Cy; Rao, Di"], {"Lee, Ann", "Lind, Bo"}),
        ("Actors", ["Ann Lee, Bo Lind, and Cy Park", "Di Rao, Ed Moss,Flo Wu"], {"Ann Lee", "Bo Lind", "Cy Park"}),
        ("tools", ["Office (Word, Excel), Git", "Git", "Vim, Git"], {"Office (Word, Excel)", "Git"}),
    ],
)
def test_a_list_is_split(load, heading, cells, first):
    assert load(heading, cells) == first


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("birthplace", ["Cork, Ireland", "Ireland", "Austin, Texas, USA", "Texas, USA"]),
        ("owner", ["Lee, Ann", "Lind, Bo", "Lee, Cy"]),
        ("category", ["Home|Garden", "Home|Garden|Tools", "Home"]),
        ("coordinates", ["51.9, -8.4", "59.9, 10.7"]),
        ("notes", ["called, no answer", "called", "left"]),
    ],
)
def test_a_place_a_name_a_path_or_a_note_stays_whole(load, heading, cells):
    assert load(heading, cells) == {cells[0]}


def test_the_kind_overrules_what_was_found(load):
    assert load("genre", ["Action,Comedy", "Comedy,Drama"], kinds={"genre": "text"}) == {"Action,Comedy"}


def test_a_list_that_was_not_found_can_be_declared(load):
    assert load("cast", ["Ann, Bo", "Cy, Di"], kinds={"cast": "list"}) == {"Ann", "Bo"}


def test_a_list_of_names_links_to_their_rows(kb, tmp_path):
    (tmp_path / "people.csv").write_text("name,team\nAnn Lee,Sales\nBo Lind,Ops\nCy Park,Ops\n")
    (tmp_path / "talks.csv").write_text("title,speakers\nIntro,Ann Lee; Bo Lind\nOutro,Cy Park\n")
    kb.load(tmp_path)
    query = {"type": "talks", "where": [{"path": ["speakers", "team"], "value": "Ops"}]}
    assert set(kb.query(query).values) == {"Intro", "Outro"}


def test_a_log_of_absences_is_no_history_of_its_people(kb, tmp_path):
    log = "Name,Type,From,To,Days\nBo,Holiday,2020-08-03,2020-08-14,10\nBo,Sick,2020-11-09,2020-11-10,2\n"
    (tmp_path / "absences.csv").write_text(log + "Cy,Sick,2020-10-05,2020-10-07,3\n")
    kb.load(tmp_path)
    assert kb.query({"type": "absences", "select": [{"path": ["Days"], "aggregate": "sum"}]}).value == "15"


def test_na_is_empty_among_texts_where_the_table_has_it_for_numbers_too(kb, tmp_path):
    (tmp_path / "birds.csv").write_text("name,mass,sex,land\nPip,310,male,NO\nTux,NA,NA,NA\nFlo,290,female,SE\n")
    kb.load(tmp_path / "birds.csv")
    assert kb.facts(("Tux", None, None)) == [("Tux", "land", "NA")]
