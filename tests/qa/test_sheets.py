"""Zeros, dates, units and repeated values, as people's sheets have them."""

import pytest

import askback

SALES = """Order Date,Rep,Item,Units,Total,Returned,Margin
1/6/2020,Jones,Pencil,95,190,0,-20
4/1/2020,Jones,Binder,60,300,1,5
4/18/2020,Gill,Pencil,5,400,0,-3
2/26/2021,Moss,Pen,27,350,0,12
3/15/2021,Park,Binder,56,100,0,
"""


@pytest.fixture(scope="module")
def sales(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "sales.csv"
    path.write_text(SALES)
    with askback.KnowledgeBase() as kb:
        kb.load(path)
        yield kb


def count(kb, heading, op, value):
    where = [{"path": [heading], "op": op, "value": value}]
    return kb.query({"type": "sales", "where": where, "select": [{"aggregate": "count"}]})


@pytest.mark.parametrize(
    ("op", "value", "right"),
    [("=", "4/1/2020", "1"), ("=", "Q2 2020", "2"), (">", "2020 Q1", "4"), ("=", "2020s", "5"), ("=", "April", "2")],
)
def test_a_date_is_read_in_the_columns_order_and_a_period_is_a_span(sales, op, value, right):
    assert count(sales, "Order Date", op, value).value == right


def test_dates_are_not_compared_with_what_is_no_date(sales):
    with pytest.raises(askback.InputError, match="holds dates"):
        count(sales, "Order Date", "=", "soon")


def test_dates_are_grouped_by_year(sales):
    select = [{"path": ["Order Date"]}, {"aggregate": "count"}]
    answer = sales.query({"type": "sales", "select": select, "group_by": ["Order Date"], "grain": "year"})
    assert answer.rows == [["2020", "3"], ["2021", "2"]]


def test_a_row_that_lacks_the_value_is_named(sales):
    assert "I left out sale 5" in count(sales, "Margin", "!=", "5").text


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("How many sales are returned?", {"1"}),
        ("Which reps did not sell pencils?", {"Moss", "Park"}),
        ("top 2 reps by total", {"Jones", "Gill"}),
        ("How many pencils were sold?", {"100"}),
        ("How many sales have a margin below minus 5?", {"1"}),
        ("How many sales were there in Q2 2020?", {"2"}),
    ],
)
def test_questions(sales, meant, question, right):
    assert meant(sales, question) == right


def test_a_unit_that_the_column_lacks_is_not_assumed(sales, known):
    assert known(sales, "How many sales have a total under 200 cents?") is None


PROJECTS = """project,lead,budget,spent,due date,finished on
Atlas,Ann Lee,5000,6200,2021-03-01,2021-04-10
Beacon,Bo Lind,9000,7000,2021-05-01,2021-04-20
Comet,Ann Lee,3000,3000,2021-06-01,2021-06-01
Delta,Bo Lind,800,950,2021-07-01,2021-06-15
Ember,Cleo Park,4000,,2021-08-01,
"""


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "projects.csv"
    path.write_text(PROJECTS)
    with askback.KnowledgeBase() as kb:
        kb.load(path)
        yield kb


@pytest.mark.parametrize(
    ("op", "right"), [(">", ["Atlas", "Delta"]), ("=", ["Comet"]), ("!=", ["Atlas", "Beacon", "Delta"])]
)
def test_a_query_compares_two_fields_of_a_row(projects, op, right):
    answer = projects.query(
        {"type": "projects", "where": [{"path": ["spent"], "op": op, "value": {"path": ["budget"]}}]}
    )
    assert answer.values == right
    assert "I left out Ember" in answer.text


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("Which projects spent more than their budget?", ["Atlas", "Delta"]),
        ("How many projects have spent less than the budget?", ["1"]),
        ("Which projects finished after the due date?", ["Atlas"]),
    ],
)
def test_a_question_compares_two_columns(projects, question, right):
    answer = projects.ask(question)
    assert (answer.status, answer.values) == ("known", right)


@pytest.mark.parametrize(
    ("op", "value", "right"), [("=", "Q1", "3"), ("=", "18 April", "1"), ("=", "Feb 26", "1"), ("<", "today", "5")]
)
def test_a_time_with_no_year_is_of_any_year(sales, op, value, right):
    assert count(sales, "Order Date", op, value).value == right


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("How many sales have more than fifty-five units?", {"3"}),
        ("How many sales have a total over two hundred?", {"3"}),
        ("How many sales have 56+ units?", {"3"}),
        ("Which rep made the sale on April 18?", {"Gill"}),
    ],
)
def test_numbers_and_days_as_people_write_them(sales, meant, question, right):
    assert meant(sales, question) == right
