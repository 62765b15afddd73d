"""Finding what is wrong: misspelt values, outliers, broken rules and duplicates."""

import pytest

import askback
from tests.prediction.world import IOS, inventory


@pytest.fixture
def devices(kb):
    def change(subject, relation, value):
        kb.forget((subject, relation, None))
        kb.tell((subject, relation, value))
        return subject, relation, value

    kb.tell(inventory())
    kb.change = change
    return kb


def test_a_clean_table_raises_no_doubt(devices):
    assert devices.doubts() == []


def test_misspelt_values_are_listed_with_the_likely_spelling(devices):
    slips = {
        devices.change("dev-9", "site", "Lisbn"): "Lisbon",
        devices.change("dev-10", "site", "Dulbin"): "Dublin",
        devices.change("dev-0", "role", "Routr"): "Router",
        devices.change("dev-12", "platform", "Cisco IOSS"): IOS,
    }
    doubts = devices.doubts()
    assert {doubt.fact: doubt.instead for doubt in doubts} == slips
    assert all(f'misspelling of "{doubt.instead}"' in doubt.evidence[0].text for doubt in doubts)


def test_labels_in_a_series_are_no_slips(kb):
    for n in range(40):
        kb.tell([(f"P{n}", "plan", "Plan A" if n else "Plan B"), (f"P{n}", "room", "Room 101" if n else "Room 102")])
    assert not any("misspelling" in evidence.text for doubt in kb.doubts() for evidence in doubt.evidence)


def test_nothing_is_suggested_about_a_misspelling(kb):
    kb.tell([(f"P{n}", "lives in", ["Lisbon", "Oporto", "Coimbra", "Aveiro", "Setubal"][n % 5]) for n in range(40)])
    kb.tell([(town, "is in", "Portugal") for town in ["Lisbon", "Oporto", "Coimbra", "Aveiro", "Setubal"]])
    kb.tell(("Ada", "lives in", "Lisbn"))
    assert "Lisbn" not in [suggestion.fact.subject for suggestion in kb.suggest()]


@pytest.mark.parametrize(
    ("value", "why"), [("4200", "run from 10 to 49"), ("-300", "far outside"), ("tall", "not a number")]
)
def test_outliers(devices, value, why):
    fact = devices.change("dev-9", "height", value)
    [doubt] = devices.doubts()
    assert (doubt.fact, why in doubt.evidence[0].text) == (fact, True)


def test_a_long_tail_is_no_outlier(kb):
    kb.tell([(f"Town {n}", "population", str(20_000_000 // (n + 1) ** 2)) for n in range(40)])
    assert kb.doubts() == []


def test_a_broken_rule_is_doubted_within_its_pattern(devices):
    wrong, strange = devices.change("dev-11", "platform", IOS), devices.change("dev-12", "platform", "Plan 9")
    assert {doubt.fact: doubt.instead for doubt in devices.doubts((None, "platform", None))} == {
        wrong: "Linux",
        strange: IOS,
    }
    assert devices.doubts(("dev-12", None, None))[0].evidence[1].text == "That held in 29 of 29 cases."
    assert devices.doubts((None, "site", None)) == devices.doubts(("Nobody", None, None)) == []
    assert len(devices.doubts(1)) == 1


def test_duplicates(kb):
    kb.tell([(name, "works at", "Volta") for name in ["Greta Arden", "Gerta Arden", "Bo Lind"]])
    kb.tell(("Greta Arden", "lives in", "Cork"))
    [pair] = kb.duplicates()
    assert (pair.entity.key, pair.into.key) == ("Gerta Arden", "Greta Arden")
    kb.merge(pair.entity.key, pair.into.key)
    assert kb.duplicates() == []


def test_a_lettered_label_among_numbers_is_not_a_huge_number(kb):
    kb.tell([(f"P{n}", "room", str(300 + n)) for n in range(40)] + [("Ada", "room", "324B")])
    [doubt] = kb.doubts()
    assert doubt.evidence[0].text.startswith('"324B" is not a number')


def test_outliers_at_both_ends_do_not_hide_each_other(kb):
    kb.tell([(f"P{n}", "salary", str(40_000 + 900 * n)) for n in range(60)])
    kb.tell([("Ann", "salary", "650"), ("Bo", "salary", "720000")])
    assert {doubt.fact.subject for doubt in kb.doubts()} == {"Ann", "Bo"}


def test_a_misspelt_relation_is_refused(kb):
    kb.tell(("Ann", "salary", "650"))
    with pytest.raises(askback.InputError, match="salery"):
        kb.doubts((None, "salery", None))
