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
