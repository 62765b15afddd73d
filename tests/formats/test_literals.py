from datetime import date, datetime

import pytest

from askback.english.literals import Notation, Quantity, convert, parse


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("12", Quantity(12)),
        ("-1,234.5", Quantity(-1234.5)),
        ("1.234,5", Quantity(1234.5)),
        ("1 234,5", Quantity(1234.5)),
        ("12,34,567", Quantity(1234567)),
        ("89,50", Quantity(89.5)),
        ("1,250", Quantity(1250)),
        ("6.8e3", Quantity(6800)),
        ("1.2M", Quantity(1_200_000)),
        ("(500)", Quantity(-500)),
        ("$5m", Quantity(5e6, "USD")),
        ("5m", Quantity(5, "m")),
        ("3,50 €", Quantity(3.5, "EUR")),
        ("2 million euros", Quantity(2e6, "EUR")),
        ("13%", Quantity(13, "%")),
        ("2nd", Quantity(2)),
        ("2021-03-04", date(2021, 3, 4)),
        ("25/01/2021", date(2021, 1, 25)),
        ("1/25/21 3:05 PM", datetime(2021, 1, 25, 15, 5)),
        ("03.04.2021", date(2021, 4, 3)),
        ("3rd of May 2021", date(2021, 5, 3)),
        ("Sept. 3, 2021", date(2021, 9, 3)),
        ("June 2021", date(2021, 6, 1)),
        ("No", False),
        *((text, None) for text in ["01/02/2024", "1.2.3", "12 Downing", "555-0100", "2021-13-45", "", "nan"]),
    ],
)
def test_a_literal_has_its_meaning(text, meaning):
    assert parse(text) == meaning


def test_a_notation_settles_what_could_be_read_two_ways():
    assert parse("1.250", Notation(decimal=",", unit="kg")) == Quantity(1250, "kg")
    assert parse("1.250", Notation(decimal=None)) is None
    assert parse("01/02/2024", Notation(day_first=True)) == date(2024, 2, 1)
    assert parse("01/02/2024", Notation(day_first=False)) == date(2024, 1, 2)


@pytest.mark.parametrize(
    ("text", "unit", "number"),
    [
        ("5 kg", "g", 5000),
        ("100 °C", "°F", 212),
        ("5 MW", "mW", 5e9),
        ("2 km2", "m²", 2e6),
        ("3 beds", "bed", 3),
        ("5 kg", "m", None),
        ("$5", "EUR", None),
        ("5 ms", "m", None),
    ],
)
def test_units_convert_where_they_can(text, unit, number):
    assert convert(parse(text), unit) == number


def test_a_letter_after_a_measure_is_its_unit(kb, file):
    [table] = kb.load(file("birds.csv", "name,body_mass_g,vitamin_g\nWren,9,1\nRook,310,2\n")).tables
    assert [column.unit for column in table.columns] == [None, "g", None]


def test_one_leading_zero_makes_a_column_of_like_digits_codes(kb, file):
    [table] = kb.load(file("shops.csv", "name,zip\nAce,75001\nBay,01234\nCod,20095\nDen,90210\n")).tables
    assert table.columns[1].kind == "text"
