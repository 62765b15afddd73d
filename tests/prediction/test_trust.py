"""A probability is no higher than the facts have earned, and what does not apply is not guessed."""

import random

import numpy as np
import pytest

import askback
from askback import demo
from tests.prediction.world import IOS, inventory


@pytest.fixture(params=["untrained", "trained"])
def devices(request, kb):
    kb.tell(inventory())
    if request.param == "trained":
        assert kb.train().held_out
    return kb


def test_what_no_peer_has_is_not_guessed(devices):
    for strip in [f"dev-{n}" for n in range(2, 128, 4)]:
        answer = devices.ask((strip, "platform", None))
        assert (answer.status, answer.probability, answer.questions) == ("unknown", None, [])
        assert devices.score([(strip, "platform", IOS)])[0] < 0.1
    assert "does not seem to apply" in answer.text
    assert "Of the 31 others like that, none has any platform." in answer.text
    assert devices.ask(("dev-0", "platform", None)).value == IOS


def test_one_odd_fact_carries_no_guess(devices):
    devices.tell(("dev-22", "platform", IOS))
    assert {one.fact.subject for one in devices.suggest() if one.probability > 0.1} == {
        f"dev-{n}" for n in (0, 1, 3, 4, 5, 7)
    }
    assert devices.doubts()[0].fact == ("dev-22", "platform", IOS)


def test_a_kind_of_thing_may_be_known_by_its_other_columns(kb):
    kb.tell(
        [fact for fact in inventory() if fact[1] != "role"]
        + [(f"dev-{n}", "outlets", str(n)) for n in range(2, 128, 4)]
    )
    assert "does not seem to apply" in kb.ask(("dev-2", "platform", None)).text


def test_evidence_has_its_counts(kb):
    kb.tell([*inventory(), ("dev-200", "role", "Server"), ("dev-200", "platform", IOS)])
    answer = kb.ask(("dev-3", "platform", None))
    assert answer.text.startswith("Probably Linux (9")
    assert answer.evidence[0].text.startswith("The role of dev-3 is Server.")
    assert answer.text.endswith("That held in 30 of 31 cases.")


def test_a_rule_that_disagrees_is_shown(kb):
    for n in range(60):
        kb.tell(
            [(f"P{n}", "team", f"Team {n % 6}"), (f"P{n}", "floor", f"Floor {n % 6}"), (f"P{n}", "office", f"O{n % 6}")]
        )
    kb.tell([("Ada", "team", "Team 1"), ("Ada", "floor", "Floor 2")])
    first, second = kb.predict(("Ada", "office", None), top=2)
    assert first.probability < 0.7
    assert first.evidence[-1].kind == "against"
    assert second.name in first.evidence[-1].text


def test_the_demo_knows_one_capital_and_what_its_facts_have_earned():
    kb = demo.knowledge_base()
    answer = kb.ask(("Sydney", "is the capital of", "Australia"))
    assert (answer.value, answer.evidence[0].facts) == (False, (("Canberra", "is the capital of", "Australia"),))
    kb.tell(("Odile", "was born in", "Lyon"))
    assert 0.9 < kb.score([("Odile", "is a citizen of", "France")])[0] < 0.98  # some were born abroad
    for subject, relation in [("Paris", "has currency"), ("France", "was born in"), ("Hamlet", "speaks")]:
        assert "does not seem to apply" in kb.ask((subject, relation, None)).text
    assert kb.ask(("Odile", "is a citizen of", "Paris")).value is False


def test_not_every_town_of_a_country_is_its_capital(kb):
    kb.tell([(f"Town {n}", "is in", f"Land {n % 13}") for n in range(65)])
    kb.tell([(f"Town {n}", "is the capital of", f"Land {n}") for n in range(12)])
    assert kb.ask(("Town 12", "is the capital of", "Land 12")).value is None
    assert kb.ask(("Town 12", "is the capital of", None)).value is None


@pytest.mark.parametrize("people", [3, 4, 8, 30])
def test_a_second_office_is_never_a_yes(kb, people):
    kb.tell([("Ada", "office", "Cork"), ("Ada", "team", "Sales")])
    for n in range(people - 1):
        kb.tell([(f"P{n}", "office", "Oslo"), (f"P{n}", "team", "Sales")])
    answer = kb.ask(("Ada", "office", "Oslo"), confidence=0.5)
    assert (answer.value, answer.evidence[0].facts) == (False, (("Ada", "office", "Cork"),))


def test_more_support_never_lowers_a_probability():
    found = []
    for people in (6, 20, 200, 2000, 50_000):
        kb = askback.KnowledgeBase()
        kb.tell([(f"P{n}", "works at", "Volta") for n in range(people)])
        kb.tell([(f"P{n}", "lives in", f"Town {n % 3}") for n in range(people + 1)])
        fact = f"P{people}", "works at", "Volta"
        found.append((kb.score([fact])[0], kb.predict((*fact[:2], None))[0].probability))
        assert max(found[-1]) <= (people + 0.5) / (people + 1)
    assert (np.diff(found, axis=0) >= 0).all()
    assert min(found[2]) > 0.98


def test_chance_agreement_in_small_tables_earns_nothing():
    chance, guesses = random.Random(0), []
    for _ in range(12):
        kb = askback.KnowledgeBase()
        kb.tell([(f"row {n}", column, f"{column} {chance.randrange(4)}") for n in range(12) for column in "abcdef"])
        kb.tell([("new", column, f"{column} {chance.randrange(4)}") for column in "bcdef"])
        guesses += [kb.predict(("new", "a", None))[0].probability]
    assert max(guesses) < 0.7


@pytest.fixture
def shop(kb, tmp_path):
    """Two tables that share two headings."""
    orders = [f"{n},Cork,{'' if n == 1 else 'shipped'},{10 + n}" for n in range(1, 13)]
    tickets = [f"T{n},Cork,open,{['Ada', 'Bo'][n % 2]}" for n in range(60)]
    (tmp_path / "orders.csv").write_text("\n".join(["order id,city,status,total", *orders]))
    (tmp_path / "tickets.csv").write_text("\n".join(["ticket,city,status,agent", *tickets]))
    (tmp_path / "desks.csv").write_text("desk,city,floor\nD1,Cork,Ground\nD2,Oslo,Attic\n")
    kb.load(tmp_path)
    return kb


def test_a_row_is_judged_among_its_own_table(shop):
    order = shop.facts((None, "total", "11"))[0].subject
    assert [guess.key for guess in shop.predict((order, "status", None))] == ["shipped"]
    assert shop.ask((order, "status", None)).text.endswith("That held in 11 of 11 cases.")


def test_a_column_of_another_table_does_not_apply(shop):
    assert shop.predict(("D1", "status", None)) == []
    assert shop.ask(("D1", "status", None)).text.endswith("Of the 2 desks, none has any status.")
    assert shop.ask(("D1", "floor", "Attic")).value is False


def test_a_link_is_not_read_back_from_its_own_restatement(kb, tmp_path):
    """Each line also says that its order has its product. That goes with the cell, and leaves other lines' orders."""
    lines = [f"{n},{100 + n},{200 + n}" for n in range(20)]
    (tmp_path / "orders.csv").write_text("\n".join(["order id,day", *(f"{100 + n},d{n}" for n in range(20))]))
    (tmp_path / "products.csv").write_text("\n".join(["product id,name", *(f"{200 + n},Item {n}" for n in range(20))]))
    (tmp_path / "lines.csv").write_text("\n".join(["line id,order id,product id", *lines, "20,,203"]))
    kb.load(tmp_path)
    assert kb.facts((None, "lines", None))
    [line] = {fact.subject for fact in kb.facts((None, "product id", "Item 3"))} - {
        fact.subject for fact in kb.facts((None, "order id", None))
    }
    assert all(guess.probability < 0.3 for guess in kb.predict((line, "order id", None)))


def test_a_no_about_a_cell_is_as_sure_as_its_peers_make_it(kb, tmp_path):
    titles = {"Sales": ["Rep", "Agent"], "Labs": ["Chemist", "Tester"], "Depot": ["Driver", "Packer"]}
    rows = [f"P{team}{n},{team},{own[n % 2]},{n % 5}" for team, own in titles.items() for n in range(16)]
    (tmp_path / "staff.csv").write_text("\n".join(["name,team,title,desk", *rows, "Ada,Sales,,1"]))
    kb.load(tmp_path)
    assert kb.ask(("Ada", "title", "Chemist")).value is False
    assert kb.ask(("Ada", "title", "Rep")).value is not False
    texts = [rule.text for rule in kb.rules("team")]
    assert texts[0] == "Staff with the same title have the same team."
    assert "Staff whose title is Rep have the team Sales." in texts


def test_an_empty_cell_is_no_known_no(kb, tmp_path):
    leads = ["Ada", "Ben", "Carla", "Dev", "Elena", "Femi"]
    rows = "".join(f"Project {number},{lead},{number}00\n" for number, lead in enumerate(leads, 1))
    (tmp_path / "projects.csv").write_text(f"project,lead,budget\n{rows}Apollo,,700\n")
    kb.load(tmp_path / "projects.csv")
    assert kb.ask("Is Ada the lead of Apollo?").status != "known"


def test_two_values_of_one_cell_do_not_both_get_a_yes(kb, tmp_path):
    platforms = ["Ubuntu", "Debian", "Windows"]
    rows = [f"srv-{n},Server,Dell,{platforms[n % 3] * bool(n)}" for n in range(90)]
    rows += [f"rt-{n},Router,Cisco,IOS" for n in range(90)]
    (tmp_path / "devices.csv").write_text("\n".join(["name,role,vendor,platform", *rows]))
    kb.load(tmp_path / "devices.csv")
    kb.train()
    assert (kb.score([("srv-0", "platform", one) for one in platforms]) > 0.5).sum() <= 1
