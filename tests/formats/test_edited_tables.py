"""However related tables are edited, loaded and removed, the base holds what the files now say."""

import random
from collections import Counter

import pytest

HEADERS = {
    "teams": ["team_id", "name", "floor"],
    "staff": ["id", "name", "team_id", "manager_id"],
    "desks": ["staff_id", "desk"],
    "shifts": ["day", "staff_id", "team", "hours"],
    "rota": ["staff_id", "team_id"],
}


def made_up(chance, table):
    ids = chance.sample(range(1, 7), chance.randint(1, 5))
    teams, people = ["Red", "Blue", "Gold", "Grey"], ["Ada", "Bo", "Cy", "Di", "Red"]

    def cell(heading, id):
        if heading == HEADERS[table][0] and table in ("teams", "staff", "desks"):
            return str(id)
        choices = {"name": teams if table == "teams" else people, "team": teams, "day": ["2024-01-01", "2024-01-02"]}
        return chance.choice(choices.get(heading, ["1", "2", "3", "4", "5", "6"]))

    return [tuple(cell(heading, id) for heading in HEADERS[table]) for id in ids]


def read_back(kb):
    with kb.parts() as parts:
        schema, view, found = parts.schema, parts.view(None), {}
        for type in schema.tables(view):
            columns = schema.columns(view, type)[: len(HEADERS[type])]
            rows = schema.members(view, type)
            found[type] = Counter(tuple("|".join(schema.cells(view, c, row)) for c in columns) for row in rows)
        return found


@pytest.mark.parametrize("seed", [0, 1, 14, 22])
def test_the_base_holds_what_the_files_say(kb, file, tmp_path, seed):
    chance, tables = random.Random(seed), {}
    for _ in range(15):
        table = chance.choice(list(HEADERS))
        if table in tables and chance.random() < 0.2:
            kb.forget(source=tmp_path / f"{table}.csv")
            del tables[table]
        else:
            tables[table] = made_up(chance, table)
            path = file(f"{table}.csv", "".join(",".join(row) + "\n" for row in [HEADERS[table], *tables[table]]))
            kb.load(path, reload="replace")
            again = kb.load(path)
            assert (again.added, again.retracted) == (0, 0)
        assert read_back(kb) == {table: Counter(rows) for table, rows in tables.items()}
